"""`bench info`"""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator
from textwrap import fill
from typing import get_args

from ..errors import unknown
from ..model_file import names_a_file
from ..registry import installed
from ..specs.base import Spec
from ..specs.metric import MetricSpec
from ..specs.model import ModelSpec, Profile
from ..specs.protocol_name import spell_protocol
from ..specs.task import Target, TaskSpec
from .common import print_table, registry
from .model_listing import print_presets
from .model_search import COSTS, Preset, find_models

WIDTH = 84


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "name", help="a task, model or metric; any other word finds the models that use it"
    )
    parser.add_argument("--task", help="show a model's parameters as they are for this task")
    parser.set_defaults(handler=show_info)


def show_info(args: Namespace) -> None:
    plugins = registry()
    task = plugins.tasks[args.task] if args.task else None
    specs = [spec for catalogue in plugins.catalogues.values() for spec in catalogue]
    found = [spec for spec in specs if spec.name == args.name]
    if names_a_file(args.name):
        found = [plugins.models[args.name]]
    if not found:
        _show_users(args.name, task, specs)
    for spec in found:
        print(f"{spec.name}: {spec.summary}\n")
        print_table(
            (key, fill(text, WIDTH, break_long_words=False, break_on_hyphens=False))
            for key, text in _facts(spec, task)
            if text
        )
        if isinstance(spec, ModelSpec) and spec.params.model_fields:
            print()
            print_table(_parameters(spec, task or ""), ["parameter", *get_args(Profile)])


def _show_users(word: str, task: TaskSpec | None, specs: list[Spec]) -> None:
    """The models that use a backbone, library or method."""
    presets = find_models([word], task) if word.strip() else []
    if not presets:
        advice = f"No model that fits {task.name} matches it either." if task else ""
        raise unknown("task, model or metric", word, (spec.name for spec in specs), advice)
    print(f"Nothing is named {word!r}. These models match it.\n")
    print_presets(presets)


def _facts(spec: Spec, task: TaskSpec | None) -> Iterator[tuple[str, str]]:
    match spec:
        case TaskSpec(corpus=corpus):
            yield "corpus", f"{corpus.title} ({corpus.access})"
            yield "cite", corpus.citation
            yield "terms", corpus.terms
            yield "obtain", corpus.obtain
            yield "inputs", ", ".join(spec.inputs)
            yield "target", _target(spec.target)
            yield from (("auxiliary", _target(target)) for target in spec.auxiliary)
            yield "main metric", spec.main_metric
            for protocol in spec.protocols:
                default = ", the default" if protocol is spec.protocols[0] else ""
                details = f"version {protocol.version}, {protocol.seeds} seeds{default}"
                yield "protocol", f"{protocol.name} ({details}): {protocol.summary}"
            yield from (("parameter", text) for text in _task_parameters(spec))
        case ModelSpec():
            yield "source", spec.citation
            yield "inputs", ", ".join(spec.inputs)
            yield "if offered", ", ".join(spec.optional_inputs)
            yield "targets", ", ".join(spec.targets)
            yield "cost", f"{(cost := Preset(spec, task).cost)}: {COSTS[cost]}"
            yield "extra data", spec.extra_data
            yield from _special_values(spec, installed().tasks)
            yield from (("tunes", f"{name}: {values}") for name, values in spec.ranges.items())
            yield from (("note", text) for text in spec.notes)
        case MetricSpec():
            yield "for", "two classes, one of them positive" if spec.needs_positive else spec.target
            yield "better", "higher" if spec.higher_is_better else "lower"


def _special_values(spec: ModelSpec, tasks: Iterable[TaskSpec]) -> Iterator[tuple[str, str]]:
    for language, values in spec.per_language.items():
        yield (
            "in other languages" if language == "*" else f"in {language}",
            str(values or "no change"),
        )
    for task in tasks:
        for setting in spec.corpus_settings(task):
            yield f"on {task.name}", f"{setting.changes} ({setting.source})"
    yield from ((f"on {names}", str(values)) for names, values in spec.per_task.items())


def _target(target: Target) -> str:
    classes = (f"{name} (positive)" if name == target.positive else name for name in target.classes)
    return f"{target.name}: {', '.join(classes) or 'a number'}"


def _task_parameters(task: TaskSpec) -> Iterator[str]:
    """Each as `--protocol` takes it, with its value under the default protocol."""
    for name, value in task.settings(task.protocol()):
        description = task.params.model_fields[name].description
        yield ": ".join(filter(None, [spell_protocol("PROTOCOL", {name: value}), description]))


def _parameters(spec: ModelSpec, task: TaskSpec | str) -> Iterator[list[str]]:
    """Each as `--set` takes it. The other profiles show only where they differ from `paper`."""
    profiles = [
        spec.resolve(task, profile).model_dump(mode="json") for profile in get_args(Profile)
    ]
    for name in profiles[0]:
        paper, *others = (
            value if isinstance(value := values.get(name), str) else json.dumps(value)
            for values in profiles
        )
        cells = [paper, *("" if other == paper else other for other in others)]
        yield [
            name,
            *(
                fill(cell, WIDTH // 2, break_long_words=False, break_on_hyphens=False)
                for cell in cells
            ),
        ]
