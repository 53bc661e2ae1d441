"""`bench list`"""

from argparse import ArgumentParser, Namespace
from typing import Any

from ..specs.base import Spec
from ..specs.metric import MetricSpec
from ..specs.model import ModelSpec
from ..specs.task import TaskSpec
from .common import add_json, print_json, print_table, registry


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("kind", choices=["tasks", "models", "metrics", "comparisons", "lexicons"])
    parser.add_argument("--task", help="only those that fit this task")
    add_json(parser)
    parser.set_defaults(handler=list_specs)


def list_specs(args: Namespace) -> None:
    plugins = registry()
    task = plugins.tasks[args.task] if args.task else None
    entries = [
        _entry(spec) for spec in plugins.catalogues[args.kind] if not task or _fits(spec, task)
    ]
    if args.json:
        print_json(entries)
    else:
        cells = ([", ".join(v) if isinstance(v, tuple) else v for v in e.values()] for e in entries)
        print_table(cells, list(entries[0]) if entries else [])


def _fits(spec: Spec, task: TaskSpec) -> bool:
    match spec:
        case ModelSpec():
            return spec.incompatibility(task) is None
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
