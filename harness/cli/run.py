"""`bench run`"""

from argparse import ArgumentParser, Namespace
from typing import get_args

from ..api.grid import read_grid
from ..api.options import Circumstances, RunOptions, checked, store_of
from ..api.running import Experiment
from ..errors import BenchError
from ..results.records import Split
from ..tracking.process import require_libraries
from .common import path, registry
from .run_options import add_circumstances, add_setup, given_options
from .run_report import log_to_wandb, report_plan, report_results


def configure(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("what to run")
    corpus = group.add_mutually_exclusive_group(required=True).add_argument
    corpus("--task", help="names or globs, separated by commas, or all")
    corpus(
        "--manifest",
        metavar="FILE",
        help="your own corpus: a table, a `datasets` folder or a Hub name",
    )
    corpus("--grid", type=path, metavar="FILE", help="a TOML file that lists tasks and models")
    group.add_argument("--model", help="names or globs, separated by commas, or all")
    group.add_argument(
        "--split",
        choices=get_args(Split),
        help="validation scores each fold's validation part, to develop a model; not ranked. "
        "In cross-validation, those are other folds' test samples",
    )
    add_setup(group)
    add_circumstances(parser)
    parser.set_defaults(handler=run)


def run(args: Namespace) -> int:
    if args.wandb:
        require_libraries()
    registry()
    experiment = _experiment(args)
    if args.dry_run:
        report_plan(experiment.plan, store_of(experiment.circumstances), as_json=args.json)
        return 0
    report = experiment.run(isolated=args.isolated)
    report_results(report, as_json=args.json)
    if args.wandb:
        log_to_wandb(report)
    return 1 if report.failures else 0


def _experiment(args: Namespace) -> Experiment:
    options = given_options(args)
    if not args.grid:
        if args.model is None:
            raise BenchError("Name a model with --model. See `bench list models`.")
        return Experiment.of(args.task, args.model, checked(RunOptions, options))
    what = [name for name in options if name not in Circumstances.__annotations__]
    if what := [*what, *["model"] * bool(args.model)]:
        raise BenchError(f"With --grid, the file says what to run: put `{what[0]}` there.")
    return read_grid(args.grid, checked(Circumstances, options))
