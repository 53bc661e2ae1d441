"""EEG as plain text: a line for each time point, a column for each channel."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ..errors import BenchError, plural
from .synthetic import SYNTHETIC_MARK
from .table_formats import SEPARATORS
from .text import read_text

MAX_MEGABYTES = 1000

_NUMBER = re.compile(r"[+-]?([\d.,]*\d[.,]?(e[+-]?\d+)?|nan|inf)", re.IGNORECASE)
_COMMENT = re.compile(r"#(?!N/A|[A-Z/0]+[!?])")  # but not a spreadsheet's error
_DECIMAL_COMMA = re.compile(r"[+-]?\d+(,\d+)?")

Lines = dict[int, str]  # by line number


def read_columns(path: Path, encoding: str | None = None) -> tuple[dict[str, np.ndarray], bool]:
    """The columns by name, or by number from 1 without a header; and whether they are synthetic."""
    if path.stat().st_size > MAX_MEGABYTES * 10**6:
        raise BenchError(f"is beyond the limit of {MAX_MEGABYTES} MB of text: cut it into parts")
    text = read_text(path, encoding).replace("−", "-")
    lines = {
        number: line.rstrip(f" {SEPARATORS}")
        for number, line in enumerate(text.split("\n"), start=1)
        if line.strip(f' "{SEPARATORS}')
    }
    last = "".join([*lines.values()][-2:])  # two lines, as the last may be truncated
    separator = next((mark for mark in SEPARATORS if mark in last), None)  # None for spaces
    header, body = _split_header(lines, separator)
    if len(header) < 2 and _may_have_decimal_commas(body):
        raise BenchError(
            "could be two channels, or one with decimal commas: "
            "name both channels on a line above them, or write decimal points"
        )

    values = _parse(body, separator)
    width = values.shape[1]
    if separator and len(header) not in (0, 1, width):
        raise BenchError(f"names {len(header)} columns above {plural(width, 'column')} of numbers")
    if width > len(values) and len(header) != width:
        raise BenchError("has more columns than lines: write a line for each time point")
    if values[0].tolist() == list(range(width)) and width > 2:  # a data frame's column numbers
        values = values[1:]
    names = header if len(header) == width else [""] * width
    # A column that never decreases is a clock or a counter.
    rising = (np.diff(values, axis=0) >= 0).all(axis=0) & (values[-1] > values[0])
    kept = np.flatnonzero(~rising | rising.all())
    columns = {names[i] or str(n): values[:, i] for n, i in enumerate(kept, start=1)}
    if len(columns) < len(kept):
        raise BenchError(f"names a channel twice: {', '.join(names)}")
    return columns, SYNTHETIC_MARK in text


def _cells(line: str, separator: str | None) -> list[str]:
    return [cell.strip(' "\xa0') for cell in line.split(separator)]


def _split_header(lines: Lines, separator: str | None) -> tuple[list[str], Lines]:
    """The last line above the numbers, and the numbers. A title or comments may come first."""
    header: list[str] = []
    width = len(_cells(next(reversed(lines.values()), ""), separator))
    for start, line in lines.items():
        cells = _cells(line, separator)
        if _COMMENT.match(" ".join(cells)):
            names = [cells[0].lstrip("# "), *cells[1:]][cells[0] == "#" :]
            header = names if len(names) == width > 1 else header  # as NumPy writes a header
            continue
        numbers = sum(bool(_NUMBER.fullmatch(cell)) for cell in cells)
        # Half is enough, so that a first line with one bad value is not taken for the header.
        if numbers == len(cells) or (len(cells) == width and 2 * numbers >= width):
            return header, {number: line for number, line in lines.items() if number >= start}
        header = cells
    raise BenchError("holds no numbers")


def _may_have_decimal_commas(body: Lines) -> bool:
    lines = body.values()
    return all(map(_DECIMAL_COMMA.fullmatch, lines)) and any("," in line for line in lines)


def _parse(body: Lines, separator: str | None) -> np.ndarray:
    """(time, columns)"""
    decimal_commas = separator != "," and not any("." in line for line in body.values())
    first = current = next(iter(body))

    def feed() -> Iterator[str]:
        nonlocal current  # NumPy parses line by line, so an error is about the last one fed
        for number, line in body.items():
            current = number
            unquoted = line.replace('"', "")
            yield unquoted.replace(",", ".") if decimal_commas else unquoted

    try:
        return np.loadtxt(feed(), delimiter=separator, comments=None, ndmin=2)
    except ValueError as error:
        found, width = (len(_cells(body[number], separator)) for number in (current, first))
        if found != width:
            raise BenchError(
                f"has {plural(found, 'value')} on line {current}, not {width}"
            ) from error
        raise BenchError(f"has something other than numbers on line {current}") from error
