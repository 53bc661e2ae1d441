"""Sending runs and reports. It only reads results, so no failure here can lose one."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from ..leaderboard.entry import Entry
from ..results.run import Run
from .process import ClientLostError, TrackingError, client_process
from .reports import report_documents
from .runs import public_entry, run_document


@dataclass
class UploadSummary:
    destination: str | None = None  # a project's address, or the folder of offline runs
    online: bool = False
    runs: list[dict[str, str]] = field(default_factory=list)
    reports: list[dict[str, str]] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)


def upload(runs: Sequence[Run], *, with_reports: bool = False) -> UploadSummary:
    """Send what W&B lacks of the runs that have a result. Reports need a server."""
    sent = UploadSummary()
    entries = [public_entry(run) for run in runs if run.units]
    try:
        with client_process() as call:
            sent.destination, sent.online = call("connect")
            _send_runs(call, entries, sent)
            # A report of runs that are not there would draw charts that contradict its tables.
            if with_reports and sent.online and not sent.failures:
                _send_reports(call, entries, sent)
    except TrackingError as error:
        sent.failures.append(str(error))
    return sent


def _send_runs(call: Callable[..., Any], entries: Sequence[Entry], sent: UploadSummary) -> None:
    for document in map(run_document, entries):
        with _recording_failure(f"{document.title} on {document.task}", sent):
            change = call("send_run", document)
            sent.runs.append(
                {"id": document.id, "task": document.task, "name": document.title, "change": change}
            )


def _send_reports(call: Callable[..., Any], entries: Sequence[Entry], sent: UploadSummary) -> None:
    for document in report_documents(entries):
        with _recording_failure(document.title, sent):
            change, url = call("send_report", document)
            sent.reports.append({"title": document.title, "url": url, "change": change})


@contextmanager
def _recording_failure(subject: str, sent: UploadSummary) -> Iterator[None]:
    """Record an error from W&B, and go on with the next upload."""
    try:
        yield
    except ClientLostError:
        raise
    except TrackingError as error:
        sent.failures.append(f"{subject}: {error}")
