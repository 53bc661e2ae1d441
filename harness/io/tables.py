"""Tables as people save them: CSV, TSV, XLSX, JSON and Parquet.

Unlike those of the other readers, these errors already name the file.
"""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, compress, islice
from pathlib import Path

from ..errors import BenchError, Problems
from .table_formats import Candidate, Record, read_candidates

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
    """Raised by `read_table` when no row is the expected header: the file is some other table.

    Examples
    --------
    >>> with suppress(NoHeaderError):  # skip tables that hold no labels
    ...     labels = read_table(path, header={"id", "label"}.issubset)
    """


@dataclass(frozen=True)
class TableRow:
    """`number` is the row in a workbook or Parquet file, and the first line in a text file."""

    number: int
    cells: dict[str, str]


@dataclass(frozen=True)
class Table:
    columns: list[str]
    rows: list[TableRow]
    encoding: str | None = None  # of a text file


def read_table(
    path: Path, *, header: Callable[[list[str]], bool], encoding: str | None = None
) -> Table:
    """Read a table with named columns from a CSV, TSV, XLSX, JSON or Parquet file.

    JSON holds an object for each row, in an array or one a line.
    Title rows, blank rows and unnamed leading columns, such as a data frame's index, are skipped.

    Parameters
    ----------
    path
        The file.
    header
        Given a row's stripped, lower-case cells, says whether that row is the header.
    encoding
        As for `read_text`.

    Returns
    -------
    Table
        Its `columns` are the names in lower case. Each of its `rows` has a `number` for messages,
        and `cells`: the stripped text by column name.

    Examples
    --------
    >>> for row in read_table(path, header={"text", "label"}.issubset).rows:
    ...     print(row.number, row.cells["label"])
    """
    columns, rows, encoding = stream_table(path, header, encoding)
    named = [TableRow(number, dict(zip(columns, cells, strict=True))) for number, cells in rows]
    return Table(columns, named, encoding)


def stream_table(
    path: Path, header: Callable[[list[str]], bool], encoding: str | None = None
) -> tuple[list[str], Iterator[tuple[int, list[str]]], str | None]:
    """As `read_table`, but a row's number and cells at a time. Problems are raised last."""
    header_row, candidate = _find_header(path, header, encoding)
    columns = [name for name in _names(header_row) if name]
    return columns, _rows(path, header_row, candidate.records), candidate.encoding


def _rows(
    path: Path, header_row: Record, records: Iterable[Record]
) -> Iterator[tuple[int, list[str]]]:
    names = _names(header_row)
    columns = [name for name in names if name]
    problems = Problems(str(path))
    if header_row.error:
        problems.add(f"row {header_row.number}: {header_row.error}")
    for name, count in Counter(columns).items():
        if count > 1:
            problems.add(f"{count} columns are named {name!r}")

    first = names.index(columns[0])
    gaps = [i for i in range(first, len(names)) if not names[i]]
    for record in records:
        cells = record.cells + [""] * (len(names) - len(record.cells))
        unnamed = chain(gaps, range(len(names), len(cells)))
        stray = next((i for i in unnamed if cells[i]), None)
        if record.error:
            problems.add(f"row {record.number}: {record.error}")
        elif stray is not None:
            problems.add(
                f"row {record.number}: cell {stray + 1} is under no column name. "
                "Name the column, or put quotes around a cell that holds the separator"
            )
        elif any(cells[first:]):
            is_header = cells[first].lower() == columns[0] and _names(record) == names
            if not is_header:  # joined files repeat it
                yield record.number, list(compress(cells, names))
    problems.raise_if_any()


