"""EEG as plain text: a line for each time point, a column for each channel."""

import re
from collections.abc import Callable, Iterator
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..errors import BenchError, plural
from .eeg_clock import DAY, TIME_OF_DAY, is_time, seconds_of_day
from .synthetic import SYNTHETIC_MARK
from .table_formats import SEPARATORS
from .text import read_text

MAX_MEGABYTES = 1000

_NUMBER = re.compile(r"[+-]?([\d.,]*\d[.,]?(e[+-]?\d+)?|nan|inf)", re.IGNORECASE)
_COMMENT = re.compile(r"%|#(?!N/A|[A-Z/0]+[!?])")  # but not a spreadsheet's error
_DECIMAL_COMMA = re.compile(r"[+-]?\d+(,\d+)?")
_STATED_RATE = re.compile(
    r"sampl(?:e|ing)[ _]?(?:rate|frequency) *[=:] *([1-9]\d+(?:\.\d+)?) *(?:hz|$)", re.IGNORECASE
)

Lines = dict[int, str]  # by line number


class EegTable(NamedTuple):
    names: list[str]  # numbers from 1 without a header. Some may repeat, as OpenBCI's "Other" does.
    columns: dict[str, np.ndarray]
    clocks: list[tuple[str, np.ndarray]]  # columns that may hold times; a name may give the unit
    counters: set[str]  # nameless columns that count samples or mark events
    stated_rate: float | None  # in a line above the numbers, as OpenBCI writes it
    synthetic: bool


def read_table(path: Path, encoding: str | None = None) -> EegTable:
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

    times_of_day = _times_of_day(body, separator)
    values = _parse(body, separator, times_of_day)
    width = values.shape[1]
    if separator and len(header) not in (0, 1, width):
        raise BenchError(f"names {len(header)} columns above {plural(width, 'column')} of numbers")
    if width > len(values) and len(header) != width:
        raise BenchError("has more columns than lines: write a line for each time point")
    if values[0].tolist() == list(range(width)) and width > 2:  # a data frame's column numbers
        values = values[1:]
    names = header if len(header) == width else [""] * width
    names = _numbered(names, values)
    columns = dict(zip(names, values.T, strict=True))
    clocks = [("seconds", np.unwrap(values[:, column], period=DAY)) for column in times_of_day]
    clocks += [(name, columns[name]) for name in names if is_time(name)]
    nameless = {name: columns[name] for name in {*names} - {*header}}
    counters = {name for name, own in nameless.items() if _is_counter(own) or _is_trigger(own)}
    above = (line for number, line in takewhile(lambda item: item[0] not in body, lines.items()))
    rate = next((float(match[1]) for line in above if (match := _STATED_RATE.search(line))), None)
    return EegTable(names, columns, clocks, counters, rate, SYNTHETIC_MARK in text)


def _numbered(names: list[str], values: np.ndarray) -> list[str]:
    """Nameless columns get numbers. One that never falls is a clock, and is not counted."""
    rising = (np.diff(values, axis=0) >= 0).all(axis=0) & (values[-1] > values[0])
    is_clock = rising & ~rising.all()
    return [
        name or (f"clock in column {column + 1}" if is_clock[column] else str(number))
        for column, (name, number) in enumerate(zip(names, np.cumsum(~is_clock), strict=True))
    ]


def _is_counter(column: np.ndarray) -> bool:
    """A packet counter wraps around, and skips the packets that were lost."""
    return bool(np.count_nonzero(np.diff(column) == 1) > 0.9 * len(column))


def _is_trigger(column: np.ndarray) -> bool:
    """It holds a few codes, each for a while."""
    changes = int(np.count_nonzero(np.diff(column)))
    return 0 < changes < len(column) / 4 and len(np.unique(column)) <= 16


def _times_of_day(lines: Lines, separator: str | None) -> list[int]:
    """The columns that hold them, going by the last line."""
    cells = _cells(next(reversed(lines.values()), ""), separator)
    return [column for column, cell in enumerate(cells) if TIME_OF_DAY.search(cell)]


def _cells(line: str, separator: str | None) -> list[str]:
    return [cell.strip(' "\xa0') for cell in line.split(separator)]


def _split_header(lines: Lines, separator: str | None) -> tuple[list[str], Lines]:
    """The last line above the numbers, and the numbers. A title or comments may come first."""
    header: list[str] = []
    width = len(_cells(next(reversed(lines.values()), ""), separator))
    times_of_day = _times_of_day(lines, separator)
    for start, line in lines.items():
        cells = _cells(line, separator)
        if _COMMENT.match(" ".join(cells)):
            names = [cells[0].lstrip("#% "), *cells[1:]][cells[0] in ("#", "%") :]
            header = names if len(names) == width > 1 else header  # as NumPy writes a header
            continue
        numbers = sum(bool(_NUMBER.fullmatch(cell)) for cell in cells)
        numbers += sum(bool(TIME_OF_DAY.search(cells[n])) for n in times_of_day if n < len(cells))
        # Half is enough, so that a first line with one bad value is not taken for the header.
        if numbers == len(cells) or (len(cells) == width and 2 * numbers >= width):
            return header, {number: line for number, line in lines.items() if number >= start}
        header = cells
    raise BenchError("holds no numbers")


def _may_have_decimal_commas(body: Lines) -> bool:
    lines = body.values()
    return all(map(_DECIMAL_COMMA.fullmatch, lines)) and any("," in line for line in lines)


def _parse(body: Lines, separator: str | None, times_of_day: list[int]) -> np.ndarray:
    """(time, columns), with times of day in seconds."""
    decimal_commas = separator != "," and not any("." in line for line in body.values())
    first = current = next(iter(body))

    def feed() -> Iterator[str]:
        nonlocal current  # NumPy parses line by line, so an error is about the last one fed
        for number, line in body.items():
            current = number
            unquoted = line.replace('"', "")
            yield unquoted.replace(",", ".") if decimal_commas else unquoted

    converters: dict[int | str, Callable[[str], float]]
    converters = dict.fromkeys(times_of_day, seconds_of_day)
    try:
        return np.loadtxt(
            feed(), delimiter=separator, comments=None, ndmin=2, converters=converters
        )
    except ValueError as error:
        found, width = (len(_cells(body[number], separator)) for number in (current, first))
        if found != width:
            raise BenchError(
                f"has {plural(found, 'value')} on line {current}, not {width}"
            ) from error
        raise BenchError(f"has something other than numbers on line {current}") from error
