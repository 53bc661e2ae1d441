"""`bench report wandb`, and what `bench run --wandb` does once its results are stored."""

import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict

from ..errors import BenchError
from ..escaping import visible
from ..results.finding import find_runs
from ..results.run import Run
from ..results.store import Store
from ..tracking.process import require_libraries
from ..tracking.upload import Outcome, upload
from .common import add_json, add_results, note, print_json

RETRY = "The results are stored, and `bench report wandb` sends what W&B lacks."


def configure(parser: ArgumentParser) -> None:
    summary = "upload stored results to Weights & Biases, with a report for each board"
    services = parser.add_subparsers(required=True, metavar="SERVICE")
    command = services.add_parser("wandb", help=summary, description=summary)
    command.add_argument("--task", default="all", help="names or globs, separated by commas")
    add_results(command)
    add_json(command)
    command.set_defaults(handler=report)


def report(args: Namespace) -> int:
    require_libraries()
    runs = find_runs(Store(args.results), args.task)
    if not any(run.units for run in runs):
        raise BenchError(f"There is no such run in {args.results}. Make one with `bench run`.")
    outcome = upload(runs, with_reports=True)
    if args.json:
        print_json(asdict(outcome))
    else:
        for line in _progress(outcome):
            print(line)
    if outcome.destination and not outcome.online:
        note("A report needs a server, so none is made in offline mode.")
    _note_failures(outcome.failures)
    return 1 if outcome.failures else 0


def log_runs(runs: Sequence[Run]) -> None:
    """Whatever goes wrong is only a warning."""
    sys.stdout.flush()  # the scores do not wait for W&B
    try:
        outcome = upload(runs)
    except Exception as error:
        outcome = Outcome(failures=[str(error) or type(error).__name__])
    for line in _progress(outcome):
        note(line)
    _note_failures(outcome.failures)


def _progress(outcome: Outcome) -> Iterator[str]:
    if changes := Counter(run["change"] for run in outcome.runs):
        counts = ", ".join(f"{count} {change}" for change, count in changes.items())
        advice = "" if outcome.online else " (offline; online, `bench report wandb` sends them)"
        yield f"W&B runs: {counts}, in {outcome.destination}{advice}"
    for each in outcome.reports:
        yield visible(f"W&B report {each['change']}: {each['title']}: {each['url']}")


def _note_failures(failures: Sequence[str]) -> None:
    for failure in failures:
        note(visible(f"warning: W&B failed: {failure}"))
    if failures:
        note(RETRY)
