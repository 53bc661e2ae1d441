"""`bench tune`"""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from typing import Any

from ..api.metrics import Metrics
from ..api.searching import TuningReport, run_search, search_of
from ..errors import BenchError, plural
from ..escaping import visible
from ..leaderboard.entry import setting
from ..registry import installed
from ..runner.config import RunConfig
from ..runner.execute import costs_of, missing_units
from ..runner.parsing import parse_value
from ..specs.model import Values
from ..specs.range import Range
from ..tracking.process import require_libraries
from ..tuning.search import Search
from ..tuning.tune import for_trials
from .common import note, positive, print_json, print_table, registry
from .run_options import add_option, add_remaining_options, config_of
from .run_report import log_to_wandb, note_failures, print_scores, results_document

TRIALS = 20
NUMBER = r"[-+]?\d+(?:\.\d+)?(?:e[-+]?\d+)?"
SPAN = re.compile(rf"({NUMBER})\s*\.\.\s*({NUMBER})\s*(:\s*log)?", re.IGNORECASE)


def configure(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("what to tune")
    corpus = group.add_mutually_exclusive_group(required=True)
    add_option(corpus, "task", help="see `bench list tasks`")
    add_option(corpus, "manifest")
    add_option(group, "model", required=True, help="see `bench list models`")
    group.add_argument(
        "--trials",
        type=positive,
        default=TRIALS,
        metavar="N",
        help=f"how many settings each fold tries (default: {TRIALS})",
    )
    group.add_argument(
        "--range",
        type=_range,
        action="append",
        default=[],
        metavar="KEY=RANGE",
        help="LOW..HIGH, LOW..HIGH:log or A,B,C; these replace the ranges that the model declares",
    )
    add_remaining_options(parser, group, leave_out=["split"])
    parser.set_defaults(handler=tune)


def tune(args: Namespace) -> int:
    if args.wandb:
        require_libraries()
    registry()
    if len(ranges := dict(args.range)) < len(args.range):
        raise BenchError("A parameter has two ranges. Give one.")
    config = config_of(args)
    search = search_of(config, args.trials, ranges)
    if (found := len(search.trials)) < args.trials:
        note(f"The ranges gave only {plural(found, 'different setting')}, so that is the budget.")
    if args.dry_run:
        Metrics.of(config.metric, [search.base.task.target])  # to refuse a wrong one
        _report_plan(search, config, as_json=args.json)
        trials = [trial.validation for trial in search.trials]
        for line in costs_of(trials, for_trials(config)).lines():
            note(line)
        return 0
    report = run_search(search, config, isolated=args.isolated)
    _report(report, config, as_json=args.json)
    if args.wandb:
        log_to_wandb(report)
    return 1 if report.failures else 0


def _range(text: str) -> tuple[str, Range | tuple[Any, ...]]:
    key, _, written = (part.strip() for part in text.partition("="))
    if match := SPAN.fullmatch(written):
        try:
            return key, Range(float(match[1]), float(match[2]), log=bool(match[3]))
        except ValueError:
            rule = "two numbers, the lower first, and both above 0 for :log"
            raise ArgumentTypeError(f"{text!r} needs {rule}") from None
    whole = parse_value(written)
    choices = (
        whole if isinstance(whole, list) else [parse_value(c.strip()) for c in written.split(",")]
    )
    if not (key and written and choices) or re.search(r"\d\s*\.\.", written):
        raise ArgumentTypeError(f"{text!r} is not KEY=LOW..HIGH, KEY=LOW..HIGH:log or KEY=A,B,C")
    return key, tuple(choices)


def _report_plan(search: Search, config: RunConfig, *, as_json: bool) -> None:
    trials: list[dict[str, Any]] = [
        {
            "trial": trial.number,
            "values": search.values(trial),
            "units_to_compute": len(missing_units(trial.validation, for_trials(config).store)),
        }
        for trial in search.trials
    ]
    if as_json:
        print_json({"trials": trials, "final_units": len(search.base.units)})
        return
    print_table(
        ([t["trial"], *_cells(t["values"]), t["units_to_compute"]] for t in trials),
        ["trial", *trials[0]["values"], "units to compute"],
    )
    print(f"\nThen {plural(len(search.base.units), 'unit')} on test, with each fold's choice.")


def _report(report: TuningReport, config: RunConfig, *, as_json: bool) -> None:
    executed, units = report.search, report.trial_units
    attempted = sum(len(result.attempted) for result in executed.trials)
    failed = sum(len(result.failed) for result in executed.trials)
    counts = {"computed": attempted - failed, "cached": len(units) - attempted, "failed": failed}
    if failed:
        note(
            f"{failed} of {len(units)} trial units failed, and their folds chose without them; the "
            f"tracebacks are under {for_trials(config).results}. Repeat the command to try "
            "them again."
        )
    if lost := [fold for fold in executed.planned.base.chosen_folds if fold not in executed.chosen]:
        note(f"There is no row, as every trial failed in fold {', '.join(map(str, lost))}.")
    note_failures(report)
    if as_json:
        search = {f"units_{name}": count for name, count in counts.items()} | {"units": units}
        print_json(results_document(report) | {"search": search})
        return
    print(f"Trial units: {', '.join(f'{count} {name}' for name, count in counts.items())}.")
    if report.results:
        metric = installed().metrics[executed.planned.base.task.main_metric]
        print()
        print_table(
            (
                [
                    u["fold"],
                    u["trial"],
                    *_cells(u["values"]),
                    "" if u["validation"] is None else metric.format(u["validation"]),
                ]
                for u in units
                if u["chosen"]
            ),
            ["fold", "chose trial", *units[0]["values"], f"validation {metric.name}"],
        )
        print_scores(report)


def _cells(values: Values) -> list[str]:
    return [visible(setting(value)) for value in values.values()]
