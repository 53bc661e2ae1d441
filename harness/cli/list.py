"""`bench list`"""

from argparse import ArgumentParser, Namespace
from typing import Any

from ..errors import BenchError, unknown
from ..registry import installed
from ..specs.base import Spec
from ..specs.metric import MetricSpec
from ..specs.model import ModelSpec
from ..specs.task import TaskSpec
from .common import add_json, print_json, print_table, registry
from .model_listing import print_presets
from .model_search import COSTS, Preset, find_models


def configure(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s KIND [WORD ...] [--task TASK] [--input INPUT] [--cost COST] [--json]"
    parser.add_argument("kind", choices=["tasks", "models", "metrics", "comparisons", "lexicons"])
    parser.add_argument("--task", help="only those that fit this task")
    add_json(parser)
    models = parser.add_argument_group("for models")
    words = "only those that match every word: a name, family, backbone, library or method"
    # With nargs="*", Python 3.11 refuses words that follow an option.
    models.add_argument("words", nargs="+", metavar="WORD", default=[], help=words).required = False
    models.add_argument(
        "--input", type=_names, action="extend", help="only those that read these, as in audio,text"
    )
    models.add_argument(
        "--cost", type=_names, action="extend", help=f"only these costs, of {','.join(COSTS)}"
    )
    parser.set_defaults(handler=list_specs)


def list_specs(args: Namespace) -> None:
    tasks = registry().tasks
    task = tasks[args.task] if args.task else None
    if args.kind == "models":
        _list_models(task, args)
    elif args.words or args.input or args.cost:
        raise BenchError(f"Words, --input and --cost choose among models, not {args.kind}.")
    else:
        _list_others(task, args)


def _list_others(task: TaskSpec | None, args: Namespace) -> None:
    specs = installed().catalogues[args.kind]
    entries = [_entry(spec) for spec in specs if not task or _fits(spec, task)]
    if args.json:
        print_json(entries)
    else:
        cells = ([", ".join(v) if isinstance(v, tuple) else v for v in e.values()] for e in entries)
        print_table(cells, list(entries[0]) if entries else [])


def _list_models(task: TaskSpec | None, args: Namespace) -> None:
    inputs = {name for spec in installed().models for name in Preset(spec).inputs}
    _check("input", args.input or [], sorted(inputs))
    _check("cost", args.cost or [], list(COSTS))
    chosen = [
        preset
        for preset in find_models(args.words, task)
        if {*(args.input or [])} <= {*preset.inputs} and preset.cost in (args.cost or COSTS)
    ]
    if args.json:
        print_json([_entry(p.spec) | {"family": p.family, "cost": p.cost} for p in chosen])
    elif chosen:
        print_presets(chosen)
    else:
        print("No model matches. `bench list models` lists them all.")


def _names(text: str) -> list[str]:
    return [name.strip().lower() for name in text.split(",")]


def _check(kind: str, names: list[str], known: list[str]) -> None:
    for name in names:
        if name not in known:
            raise unknown(kind, name, known, f"There are: {', '.join(known)}.")


def _fits(spec: Spec, task: TaskSpec) -> bool:
    match spec:
        case MetricSpec():
            return spec.applies_to(task.target)
        case TaskSpec():
            return spec.name == task.name
    return True


def _entry(spec: Spec) -> dict[str, Any]:
    details: dict[str, Any] = {}
    match spec:
        case TaskSpec():
            protocols = tuple(protocol.name for protocol in spec.protocols)
            details = {"inputs": spec.inputs, "access": spec.corpus.access, "protocols": protocols}
        case ModelSpec():
            details = {"inputs": spec.inputs}
        case MetricSpec():
            details = {"better": "higher" if spec.higher_is_better else "lower"}
    return {"name": spec.name, **details, "summary": spec.summary}
