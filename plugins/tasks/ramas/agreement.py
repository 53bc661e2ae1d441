"""Where raters agree (Verkholyak 2021, sections 7.3.1 and 7.3.2)."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from ..reading import Span


class Mark(NamedTuple):
    """A stretch of a recording, in seconds, in which one rater saw one emotion."""

    rater: str
    start: float
    end: float


Marks = Mapping[str, Sequence[Mark]]  # of one recording, by emotion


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


def ratings(marks: Marks, interval: Span, agreed_on: str) -> tuple[str, ...]:
    """For each rater who marked any of the interval, the emotion that they marked longest in it.

    A tie goes to the emotion that was agreed on, and then to the first in the alphabet.
    """
    first, last = interval
    seconds: dict[str, dict[str, float]] = defaultdict(dict)  # by rater, then by emotion
    for emotion in sorted(marks, key=lambda emotion: (emotion != agreed_on, emotion)):
        for rater in {mark.rater for mark in marks[emotion]}:
            spans = agreed((mark for mark in marks[emotion] if mark.rater == rater), 1)
            if overlap := sum(max(0, min(end, last) - max(start, first)) for start, end in spans):
                seconds[rater][emotion] = overlap
    return tuple(sorted(max(own, key=own.__getitem__) for own in seconds.values()))
