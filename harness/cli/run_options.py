"""The options that `bench run` shares with other commands."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace, _ArgumentGroup
from functools import reduce
from typing import Any, get_args

from ..api.options import RunOptions, parse_value
from ..manifest.options import ManifestOptions
from ..runner.resources import ExecutorName
from ..specs.model import Profile, Values, merge, nested
from .common import add_data, add_json, add_results, path, positive
from .manifest_options import add_manifest_options, manifest_options


def add_setup(group: _ArgumentGroup) -> None:
    add = group.add_argument
    add("--protocol", help="NAME or NAME+KEY=VALUE: see `bench info TASK` (default: its first)")
    add("--profile", choices=get_args(Profile), help="default: paper")
    add("--seeds", type=positive, metavar="N", help="seeds 0 to N-1 (default: the protocol's)")
    add("--folds", type=_folds, metavar="0,1", help="only these folds; not ranked")
    add_set(group, "a parameter, for every chosen model that has it; see `bench info MODEL`")
    add_transcripts(group)
    add("--name", metavar="ROW", help="the row's name on a board")


def add_set(group: _ArgumentGroup, summary: str) -> None:
    group.add_argument(
        "--set", type=setting, action="append", default=[], metavar="KEY=VALUE", help=summary
    )


def add_transcripts(group: _ArgumentGroup) -> None:
    add = group.add_argument
    add("--transcripts", type=path, metavar="PATH", help="your own: a table, or .txt/.cha files")
    add("--transcriber", metavar="WHISPER", help="a Hub name or folder (default: the profile's)")


def add_circumstances(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("how to run it").add_argument
    add("--jobs", type=positive, metavar="N", help="units at a time (default: 1)")
    add("--threads", type=positive, metavar="N", help="threads a unit (default: cores / jobs)")
    add("--device", help="auto (the default), cpu, cuda, cuda:N or mps")
    add("--timeout", type=float, metavar="SECONDS", help="fail a unit that takes longer")
    add("--dry-run", action="store_true", help="show the plan and compute nothing")
    add("--wandb", action="store_true", help="log the runs to Weights & Biases when they are done")
    add(
        "--metric",
        action="append",
        metavar="NAME",
        help="also show this: a name from `bench list metrics`, or evaluate:NAME_OR_PATH",
    )
    _add_cluster(parser)
    add_manifest_options(parser)
    add_data(parser)
    add_results(parser)
    add_json(parser)
    parser.set_defaults(results=None)  # so that a grid's file can say


def _add_cluster(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("on a cluster").add_argument
    add("--executor", choices=get_args(ExecutorName), help="default: local")
    add("--address", metavar="tcp://HOST:PORT", help="Dask: the scheduler")
    add("--partition", help="Slurm: where to queue")
    add("--gpus", type=positive, metavar="N", help="Slurm: GPUs a unit (default: none)")
    add("--time-limit", type=positive, metavar="MINUTES", help="Slurm: a job's (default: 240)")


def given_options(args: Namespace) -> dict[str, Any]:
    """Those on the command line, as the Python API takes them."""
    reading = manifest_options(args)
    settings: list[Values] = getattr(args, "set", [])
    options = {name: getattr(args, name, None) for name in RunOptions.__annotations__} | {
        "set": reduce(merge, settings) if settings else None,
        "manifest_options": None if reading == ManifestOptions() else reading,
    }
    return {name: value for name, value in options.items() if value is not None}


def setting(text: str) -> dict[str, Any]:
    """`a.b=1` as {"a": {"b": 1}}."""
    key, equals, written = text.partition("=")
    if not equals:
        raise ArgumentTypeError(f"{text!r} is not KEY=VALUE")
    return nested({key: parse_value(written)})


def _folds(text: str) -> tuple[int, ...]:
    try:
        return tuple(int(fold) for fold in text.split(","))
    except ValueError:
        raise ArgumentTypeError(f"{text!r} is not a list of folds, such as 0,1") from None
