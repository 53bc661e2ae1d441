"""`bench report`, and what `bench run --wandb` does once its results are stored."""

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
from ..tracking.upload import UploadSummary, upload
from . import report_paper
from .common import add_json, note, print_json
from .run_options import add_options

RETRY = "The results are stored, and `bench report wandb` sends what W&B lacks."


def configure(parser: ArgumentParser) -> None:
    summary = "upload stored results to Weights & Biases, with a report for each board"
    kinds = parser.add_subparsers(required=True, metavar="KIND")
    command = kinds.add_parser("wandb", help=summary, description=summary)
    command.add_argument("--task", default="all", help="names or globs, separated by commas")
    add_options(command, "results")
    add_json(command)
    command.set_defaults(handler=report)
    summary = "write a table, plots, methods and references for a paper"
    report_paper.configure(kinds.add_parser("paper", help=summary, description=summary))


def report(args: Namespace) -> int:
    require_libraries()
    runs = find_runs(Store(args.results), args.task)
    if not any(run.units for run in runs):
        raise BenchError(f"There is no such run in {args.results}. Make one with `bench run`.")
    sent = upload(runs, with_reports=True)
    if args.json:
        print_json(asdict(sent))
    else:
        for line in _progress(sent):
            print(line)
    if sent.destination and not sent.online:
        note("A report needs a server, so none is made in offline mode.")
    _note_failures(sent.failures)
    return 1 if sent.failures else 0


def log_runs(runs: Sequence[Run]) -> None:
    """Whatever goes wrong is only a warning."""
    sys.stdout.flush()  # the scores do not wait for W&B
    try:
        sent = upload(runs)
    except Exception as error:
        sent = UploadSummary(failures=[str(error) or type(error).__name__])
    for line in _progress(sent):
        note(line)
    _note_failures(sent.failures)


def _progress(sent: UploadSummary) -> Iterator[str]:
    if changes := Counter(run["change"] for run in sent.runs):
        counts = ", ".join(f"{count} {change}" for change, count in changes.items())
        advice = "" if sent.online else " (offline; online, `bench report wandb` sends them)"
        yield f"W&B runs: {counts}, in {sent.destination}{advice}"
    for each in sent.reports:
        yield visible(f"W&B report {each['change']}: {each['title']}: {each['url']}")


def _note_failures(failures: Sequence[str]) -> None:
    for failure in failures:
        note(visible(f"warning: W&B failed: {failure}"))
    if failures:
        note(RETRY)
