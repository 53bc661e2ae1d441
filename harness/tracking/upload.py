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
            ids = _send_runs(call, entries, sent)
            if with_reports and sent.online:
                _send_reports(call, entries, ids, sent)
    except TrackingError as error:
        sent.failures.append(str(error))
    return sent


def _send_runs(
    call: Callable[..., Any], entries: Sequence[Entry], sent: UploadSummary
) -> dict[str, str]:
    """By its document's id, the id on W&B of each run that is there."""
    ids = {}
    for document in map(run_document, entries):
        with _recording_failure(f"{document.title} on {document.task}", sent):
            change, id_ = call("send_run", document)
            ids[document.id] = id_
            sent.runs.append(
                {"id": id_, "task": document.task, "name": document.title, "change": change}
            )
    return ids


def _send_reports(
    call: Callable[..., Any], entries: Sequence[Entry], ids: dict[str, str], sent: UploadSummary
) -> None:
    for document in report_documents(entries):
        if not ids.keys() >= set(document.runs):
            continue  # without one of its runs, its charts would contradict its tables
        document = document.model_copy(update={"runs": [ids[run] for run in document.runs]})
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
