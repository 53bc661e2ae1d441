"""Flags generated from the fields of `RunConfig`."""

import shlex
from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, Namespace, _ActionsContainer
from collections.abc import Collection
from functools import partial, reduce
from typing import Any, Literal, get_args, get_origin

from ..data.manifest.options import ManifestOptions
from ..errors import BenchError
from ..runner.config import ExecutionOptions, RunConfig
from ..runner.parsing import parse_value
from ..runner.resources import CLUSTER_OPTIONS
from ..specs.model import Values, merge, nested
from .common import add_json
from .manifest_options import add_manifest_options, manifest_options


def add_option(parser: _ActionsContainer, name: str, **changes: Any) -> None:
    """Add the flag for a field of `RunConfig`. `changes` are passed on to `add_argument`."""
    field = RunConfig.model_fields[name]
    settings = {"help": field.description, "metavar": field.title, "default": field.default}
    if name == "set":
        settings |= {"type": _setting, "action": "append", "default": []}
    elif name == "test_options":
        settings["type"] = _manifest_flags
    elif get_origin(field.annotation) is Literal:
        settings["choices"] = get_args(field.annotation)
    else:
        settings["type"] = partial(_parse, name)
    if name == "metric":
        settings |= {"action": "extend", "default": []}
    parser.add_argument(f"--{name.replace('_', '-')}", **settings | changes)


def add_options(parser: _ActionsContainer, *names: str) -> None:
    for name in names:
        add_option(parser, name)


def add_corpus(parser: ArgumentParser, task: str) -> None:
    """Add the choice of a manifest or a task, which is `task`: "--task", or "task" for a word."""
    corpus = parser.add_mutually_exclusive_group(required=True)
    words = None if task.startswith("-") else "?"
    corpus.add_argument(task, nargs=words, metavar="TASK", help="see `bench list tasks`")
    add_option(corpus, "manifest")
    add_manifest_options(parser)


def add_set(parser: _ActionsContainer, summary: str) -> None:
    add_option(parser, "set", help=summary)


def add_remaining_options(
    parser: ArgumentParser, what: _ActionsContainer, *, leave_out: Collection[str] = ()
) -> None:
    """Add a flag for each field that has none yet, and the flags that `run` and `tune` share."""
    how = parser.add_argument_group("how to run it")
    cluster = parser.add_argument_group("on a cluster")
    groups = dict.fromkeys(ExecutionOptions.model_fields, how)
    groups |= dict.fromkeys(["executor", *CLUSTER_OPTIONS], cluster)
    done = {*leave_out, "manifest_options", *(action.dest for action in parser._actions)}
    for name in RunConfig.model_fields:
        if name not in done:
            add_option(groups.get(name, what), name)
    add_manifest_options(parser)
    add = how.add_argument
    add("--dry-run", action="store_true", help="show the plan and compute nothing")
    add("--wandb", action="store_true", help="log the runs to Weights & Biases when they are done")
    add_json(parser)
    # None marks a flag as not given, so that a grid's file can set the option.
    parser.set_defaults(**dict.fromkeys(RunConfig.model_fields))


def config_of(args: Namespace) -> RunConfig:
    options = {name: getattr(args, name, None) for name in RunConfig.model_fields}
    reading = manifest_options(args)
    options["set"] = reduce(merge, options["set"]) if options["set"] else None
    options["manifest_options"] = None if reading == ManifestOptions() else reading
    return RunConfig.checked(options)


def _parse(name: str, text: str) -> Any:
    try:
        return getattr(RunConfig.checked({name: text}), name)
    except BenchError as error:
        raise ArgumentTypeError(str(error).removeprefix(f"{name}: ")) from None


def _manifest_flags(text: str) -> ManifestOptions:
    parser = ArgumentParser(prog="--test-options", usage=SUPPRESS, add_help=False)
    add_manifest_options(parser)
    return manifest_options(parser.parse_args(shlex.split(text)))


def _setting(text: str) -> Values:
    """`a.b=1` as {"a": {"b": 1}}."""
    key, equals, written = text.partition("=")
    if not equals:
        raise ArgumentTypeError(f"{text!r} is not KEY=VALUE")
    return nested({key: parse_value(written)})
