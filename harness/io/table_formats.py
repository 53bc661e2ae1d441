"""The file formats of tables, each read into numbered records of text cells.

pandas is not used: its readers give no line numbers for messages, and take a spreadsheet's error
cell or an uncomputed formula for a missing value.
"""

import csv
import json
import math
import re
import warnings
from collections.abc import Iterator, Sequence
from itertools import chain, dropwhile
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import BenchError, listed
from .archive_formats import ARCHIVE_ERRORS
from .text import decode_file, unix_line_ends

SEPARATORS = "\t;|,"  # rarest in ordinary cells first: commas are also decimal marks

_LONGEST_CELL = 2**31 - 1
_QUOTING_ADVICE = 'Put the whole cell in quotes, and write each quote inside it as ""'
_JSON_ADVICE = (
    'write a {...} object for each row, in an array or one a line, as to_json(orient="records") '
    "does in pandas"
)
_VALUES_AT_A_TIME = 250_000  # of a Parquet file: as text, a number takes ten times its memory

_Object = tuple[dict[str, object], str | None]  # a row's fields, or why it has none


class Record(NamedTuple):
    """A row as the file has it. `error` says why its cells cannot be trusted."""

    number: int
    cells: list[str]
    error: str | None = None


class Candidate(NamedTuple):
    """One way to read a file: with one separator, or as one sheet of a workbook."""

    records: Iterator[Record]
    sheet: str | None = None
    encoding: str | None = None  # of a text file


def read_candidates(path: Path, encoding: str | None = None) -> list[Candidate]:
    """The ways in which `path` might hold a table. Text is parsed only as far as it is used."""
    try:
        with path.open("rb") as file:
            signature = file.read(4)
    except OSError as error:
        raise BenchError(f"cannot be read: {error.strerror}") from error
    if signature == b"\xd0\xcf\x11\xe0":
        raise BenchError("is an old or password-protected Excel file: save it as XLSX or CSV")
    if signature == b"PK\x03\x04":
        return _workbook(path)
    if path.suffix.lower() in (".parquet", ".pq"):
        return _parquet(path)
    text, encoding = decode_file(path, encoding)
    is_json = path.suffix.lower() in (".json", ".jsonl", ".ndjson")
    parsed = [_json(text, path.suffix.lower() == ".json")] if is_json else _delimited(text)
    return [Candidate(records, encoding=encoding) for records in parsed]


def _delimited(text: str) -> list[Iterator[Record]]:
    """The records under each separator. The caller chooses, as it knows what header to expect.

    csv.Sniffer and CleverCSV often choose wrongly under a title, or where cells hold lists.
    """
    csv.field_size_limit(_LONGEST_CELL)
    lines = re.findall(r"(?m)^.*\n?", text)  # with their ends, in one copy of the text
    lines[-1] += "\n"
    separators = SEPARATORS
    if declared := re.fullmatch(r'"?sep=(.)["\s,;]*', lines[0], re.IGNORECASE):
        separators, lines[0] = declared[1], "\n"
    return [_records(lines, separator) for separator in separators]


def _records(lines: list[str], separator: str) -> Iterator[Record]:
    quote = None if separator == "\t" and _is_unquoted_tsv(lines) else '"'
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, quotechar=quote)
    start = 0
    for cells in reader:
        own = lines[start : reader.line_num]
        error = _quoting_error(own, separator, len(cells)) if quote and quote in own[0] else None
        yield Record(start + 1, [cell.lstrip("\ufeff").strip() for cell in cells], error)
        start = reader.line_num


def _is_unquoted_tsv(lines: list[str]) -> bool:
    """Whether every line has as many tabs as the header, and the quotes are not CSV quoting."""
    table = [line for line in dropwhile(lambda line: "\t" not in line, lines) if line.strip()]
    return (
        len({line.count("\t") for line in table}) == 1
        and '"' not in table[0]
        and not _quotes_are_valid(table, "\t")
        # A correctly escaped quote shows a quoted file with a mistake in it.
        and not any(re.search(r'(^|\t)"([^\t"]*"")+[^\t"]*"[\t\n]', line) for line in table)
    )


def _quoting_error(lines: list[str], separator: str, width: int) -> str | None:
    """Why the quotes in one record's lines leave its cells in doubt."""
    if not _quotes_are_valid(lines, separator):
        return f"a cell opens a quote and does not end by closing it. {_QUOTING_ADVICE}"
    # Tab-separated files are often written unquoted, and two stray quotes then swallow rows.
    if separator == "\t" and len(lines) > 1 and all(x.count("\t") == width - 1 > 0 for x in lines):
        return f"a quote joins {len(lines)} lines that each look like a row. {_QUOTING_ADVICE}"
    return None


