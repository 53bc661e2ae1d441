"""Where raters agree (Verkholyak 2021, sections 7.3.1 and 7.3.2)."""

from collections import Counter
from collections.abc import Iterable
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from ..reading import Span


class Mark(NamedTuple):
    """A stretch of a recording, in seconds, in which one rater saw one emotion."""

    rater: str
    start: float
    end: float


def agreed(marks: Iterable[Mark], raters: int) -> list[Span]:
    """The longest stretches throughout which at least `raters` different raters have a mark."""
    edges = sorted(
        edge for rater, start, end in marks for edge in [(start, rater, 1), (end, rater, -1)]
    )
    open_marks: Counter[str] = Counter()
    changes: list[float] = []  # agreement begins at the first, ends at the second, and so on
    for time, simultaneous in groupby(edges, key=itemgetter(0)):
        for _, rater, step in simultaneous:
            open_marks[rater] += step
        if (len(+open_marks) >= raters) != len(changes) % 2:
            changes.append(time)
    return list(zip(changes[::2], changes[1::2], strict=True))
