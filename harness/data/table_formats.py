"""The file formats of tables, each read into numbered records of text cells."""

import csv
import json
import math
import re
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import BenchError
from .archive_formats import DAMAGE
from .text import read_text, unix_line_ends

# Rarest in ordinary cells first: commas are also decimal marks.
_SEPARATORS = "\t;|,"
_LONGEST_CELL = 2**31 - 1


class Record(NamedTuple):
    """A row as the file has it. `fault` says why its cells cannot be trusted."""

    number: int
    cells: list[str]
    fault: str | None = None


class Reading(NamedTuple):
    """One way to read a file: with one separator, or as one of a workbook's sheets."""

    records: Iterator[Record]
    sheet: str | None = None


def readings(path: Path) -> list[Reading]:
    """The ways in which `path` might hold a table."""
    try:
        with path.open("rb") as file:
            signature = file.read(4)
    except OSError as error:
        raise BenchError(f"cannot be read: {error.strerror}") from error
    if signature == b"\xd0\xcf\x11\xe0":
        raise BenchError("is an old or password-protected Excel file: save it as XLSX or CSV")
    if signature == b"PK\x03\x04":
        return _workbook(path)
    return _BY_SUFFIX.get(path.suffix.lower(), _delimited)(path)


def _delimited(path: Path) -> list[Reading]:
    csv.field_size_limit(_LONGEST_CELL)
    lines = [f"{line}\n" for line in read_text(path).split("\n")]
    separators = _SEPARATORS
    if declared := re.fullmatch(r'"?sep=(.)["\s,;]*', lines[0], re.IGNORECASE):
        separators, lines[0] = declared[1], "\n"
    return [Reading(_separated(lines, separator)) for separator in separators]


def _separated(lines: list[str], separator: str) -> Iterator[Record]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    start = 0
    for cells in reader:
        fault = _quoting_fault(lines[start : reader.line_num], separator, len(cells))
        yield Record(start + 1, [_text(cell) for cell in cells], fault)
        start = reader.line_num


def _quoting_fault(lines: list[str], separator: str, width: int) -> str | None:
    """Why one record's quotes leave its cells in doubt. Spaces after a closing quote do not."""
    advice = 'Put the whole cell in quotes, and write each quote inside it as ""'
    record = re.sub(rf'" +(?=[{re.escape(separator)}\n])', '"', "".join(lines))
    try:
        list(csv.reader([record], delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        return f"a cell opens a quote and does not end by closing it. {advice}"
    # Tab-separated files are often written unquoted, and two stray quotes then swallow rows.
    if separator == "\t" and len(lines) > 1 and all(x.count("\t") == width - 1 > 0 for x in lines):
        return f"a quote joins {len(lines)} lines that each look like a row. {advice}"
    return None


def _workbook(path: Path) -> list[Reading]:
    import openpyxl
    from openpyxl.utils.escape import unescape

    def record(number: int, stored: tuple, written: tuple) -> Record:  # type: ignore[type-arg]
        values = [unescape(c.value) if isinstance(c.value, str) else c.value for c in stored]
        uncomputed = any(
            source.data_type == "f" and cell.value is None and cell.data_type == "n"
            for cell, source in zip(stored, written, strict=True)
        )
        fault = "a formula has no stored result. Open the file in a spreadsheet and save it"
        return Record(number, [_text(value) for value in values], fault if uncomputed else None)

    try:
        with path.open("rb") as file, warnings.catch_warnings(action="ignore"):  # about styles
            books = [openpyxl.load_workbook(file, True, data_only=only) for only in (True, False)]
            sheets = []
            for results, formulas in zip(*(book.worksheets for book in books), strict=True):
                if results.sheet_state == "visible":
                    results.reset_dimensions()  # some programs state too few rows
                    formulas.reset_dimensions()
                    rows = enumerate(zip(results.rows, formulas.rows, strict=True), start=1)
                    records = [record(number, *cells) for number, cells in rows]
                    sheets.append(Reading(iter(records), results.title))
            return sheets
    except (*DAMAGE, KeyError, OSError, SyntaxError, ValueError) as error:
        raise BenchError(f"is damaged, or is not an XLSX workbook ({error})") from error


def _json_lines(path: Path) -> list[Reading]:
    columns: dict[str, None] = {}
    rows = []
    for number, line in enumerate(read_text(path).split("\n"), start=1):
        fields, fault = {}, None
        try:
            fields = json.loads(line.strip() or "{}", object_pairs_hook=_fields)
        except (ValueError, RecursionError) as error:
            fault = f"it is not one JSON object ({getattr(error, 'msg', error)})"
        if not isinstance(fields, dict):
            fields, fault = {}, "it is not one JSON object"
        columns |= dict.fromkeys(fields)
        rows.append((number, fields, fault))
    if not columns:
        raise BenchError("is not JSON Lines, which has one {...} object on each line")
    records = [Record(n, [_text(row.get(key)) for key in columns], fault) for n, row, fault in rows]
    return [Reading(iter([Record(0, list(columns)), *records]))]


def _fields(pairs: list[tuple[str, object]]) -> dict[str, object]:
    fields = {key.strip().lower(): value for key, value in pairs}
    if len(fields) < len(pairs):
        raise ValueError("a key occurs twice")
    return fields


def _parquet(path: Path) -> list[Reading]:
    import pyarrow as pa
    from pyarrow.parquet import ParquetFile

    try:
        with ParquetFile(path) as file:
            table = file.read()
    except (pa.ArrowException, OSError) as error:
        raise BenchError(f"is damaged, or is not a Parquet file ({error})") from error
    rows = [[_text(name) for name in table.column_names], *arrow_rows(table)]
    return [Reading(Record(number, cells) for number, cells in enumerate(rows))]


def arrow_rows(table: Any) -> list[list[str]]:
    """The cells of a pyarrow table."""
    import pyarrow as pa

    # By way of text, a 32-bit 0.1 stays 0.1.
    columns = [c.cast("string").cast("double") if c.type == pa.float32() else c for c in table]
    rows = zip(*(column.to_pylist() for column in columns), strict=True)
    return [[_text(value) for value in row] for row in rows]


def _text(value: object) -> str:
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return unix_line_ends(str(value)).lstrip("\ufeff").strip()


_BY_SUFFIX: dict[str, Callable[[Path], list[Reading]]] = {
    ".json": _json_lines,
    ".jsonl": _json_lines,
    ".ndjson": _json_lines,
    ".parquet": _parquet,
    ".pq": _parquet,
}
