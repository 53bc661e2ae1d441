"""Changing what is published. Nothing is ever overwritten or deleted."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import combinations
from pathlib import Path

from filelock import FileLock

from ..digests import digest
from ..errors import BenchError, unknown
from ..results.run import Run
from ..results.statistics.estimate import Interval
from ..results.statistics.verdicts import PairTest, compared, pair_test
from ..settings import cache_dir
from .board import FORMAT, rounded
from .entry import SHORT, Entry, latest_versions
from .ledger import (
    BuiltBoard,
    Ledger,
    board_folders,
    ledgers,
    read_ledger_file,
    why_unpublishable,
)
from .local import describe_run, entries_by_board
from .row_file import same_score, under_public_names

LISTING = "`bench leaderboard verify` lists their ids."


@dataclass
class PublishSummary:
    published: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    refused: list[str] = field(default_factory=list)


def publish(chosen: Sequence[Run], stored: Sequence[Run], root: Path) -> PublishSummary:
    """Publish the `chosen` runs. Withheld predictions are compared with any of the `stored`."""
    summary = PublishSummary(
        refused=[
            f"{describe_run(run)}: {reason}" for run in chosen if (reason := why_unpublishable(run))
        ]
    )
    local_runs = entries_by_board(stored)
    with _locked(root):
        for key, entries in entries_by_board(
            run for run in chosen if not why_unpublishable(run)
        ).items():
            public = [under_public_names(entry) for entry in entries]
            ledger = Ledger.open(root / public[0].board.folder)
            ledger.add(list(_new(public, ledger, summary)))
            if ledger.entries:
                ledger.tests += _missing_tests(ledger, local_runs[key])
                ledger.save()
    return summary


def retract(row: str, reason: str, root: Path) -> list[str]:
    """It works whatever state the rows' files are in. Returns what else the user should know."""
    if not reason.strip():
        raise BenchError("A retraction needs a reason.")
    with _locked(root):
        ledger = Ledger.read(_folder_of(row, root))
        is_unreadable = row in ledger.unreadable
        if row in (ledger.lost if is_unreadable else {entry.id for entry in ledger.retracted}):
            raise BenchError(f"{row} is already retracted.")
        ledger.retract(row, reason.strip())
        notes = list(_keep_superseded(row, ledger)) if is_unreadable else []
        ledger.save()
    return notes


def _folder_of(row: str, root: Path) -> Path:
    folders = {
        event.row: folder
        for folder in board_folders(root)
        for event in read_ledger_file(folder).history
    }
    if row not in folders:
        raise unknown("published row", row, folders, LISTING)
    return folders[row]


def _keep_superseded(lost: str, ledger: Ledger) -> Iterator[str]:
    """Only a row's file says which rows it supersedes, so without it they would be ranked again."""
    yield "Its file cannot be read, so its score is gone. The history keeps the reason."
    built, ids = BuiltBoard.read(ledger.folder), [event.row for event in ledger.history]
    was_built = any(event.row == lost for event in built.history)
    model, _ = lost.split("-")
    for entry in ledger.current:
        if any(each.id == entry.id for each in built.withdrawn):
            ledger.retract(entry.id, "It was superseded by a row whose file is lost")
            yield f"{entry.id}, which was superseded, is retracted so that it does not return."
        elif (
            not was_built
            and entry.id in ids[: ids.index(lost)]
            and entry.id.startswith(f"{model}-")
        ):
            yield f"{entry.id} is ranked. If {lost} had superseded it, retract it too."


def find_row(row: str, *roots: Path) -> tuple[Ledger, Entry]:
    rows = {entry.id: (ledger, entry) for ledger in ledgers(*roots) for entry in ledger.entries}
    if row not in rows:
        raise unknown("published row", row, rows, LISTING)
    return rows[row]


@contextmanager
def _locked(root: Path) -> Iterator[None]:
    """Two publishers at once would lose one's changes to a ledger."""
    with FileLock(cache_dir() / "locks" / f"{digest(str(root.resolve()))}.lock"):
        yield


def _new(entries: Sequence[Entry], ledger: Ledger, summary: PublishSummary) -> Iterator[Entry]:
    """The entries that change the board. What happens to each is added to `summary`."""
    published = {entry.id for entry in ledger.entries}
    on_board, newest = latest_versions(ledger.entries), latest_versions(entries)
    for entry in entries:
        where, before = describe_run(entry.run), on_board.get(entry.variant)
        if entry.id in ledger.lost or any(entry.key == other.key for other in ledger.retracted):
            summary.unchanged.append(f"{where}: it was retracted, and stays so")
        elif before and _same_result(entry, before) and _lacks_chance(before, entry):
            # A row's file is never rewritten, so the new scores need an id of their own.
            new_id = f"{entry.record.identity.model}-{digest(entry.id, FORMAT)[:SHORT]}"
            summary.published.append(f"{where} as {new_id}, superseding {before.id}")
            yield replace(entry, id=new_id)
        elif entry.id in published or (before and _same_result(entry, before)):
            summary.unchanged.append(f"{where}: it is already published")
        elif entry is not newest[entry.variant] or (before and before.computed > entry.computed):
            summary.unchanged.append(f"{where}: {entry.id} has a later version")
        elif reason := _conflict(entry, ledger):
            summary.refused.append(f"{where}: {reason}")
        else:
            supersedes = f", superseding {before.id}" if before else ""
            summary.published.append(f"{where} as {entry.id}{supersedes}")
            yield entry


def _lacks_chance(published: Entry, local: Entry) -> bool:
    """Whether its withheld predictions were scored in format 1, with no test against chance."""
    return bool(published.stored_summary and not published.chance and local.chance)


def _conflict(entry: Entry, ledger: Ledger) -> str | None:
    for other in ledger.entries:
        if (other.board, other.record.target) != (entry.board, entry.record.target):
            return "its target or main metric is not the board's; raise the protocol's version"
        if other.key == entry.key and len(other.run.seeds) > len(entry.run.seeds):
            return f"it has fewer seeds than {other.id}, which is the same run"
    return None


def _same_result(entry: Entry, other: Entry) -> bool:
    same_run = (entry.key, entry.run.seeds) == (other.key, other.run.seeds)
    return same_run and all(map(same_score, entry.scores, other.scores))


def _missing_tests(ledger: Ledger, local_runs: Sequence[Entry]) -> list[PairTest]:
    """The tests that `build` could not make, for the rows whose runs are stored locally."""
    evidence = compared(
        {
            row.id: local.evidence
            for row in ledger.current
            for local in local_runs
            if _same_result(local, row)
        }
    )
    withheld = {row.id for row in ledger.entries if row.stored_summary}
    made = {frozenset((test.a, test.b)) for test in ledger.tests}
    tests = [
        pair_test(a, b, evidence)
        for a, b in combinations(evidence, 2)
        if withheld & {a, b} and frozenset((a, b)) not in made
    ]
    return [test.model_copy(update={"interval": _rounded(test.interval)}) for test in tests]


def _rounded(interval: Interval | None) -> Interval | None:
    return interval and (rounded(interval[0]), rounded(interval[1]))