def read_rows(path: Path) -> list[list[str]]:
    """Read a table that has no single header, as rows of equal length without the blank ones.

    Parameters
    ----------
    path
        A file in any format that `read_table` takes.

    Examples
    --------
    >>> scores = {word: parse_number(score) for word, score in read_rows(path)}
    """
    tables = [
        (
            candidate.sheet,
            [record for record in candidate.records if any(record.cells) or record.error],
        )
        for candidate in _candidates(path)
    ]
    _refuse_several_sheets(path, [sheet for sheet, records in tables if records])
    records = max((records for _, records in tables), key=_plausibility, default=[])
    problems = Problems(str(path))
    for record in records:
        if record.error:
            problems.add(f"row {record.number}: {record.error}")
    problems.raise_if_any()
    width = max((i + 1 for r in records for i, cell in enumerate(r.cells) if cell), default=0)
    return [(record.cells + [""] * width)[:width] for record in records]


def parse_number(cell: str, mark: str | None = None) -> float:
    """Parse a finite number that has a decimal point or a decimal comma.

    Parameters
    ----------
    cell
        The number as written.
    mark
        The `decimal_mark` of the cell's column. Without it, 1.234 has a decimal point, and 1,234
        is ambiguous.

    Raises
    ------
    BenchError
        If the cell is no number, or is ambiguous. The caller adds where it is.

    Examples
    --------
    >>> parse_number("-2,5"), parse_number("1,234", mark=",")
    (-2.5, 1.234)
    """
    values = _value_by_mark(cell)
    if not values:
        raise BenchError(f"{cell!r} is not a finite number")
    if len(set(values.values())) == 1:
        return next(iter(values.values()))
    if mark is None and "." in cell:
        return values["."]
    # Among decimal commas, 1.234 is as likely a typo as a thousands separator.
    if mark is None or mark not in cell:
        small, large = sorted(values.values(), key=abs)
        raise BenchError(
            f"{cell!r} could be {small:g} or {large:g}: "
            "write the column with decimal points and no thousands separators"
        )
    return values[mark]


def decimal_mark(cells: Iterable[str]) -> str | None:
    """Find the decimal mark of a column: "." or ",", or None if its cells do not settle it.

    Parameters
    ----------
    cells
        The column's cells. Those that are ambiguous, or are no numbers, are ignored.

    Examples
    --------
    >>> decimal_mark(["1,234", "7", "2,5"])
    ','
    """
    marks = {mark for values in map(_value_by_mark, cells) if len(values) == 1 for mark in values}
    return marks.pop() if len(marks) == 1 else None


def _value_by_mark(cell: str) -> dict[str, float]:
    """The value of `cell` under each decimal mark that it can be read with."""
    cell = cell.strip().replace("−", "-")
    values = {
        mark: float(re.sub(rf"[^\deE+\-{mark}]", "", cell).replace(",", "."))
        for mark, number in _NUMBER.items()
        if number.fullmatch(cell)
    }
    return {mark: value for mark, value in values.items() if math.isfinite(value)}


def _find_header(
    path: Path, header: Callable[[list[str]], bool], encoding: str | None
) -> tuple[Record, Candidate]:
    """The header and the rest of its table, under the separator that gives the most columns."""
    found: list[tuple[Record, Candidate]] = []
    skipped: list[Record] = []
    for candidate in _candidates(path, encoding):
        filled = (record for record in candidate.records if any(record.cells))
        for record in islice(filled, MAX_TITLE_ROWS + 1):
            if header(_names(record)):
                found.append((record, candidate))
                break
            skipped.append(record)
    if not found:
        if not skipped:
            raise NoHeaderError(f"{path} is empty.")
        nearest = max(skipped, key=lambda record: (-record.number, len(record.cells)))
        cells = ", ".join(repr(cell[:40]) for cell in nearest.cells[:12])
        raise NoHeaderError(f"{path} has no row with the expected column names. It begins: {cells}")
    _refuse_several_sheets(path, [candidate.sheet for _, candidate in found])
    # A tie goes to the last, so that a single column is read as comma-separated.
    return max(reversed(found), key=lambda pair: sum(map(bool, pair[0].cells)))


def _candidates(path: Path, encoding: str | None = None) -> list[Candidate]:
    try:
        return read_candidates(path, encoding)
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