def _quotes_are_valid(lines: Sequence[str], separator: str) -> bool:
    """By the rules of CSV, except that spaces may follow a closing quote."""
    spaces = f'" +(?=[{re.escape(separator)}\n])'
    trimmed = [re.sub(spaces, '"', line) if '" ' in line else line for line in lines if '"' in line]
    try:
        list(csv.reader(trimmed, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        return False
    return True


def _workbook(path: Path) -> list[Candidate]:
    import openpyxl
    from openpyxl.utils.escape import unescape

    def record(number: int, stored: tuple, written: tuple) -> Record:  # type: ignore[type-arg]
        values = [unescape(c.value) if isinstance(c.value, str) else c.value for c in stored]
        uncomputed = any(
            source.data_type == "f" and cell.value is None and cell.data_type == "n"
            for cell, source in zip(stored, written, strict=True)
        )
        error = "a formula has no stored result. Open the file in a spreadsheet and save it"
        return Record(number, [_text(value) for value in values], error if uncomputed else None)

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
                    sheets.append(Candidate(iter(records), results.title))
            return sheets
    except (*ARCHIVE_ERRORS, KeyError, OSError, SyntaxError, ValueError) as error:
        raise BenchError(f"is damaged, or is not an XLSX workbook ({error})") from error


def _json(text: str, may_be_document: bool) -> Iterator[Record]:
    """An array of objects, whose rows are numbered from 1, or else an object on each line."""
    objects = _json_array(text) if re.match(r"\s*\[", text) else _json_lines(text)
    filled = [fields for fields, error in objects if fields or error]
    if may_be_document and len(filled) == 1 and filled[0] and _holds_rows(filled[0]):
        raise BenchError(
            f"is one JSON object, with the keys {listed([*filled[0]])}: {_JSON_ADVICE}"
        )
    columns = list(dict.fromkeys(key for fields, _ in objects for key in fields))
    if not columns:
        faults = (f" (row {n}: {error})" for n, (_, error) in enumerate(objects, 1) if error)
        raise BenchError(f"holds no JSON object with a key{next(faults, '')}: {_JSON_ADVICE}")
    records = (
        Record(number, [_text(fields.get(key)) for key in columns], error)
        for number, (fields, error) in enumerate(objects, start=1)
    )
    return chain([Record(0, columns)], records)


def _json_array(text: str) -> list[_Object]:
    return [_as_object(item) for item in _json_document(text)]


def _json_lines(text: str) -> list[_Object]:
    if re.match(r"\s*\{ *\n", text):  # indented, so that no line holds a whole object
        keys = listed([*_json_document(text)])
        raise BenchError(f"is one JSON object, with the keys {keys}: {_JSON_ADVICE}")
    objects = []
    for line in text.split("\n"):
        try:
            objects.append(_as_object(json.loads(line.strip() or "{}", object_pairs_hook=_fields)))
        except (ValueError, RecursionError) as cause:
            objects.append(({}, f"it is not one JSON object ({getattr(cause, 'msg', cause)})"))
    return objects


def _json_document(text: str) -> Any:
    try:
        return json.loads(text, object_pairs_hook=_fields)
    except (ValueError, RecursionError) as cause:
        raise BenchError(f"is not valid JSON ({cause}): {_JSON_ADVICE}") from cause


def _as_object(value: object) -> _Object:
    return (value, None) if isinstance(value, dict) else ({}, "it is not one JSON object")


def _holds_rows(fields: dict[str, object]) -> bool:
    """Whether an object is a whole table, by column, by row or under a key, and not one row."""
    lists = [value for value in fields.values() if isinstance(value, list)]
    return (
        all(isinstance(value, dict) for value in fields.values())
        or len(lists) == len(fields) > 1
        or any(isinstance(item, dict | list) for value in lists for item in value)
    )


def _fields(pairs: list[tuple[str, object]]) -> dict[str, object]:
    fields = {key.strip().lower(): value for key, value in pairs}
    if len(fields) < len(pairs):
        raise ValueError("a key occurs twice")
    return fields


def _parquet(path: Path) -> list[Candidate]:
    import pyarrow as pa
    from pyarrow.parquet import ParquetFile

    def records(file: ParquetFile) -> Iterator[Record]:
        yield Record(0, [_text(name) for name in file.schema_arrow.names])
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        values = sum(g.column(i).num_values for g in groups for i in range(g.num_columns))
        step = max(1, _VALUES_AT_A_TIME * file.metadata.num_rows // max(values, 1))
        number = 0
        with file:
            try:
                for batch in file.iter_batches(step, use_threads=False):
                    for cells in arrow_rows(batch):
                        yield Record(number := number + 1, cells)
            except (pa.ArrowException, OSError) as error:
                yield Record(number + 1, [], f"the file is damaged here or below ({error})")
        pa.default_memory_pool().release_unused()

    try:
        return [Candidate(records(ParquetFile(path, pre_buffer=False, buffer_size=2**14)))]
    except (pa.ArrowException, OSError) as error:
        raise BenchError(f"is damaged, or is not a Parquet file ({error})") from error


def arrow_rows(table: Any) -> list[list[str]]:
    """The cells of a pyarrow table or batch."""
    import pyarrow as pa

    # By way of text, a 32-bit 0.1 stays 0.1.
    single = pa.float32()
    columns = [c.cast("string").cast("double") if c.type == single else c for c in table.columns]
    rows = zip(*(column.to_pylist() for column in columns), strict=True)
    return [[_text(value) for value in row] for row in rows]


def _text(value: object) -> str:
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() else "" if math.isnan(value) else str(value)
    if value is None:
        return ""
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return unix_line_ends(str(value)).lstrip("\ufeff").strip()
