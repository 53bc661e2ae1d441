"""The geometry of the plots. `plots.jinja` draws it as SVG."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..board import Board

MOST_STEPS = 5
LEADERS = 5  # so many rows are always on the scale of the interval plot
NOT_PLOTTED = {"epoch", "stage"}

Point = tuple[float, float]


class Axis(NamedTuple):
    ticks: list[float]  # round numbers, from one end to the other

    @staticmethod
    def around(values: Iterable[float], *, smallest_step: float = 0) -> "Axis":
        low, *_, high = sorted([*values] * 2)
        if low == high:
            low, high = sorted([0, high or 1])
        span = high - low
        power = 10.0 ** math.floor(math.log10(span / MOST_STEPS))
        step = next(power * n for n in (1, 2, 5, 10) if span <= power * n * MOST_STEPS * 1.001)
        step = max(step, smallest_step)
        # Rounded first, or 0.6 / 0.2 would add a tick below 0.6.
        first, last = math.floor(round(low / step, 6)), math.ceil(round(high / step, 6))
        return Axis([n * step for n in range(first, max(last, first + 1) + 1)])

    def at(self, value: float, start: float = 0, end: float = 100) -> float:
        """Where `value` lies if the axis is drawn from `start` to `end`."""
        share = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return round(start + share * (end - start), 1)

    def nearest(self, value: float) -> float:
        """The percentage of the axis at which `value` lies, or the end that it lies beyond."""
        return min(max(self.at(value), 0), 100)


class Chart(NamedTuple):
    name: str
    x: Axis
    y: Axis
    lines: dict[str, list[list[Point]]]  # by what is measured, then by seed


def score_axis(board: Board) -> Axis:
    """One for all rows, but fitted to the leaders, whose differences a floor would flatten."""
    leaders = [
        row
        for position, row in enumerate(board.rows)
        if row.standing in ("best", "tied") or (position < LEADERS and not row.floor)
    ]
    means = [row.scores[board.main_metric].mean for row in leaders]
    return Axis.around([*means, *(end for row in leaders for end in row.interval or ())])


def curve_charts(curves: Sequence[Sequence[dict[str, float]]]) -> list[Chart]:
    """The losses share a chart, which comes first. Anything else that was logged has its own."""
    logged = {name for curve in curves for entry in curve for name in entry} - NOT_PLOTTED
    charts: dict[str, dict[str, list[list[Point]]]] = {}
    for name in sorted(logged, key=lambda name: (not name.endswith("loss"), name)):
        lines = [[(e["epoch"], e[name]) for e in curve if name in e] for curve in curves]
        charts.setdefault("loss" if name.endswith("loss") else name, {})[name] = lines
    return [_chart(name, lines) for name, lines in charts.items()]


def _chart(name: str, lines: dict[str, list[list[Point]]]) -> Chart:
    points = (point for seeds in lines.values() for line in seeds for point in line)
    epochs, values = zip(*points, strict=True)
    return Chart(name, Axis.around(epochs, smallest_step=1), Axis.around(values), lines)
