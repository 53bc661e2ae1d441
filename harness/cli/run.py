"""`bench run`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..api.grid import read_grid
from ..api.running import metrics_of, plan_config, run_plan
from ..errors import BenchError
from ..runner.config import ExecutionOptions, RunConfig
from ..runner.execute import costs_of
from ..runner.plan import Plan
from ..tracking.process import require_libraries
from .common import note, path, registry
from .run_options import add_options, add_remaining_options, config_of
from .run_report import log_to_wandb, report_plan, report_results


def configure(parser: ArgumentParser) -> None:
    what = parser.add_argument_group("what to run")
    corpus = what.add_mutually_exclusive_group(required=True)
    add_options(corpus, "task", "manifest")
    corpus.add_argument(
        "--grid", type=path, metavar="FILE", help="a TOML file that lists tasks and models"
    )
    add_remaining_options(parser, what)
    parser.set_defaults(handler=run)


def run(args: Namespace) -> int:
    if args.wandb:
        require_libraries()
    registry()
    plan, options = _plan(config_of(args), args.grid)
    if args.dry_run:
        metrics_of(plan, options)  # to refuse a wrong one
        report_plan(plan, options.store, as_json=args.json)
        for line in costs_of(plan.runs, options).lines():
            note(line)
        return 0
    report = run_plan(plan, options, isolated=args.isolated)
    report_results(report, as_json=args.json)
    if args.wandb:
        log_to_wandb(report)
    return 1 if report.failures else 0


def _plan(config: RunConfig, grid: Path | None) -> tuple[Plan, ExecutionOptions]:
    if not grid:
        if not config.model:
            raise BenchError("Name a model with --model. See `bench list models`.")
        return plan_config(config), config
    if what := config.model_fields_set - ExecutionOptions.model_fields.keys():
        raise BenchError(f"With --grid, the file says what to run: put `{min(what)}` there.")
    return read_grid(grid, config)
