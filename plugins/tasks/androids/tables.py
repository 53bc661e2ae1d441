"""Androids' two tables: the official folds, and when each participant speaks."""

from collections.abc import Sequence
from itertools import pairwise, takewhile

from harness import BenchError, CorpusFile, Problems, decimal_mark, parse_number, read_rows

from ..reading import Span
from .names import NAME, parse_name

FOLDS = ["fold1", "fold2", "fold3", "fold4", "fold5"]


def read_folds(file: CorpusFile, title: str, problems: Problems) -> dict[str, int]:
    """Each speaker's fold, from the five columns under `title`: Read or Interview."""
    rows = read_rows(file.path)
    top, left = _first_cell_under(rows, title)
    folds: dict[str, int] = {}
    for row in rows[top:]:
        for fold, name in enumerate(row[left : left + len(FOLDS)]):
            with problems.at(f"{file.name}, {title} {FOLDS[fold]}"):
                if name and folds.setdefault(speaker := parse_name(name).speaker, fold) != fold:
                    raise BenchError(f"{speaker} is in {FOLDS[folds[speaker]]} too")
    for fold, name in enumerate(FOLDS):
        if fold not in folds.values():
            problems.add(f"{file.name}, {title} {name}: it is empty")
    return folds


def read_times(file: CorpusFile, problems: Problems) -> dict[str, list[Span] | None]:
    """Each speaker's turns in seconds; None where the row is a problem.

    A row without a name, such as a title, is passed over: whoever lacks a row is reported later.
    """
    rows = [row for row in read_rows(file.path) if NAME.fullmatch(row[0])]
    mark = decimal_mark(cell for row in rows for cell in row[1:])
    times: dict[str, list[Span] | None] = {}
    for name, *cells in rows:
        speaker, spans = parse_name(name).speaker, None
        with problems.at(f"{file.name}, the row of {name}"):
            spans = _spans(cells, mark)
            if times.get(speaker) not in (None, spans):
                raise BenchError(f"another row gives {speaker} other times")
        times[speaker] = spans
    return times


def _first_cell_under(rows: Sequence[Sequence[str]], title: str) -> tuple[int, int]:
    """The row and the column of the first name under `title`."""
    plain = [[cell.lower().replace(" ", "") for cell in row] for row in rows]
    for top, (titles, headers) in enumerate(pairwise(plain), start=2):
        for left, cell in enumerate(titles):
            if cell == title.lower() and headers[left : left + len(FOLDS)] == FOLDS:
                return top, left
    raise BenchError(f"it has no title {title} above the columns {', '.join(FOLDS)}")


def _spans(cells: Sequence[str], mark: str | None) -> list[Span]:
    """In order, with overlapping turns joined, so that no audio is repeated."""
    times = [parse_number(cell, mark) for cell in takewhile(bool, cells)]
    if not times or len(times) % 2 or any(cells[len(times) :]):
        raise BenchError("it should hold pairs of a start and an end, with no empty cell between")
    spans: list[Span] = []
    for start, end in sorted(zip(times[::2], times[1::2], strict=True)):
        if not 0 <= start <= end:
            raise BenchError(f"a turn cannot run from {start:g} to {end:g} s")
        if spans and start <= spans[-1][1]:
            spans[-1] = spans[-1][0], max(end, spans[-1][1])
        else:
            spans.append((start, end))
    return spans
