"""What is published of one board: `ledger.json`, which only grows, and a file for each row."""

import gzip
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from ..atomic import write_atomically
from ..digests import digest_bytes
from ..errors import BenchError, Problems
from ..results.finding import matches
from ..results.run import Run
from ..results.statistics.verdicts import PairTest
from ..specs.base import Frozen
from .board import FORMAT, Event, Withdrawn
from .entry import Entry, current_entries
from .formats.data import json_text
from .row_file import RowFile, publishable

LEDGER = "ledger.json"
BOARD = "board.json"
LOST = "lost"  # as the `content` of a retraction: the row's file could not be read

T = TypeVar("T", bound=Frozen)


class NewerFormatError(BenchError):
    """The file is whole, and a later release can read it."""


class AnyFormat(BaseModel):
    format: int


class BuiltBoard(BaseModel):
    """What the last build left of a board's past."""

    history: list[Event] = []
    withdrawn: list[Withdrawn] = []

    @staticmethod
    def read(folder: Path) -> "BuiltBoard":
        try:
            return BuiltBoard.model_validate_json((folder / BOARD).read_bytes())
        except (OSError, ValidationError):  # the next build writes it anew
            return BuiltBoard()


class LedgerFile(Frozen):
    format: int = FORMAT
    history: list[Event]
    tests: list[PairTest]  # between rows whose predictions are withheld


@dataclass
class Ledger:
    folder: Path
    history: list[Event]
    tests: list[PairTest]
    entries: list[Entry]  # in the order they were published
    unreadable: dict[str, str] = field(default_factory=dict)  # why, by the row's id

    @staticmethod
    def open(folder: Path) -> "Ledger":
        """Every row must be readable, unless it was retracted for that very reason."""
        ledger = Ledger.read(folder)
        problems = Problems(
            str(folder),
            "Restore the files, or run `bench leaderboard retract ROW --reason TEXT` for each.",
        )
        for row, why in ledger.unreadable.items():
            if row not in ledger.lost:
                problems.add(f"{row}: {why}")
        problems.raise_if_any()
        return ledger

    @staticmethod
    def read(folder: Path) -> "Ledger":
        """With the rows that can be read."""
        stored = read_ledger_file(folder)
        ledger = Ledger(folder, stored.history, stored.tests, [])
        for event in stored.history:
            if event.action == "published":
                try:
                    ledger.entries.append(ledger._read(event))
                except NewerFormatError:
                    raise
                except BenchError as error:
                    ledger.unreadable[event.row] = str(error)
        return ledger

    @property
    def lost(self) -> set[str]:
        """The ids of the rows that were retracted when their files could not be read."""
        return {e.row for e in self.history if (e.action, e.content) == ("retracted", LOST)}

    @property
    def retracted(self) -> list[Entry]:
        ids = {event.row for event in self.history if event.action == "retracted"}
        return [entry for entry in self.entries if entry.id in ids]

    @property
    def unretracted(self) -> list[Entry]:
        """All that are not retracted, superseded ones included."""
        retracted = self.retracted
        return [entry for entry in self.entries if entry not in retracted]

    @property
    def current(self) -> list[Entry]:
        return current_entries(self.entries, {entry.id for entry in self.retracted})

    def add(self, entries: Sequence[Entry]) -> None:
        """Write the rows' files, as one revision. They count once the ledger is saved."""
        revision = self._next_revision()
        if entries and not self.history:
            self.save()  # an interruption must not leave rows that seem to have lost their ledger
        for entry in map(publishable, entries):
            units, summary = list(entry.run.units.values()), entry.stored_summary
            row = RowFile(key=entry.key, record=entry.record, units=units, summary=summary)
            content = row.model_dump_json().encode()
            write_atomically(self._path(entry.id), gzip.compress(content, mtime=0))
            self.entries.append(entry)
            self._log(revision, action="published", row=entry.id, content=digest_bytes(content))

    def retract(self, row: str, reason: str) -> None:
        content = LOST if row in self.unreadable else ""
        self._log(
            self._next_revision(), action="retracted", row=row, reason=reason, content=content
        )

    def save(self) -> None:
        stored = LedgerFile(history=self.history, tests=self.tests)
        write_atomically(self.folder / LEDGER, json_text(stored.model_dump(mode="json")))

    def _next_revision(self) -> int:
        return self.history[-1].revision + 1 if self.history else 1

    def _log(self, revision: int, **fields: str) -> None:
        date = datetime.now(UTC).date().isoformat()
        self.history.append(Event.model_validate({"revision": revision, "date": date, **fields}))

    def _path(self, row: str) -> Path:
        return self.folder / "rows" / f"{row}.json.gz"

    def _read(self, event: Event) -> Entry:
        path = self._path(event.row)
        try:
            content = gzip.decompress(path.read_bytes())
        except (OSError, EOFError, zlib.error) as error:
            raise BenchError("its file is missing or damaged") from error
        if digest_bytes(content) != event.content:
            raise BenchError("its file was changed after it was published")
        row = parse(path, content, RowFile)
        units = {(unit.seed, unit.fold): unit for unit in row.units}
        entry = Entry(event.row, row.key, Run(row.record, units), row.summary)
        if reason := why_unpublishable(entry.run):
            raise BenchError(f"it may not be published: {reason}")
        if entry.board.folder != "/".join(self.folder.parts[-2:]):
            raise BenchError(f"it belongs on the board {entry.board.folder}")
        return entry


def read_ledger_file(folder: Path) -> LedgerFile:
    """Empty for a board on which nothing was ever published."""
    if (path := folder / LEDGER).exists():
        return parse(path, path.read_bytes(), LedgerFile)
    if is_published(folder):
        raise BenchError(
            f"{path} is missing, though rows were published on this board. Restore it from "
            "version control or a backup. To give up the board, delete its whole folder."
        )
    return LedgerFile(history=[], tests=[])


def is_published(folder: Path) -> bool:
    """Whether a board's folder has a ledger, or shows that it had one."""
    has_files = (folder / LEDGER).exists() or any(folder.glob("rows/*.json.gz"))
    return has_files or bool(BuiltBoard.read(folder).history)


def board_folders(root: Path, tasks: str = "all") -> list[Path]:
    """Those on which something was published."""
    folders = sorted(root.glob("*/*/"))
    return [each for each in folders if matches(tasks, each.parent.name) and is_published(each)]


def why_unpublishable(run: Run) -> str | None:
    """Why a run may not be published."""
    return "its data is synthetic" if run.record.synthetic else run.unranked_because


def ledgers(*roots: Path, tasks: str = "all") -> list[Ledger]:
    """The folders' ledgers, except any whose whole history an earlier ledger repeats."""
    found: list[Ledger] = []
    for ledger in (Ledger.open(folder) for root in roots for folder in board_folders(root, tasks)):
        if not any(continues(earlier.history, ledger.history) for earlier in found):
            found.append(ledger)
    return found


def continues(history: Sequence[Event], other: Sequence[Event]) -> bool:
    """Whether a board with `history` is the other board, or a later revision of it."""
    return bool(other) and history[: len(other)] == other


def parse(path: Path, content: bytes, file_type: type[T]) -> T:
    try:
        if (found := AnyFormat.model_validate_json(content).format) > FORMAT:
            raise NewerFormatError(f"{path} has format {found}: upgrade bench to read it.")
        return file_type.model_validate_json(content)
    except ValidationError as error:
        raise BenchError(f"{path} is damaged.") from error
