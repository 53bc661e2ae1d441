"""A manifest as text cells, whatever it was read from, and what is wrong in its rows."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from ...errors import BenchError, Problems, listed
from ...io.tables import decimal_mark
from .packed import PackedCells

MAX_ROWS_LISTED = 20  # more rows with the same cause are reported on one line

Levels = Mapping[str, str]  # what the labels stand for, such as "c": "healthy group"


@dataclass(frozen=True, eq=False)
class ManifestRow:
    place: str  # such as "row 7"
    cells: Mapping[str, str]

    def __getitem__(self, column: str) -> str:
        return self.cells[column]


def any_holds(rows: Sequence[ManifestRow], column: str, character: str) -> bool:
    """Whether a cell of the column does, in rows of one manifest."""
    if rows and isinstance(cells := rows[0].cells, PackedCells) and cells.lacks(column, character):
        return False
    return any(character in row[column] for row in rows)


@dataclass(frozen=True)
class Manifest:
    source: str  # as the user gave it
    name: str
    folder: Path  # relative paths start here
    columns: list[str]
    rows: list[ManifestRow]
    encoding: str | None = None  # of a text file
    notes: Sequence[str] = ()  # from opening it
    problems: Sequence[str] = ()  # likewise; they are listed with those of the rows
    by_request: frozenset[str] = frozenset()  # columns that get no role by their name alone
    levels: Levels = field(default_factory=dict)
    # By column, where the source knows more about its files than their modality does.
    readers: Mapping[str, Callable[[Path], Any]] = field(default_factory=dict)

    def column(self, name: str) -> list[str]:
        """Its cells, in the order of the rows."""
        return [row.cells[name] for row in self.rows]

    @cached_property
    def has_decimal_commas(self) -> bool:
        """Whether any column does."""
        names = (name for name in self.columns if any_holds(self.rows, name, ","))
        columns = ((cell for cell in self.column(name) if "," in cell) for name in names)
        return any(decimal_mark(cells) == "," for cells in columns)


class Findings:
    """Collects a manifest's problems, and notes on how it was read."""

    def __init__(self, manifest: Manifest) -> None:
        self.manifest = manifest
        self.notes = [*manifest.notes]
        self._general: list[str] = []
        self._rows_by_cause: dict[str, dict[ManifestRow, None]] = defaultdict(dict)

    def add(self, cause: str, row: ManifestRow | None = None) -> None:
        if row is None:
            self._general.append(cause)
        else:
            self._rows_by_cause[cause][row] = None  # once, though a column may have two roles

    @contextmanager
    def at(self, row: ManifestRow, subject: str) -> Iterator[None]:
        """Record a `BenchError` in the block as a problem of `row`, and continue after it."""
        try:
            yield
        except BenchError as error:
            self.add(f"{subject} {error}", row)

    def raise_if_any(self) -> None:
        position = {row: number for number, row in enumerate(self.manifest.rows)}
        lines = []
        for cause, rows in self._rows_by_cause.items():
            for together in [[*rows]] if len(rows) > MAX_ROWS_LISTED else [[row] for row in rows]:
                lines.append((position[together[0]], f"{places(together)}: {cause}"))
        problems = Problems(self.manifest.source)
        for problem in [*(line for _, line in sorted(lines)), *self._general]:
            problems.add(problem)
        problems.raise_if_any()


def places(rows: Sequence[ManifestRow]) -> str:
    return listed([row.place for row in rows])
