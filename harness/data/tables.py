"""Tables as people save them: CSV, TSV, XLSX, JSON Lines and Parquet.

Errors from here name the file themselves.
"""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from ..errors import BenchError, Problems
from .table_formats import Reading, Record, readings

MAX_TITLE_ROWS = 100

_NUMBER = {
    mark: re.compile(
        rf"[+-]?(?:\d+|[1-9]\d{{0,2}}(?:[{thousands} '’\xa0\u202f]\d{{3}})+|(?=[{mark}]\d))"
        rf"(?:[{mark}]\d*)?(?:[eE][+-]?\d+)?",
        re.ASCII,
    )
    for mark, thousands in (".,", ",.")
}


class NoHeaderError(BenchError):
    """The file is not the table that was looked for."""


@dataclass(frozen=True)
class Row:
    """`number` is the row in a workbook or Parquet file, and the first line in a text file."""

    number: int
    cells: dict[str, str]


@dataclass(frozen=True)
class Table:
    columns: list[str]
    rows: list[Row]


def read_table(path: Path, *, header: Callable[[list[str]], bool]) -> Table:
    """The table under the first row whose stripped, lower-cased cells satisfy `header`.

    Unnamed columns before the first named one, such as a data frame's index, are passed over.
    """
    head, records = _locate(path, header)
    names = _names(head)
    columns = [name for name in names if name]
    problems = Problems(str(path))
    if head.fault:
        problems.add(f"row {head.number}: {head.fault}")
    for name, count in Counter(columns).items():
        if count > 1:
            problems.add(f"{count} columns are named {name!r}")

    rows = []
    first = names.index(columns[0])
    for record in records:
        cells = record.cells + [""] * (len(names) - len(record.cells))
        unnamed = (i for i in range(first, len(cells)) if i >= len(names) or not names[i])
        stray = next((i for i in unnamed if cells[i]), None)
        if record.fault:
            problems.add(f"row {record.number}: {record.fault}")
        elif stray is not None:
            problems.add(
                f"row {record.number}: cell {stray + 1} is under no column name. "
                "Name the column, or put quotes around a cell that holds the separator"
            )
        elif any(cells[first:]) and _names(record) != names:  # joined files repeat their header
            named = {name: cell for name, cell in zip(names, cells, strict=False) if name}
            rows.append(Row(record.number, named))
    problems.raise_if_any()
    return Table(columns, rows)


def read_rows(path: Path) -> list[list[str]]:
    """The rows of a table that has no single header, without blank ones, padded to one width."""
    candidates = [
        (reading.sheet, [record for record in reading.records if any(record.cells) or record.fault])
        for reading in _readings(path)
    ]
    _refuse_several_sheets(path, [sheet for sheet, records in candidates if records])
    records = max((records for _, records in candidates), key=_plausibility, default=[])
    problems = Problems(str(path))
    for record in records:
        if record.fault:
            problems.add(f"row {record.number}: {record.fault}")
    problems.raise_if_any()
    width = max((i + 1 for r in records for i, cell in enumerate(r.cells) if cell), default=0)
    return [(record.cells + [""] * width)[:width] for record in records]


def parse_number(cell: str, mark: str | None = None) -> float:
    """A finite number with a decimal point or comma. The caller says where an error lies.

    1.234 has a decimal point, and 1,234 is ambiguous, unless `mark` settles them:
    pass the `decimal_mark` of the cell's column.
    """
    values = _values(cell)
    if not values:
        raise BenchError(f"{cell!r} is not a finite number")
    if len(set(values.values())) == 1:
        return next(iter(values.values()))
    if mark is None and "." in cell:
        return values["."]
    # Among decimal commas, 1.234 is as likely a slip as a thousand.
    if mark is None or mark not in cell:
        small, large = sorted(values.values(), key=abs)
        raise BenchError(
            f"{cell!r} could be {small:g} or {large:g}: "
            "write the column with decimal points and no thousands separators"
        )
    return values[mark]


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The decimal mark that these numbers show beyond doubt, if they agree on one."""
    marks = {mark for values in map(_values, cells) if len(values) == 1 for mark in values}
    return marks.pop() if len(marks) == 1 else None


def _values(cell: str) -> dict[str, float]:
    """What `cell` comes to under each decimal mark that it can be read with."""
    cell = cell.strip().replace("−", "-")
    values = {
        mark: float(re.sub(rf"[^\deE+\-{mark}]", "", cell).replace(",", "."))
        for mark, number in _NUMBER.items()
        if number.fullmatch(cell)
    }
    return {mark: value for mark, value in values.items() if math.isfinite(value)}


def _locate(path: Path, header: Callable[[list[str]], bool]) -> tuple[Record, Iterable[Record]]:
    """The header and the records below it, under the separator that gives the most columns."""
    found: list[tuple[Record, Reading]] = []
    passed_over: list[Record] = []
    for reading in _readings(path):
        filled = (record for record in reading.records if any(record.cells))
        for record in islice(filled, MAX_TITLE_ROWS + 1):
            if header(_names(record)):
                found.append((record, reading))
                break
            passed_over.append(record)
    if not found:
        if not passed_over:
            raise NoHeaderError(f"{path} is empty.")
        nearest = max(passed_over, key=lambda record: (-record.number, len(record.cells)))
        cells = ", ".join(repr(cell[:40]) for cell in nearest.cells[:12])
        raise NoHeaderError(f"{path} has no row with the expected column names. It begins: {cells}")
    _refuse_several_sheets(path, [reading.sheet for _, reading in found])
    # Of equals the last, so that a single column is read as comma-separated.
    head, reading = max(reversed(found), key=lambda pair: sum(map(bool, pair[0].cells)))
    return head, reading.records


def _readings(path: Path) -> list[Reading]:
    try:
        return readings(path)
    except BenchError as error:
        raise BenchError(f"{path} {error}.") from error


def _refuse_several_sheets(path: Path, sheets: Sequence[str | None]) -> None:
    if len(names := [sheet for sheet in sheets if sheet]) > 1:
        raise BenchError(f"{path} has a table on several sheets: {', '.join(names)}. Keep one.")


def _plausibility(records: list[Record]) -> tuple[bool, bool, int]:
    """The right separator splits most rows, and leaves no quotes behind."""
    split = sum(len(record.cells) > 1 for record in records)
    if 2 * split < len(records) or not split:
        return False, bool(records), split
    return True, not any('"' in cell for record in records for cell in record.cells), 0


def _names(record: Record) -> list[str]:
    return [cell.lower() for cell in record.cells]
