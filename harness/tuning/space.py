"""Drawing the settings to try. They depend on the ranges alone, so every fold tries the same."""

import math
from collections.abc import Callable, Iterator
from functools import reduce
from itertools import count, islice
from typing import Any

import numpy as np

from ..errors import BenchError
from ..specs.model import Values, nested
from ..specs.params import Params
from ..specs.range import Choices, Range, Ranges

DIGITS = 3  # of a drawn number, so that it is easy to type and the same on every computer
EXHAUSTED_AFTER = 200  # repeats in a row, when the ranges hold fewer settings than were asked for


def draw(ranges: Ranges, budget: int, resolve: Callable[[Values], Params]) -> list[Values]:
    """Up to `budget` different settings. A larger budget gives the same ones first.

    Stored and published rows are found by their settings, so these draws must never change. NumPy
    guarantees the stream of `RandomState`, and not that of `default_rng`.
    """
    whole = {key: _is_integer(key, ranges[key], resolve) for key in sorted(ranges)}
    random = np.random.RandomState(0)
    settings = ({key: _value(ranges[key], whole[key], random) for key in whole} for _ in count())
    return list(islice(_distinct(settings), budget))


def value_at(parameters: Any, key: str) -> Any:
    """The value of `a.b` in parameters, whether they are objects or mappings."""
    return reduce(lambda outer, name: dict(outer)[name], key.split("."), parameters)


def _is_integer(key: str, span: Range | Choices, resolve: Callable[[Values], Params]) -> bool:
    """Whether the parameter takes whole numbers. It must accept both ends of a range."""
    if not isinstance(span, Range):
        return False
    try:
        ends = [value_at(resolve(nested({key: end})), key) for end in (span.low, span.high)]
    except BenchError as error:
        raise BenchError(f"The range {key}={span} cannot be searched. {error}") from error
    return all(isinstance(end, int) for end in ends)


def _value(span: Range | Choices, is_integer: bool, random: np.random.RandomState) -> Any:
    if not isinstance(span, Range):
        return span[random.uniform(size=len(span)).argmax()] if len(span) > 1 else span[0]
    margin = 0.5 if is_integer else 0  # so that rounding gives the ends their full share
    low, high = span.low - margin, span.high + margin
    if span.log:
        drawn = math.exp(random.uniform(math.log(low), math.log(high)))
    else:
        drawn = random.uniform(low, high)
    drawn = min(max(drawn, span.low), span.high)
    if is_integer:
        return round(drawn)
    short = float(f"{drawn:.{DIGITS}g}")
    return short if span.low <= short <= span.high else float(f"{drawn:.12g}")


def _distinct(settings: Iterator[Values]) -> Iterator[Values]:
    seen: list[Values] = []
    while fresh := next((s for s in islice(settings, EXHAUSTED_AFTER) if s not in seen), None):
        seen.append(fresh)
        yield fresh
