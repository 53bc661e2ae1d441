"""Progress on standard error: bars on a terminal, plain lines anywhere else."""

import sys
import time
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any, Self

from tqdm import tqdm

from ..errors import plural
from ..escaping import visible
from ..results.records import FailureRecord, RunRecord, UnitRecord
from ..results.run import Unit

BAR = "{desc} {percentage:3.0f}% {bar}{postfix}"
FIRST_ESTIMATE_AFTER = 5  # seconds
LINE_EVERY = 60  # seconds
# A batch of long texts takes ten times as long as one of short ones, so a few steps tell little.
SETTLED_AFTER = 20  # steps


@dataclass
class TimeEstimate:
    """The time that a run has left, from its pace so far. Early stopping can only shorten it."""

    units: int
    finished: int = 0
    under_way: dict[Unit, float] = field(default_factory=dict)  # the fraction done of each
    first: tuple[float, float] | None = None  # when, and the units done; loading is over by then
    seconds_left: float | None = None
    steps: int = 0  # that were seen

    @property
    def is_settled(self) -> bool:
        return bool(str(self)) and (self.steps > SETTLED_AFTER or self.finished > 0)

    def note_step(self, unit: Unit, steps_done: int, steps_at_most: int) -> None:
        if self.first and unit not in self.under_way:
            # A resumed unit's earlier steps must not count towards the pace.
            then, done_then = self.first
            self.first = then, done_then + max(steps_done - 1, 0) / steps_at_most
        self.under_way[unit] = steps_done / steps_at_most
        self.steps += 1

    def advance(self, done: float, now: float) -> None:
        self.first = then, done_then = self.first or (now, done)
        if done > done_then:
            self.seconds_left = (self.units - done) * (now - then) / (done - done_then)

    @property
    def counts(self) -> str:
        return f"{self.finished} of {self.units} units, {self}".rstrip(", ")

    def __str__(self) -> str:
        if self.seconds_left is None or self.finished == self.units:
            return ""
        return f"up to {timedelta(seconds=round(self.seconds_left))} left"


def title_of(record: RunRecord) -> str:
    return visible(f"{record.identity.task} {record.name}")


class Progress:
    def __init__(self) -> None:
        self.is_terminal = sys.stderr.isatty()
        self.runs: dict[str, tuple[str, TimeEstimate, Any]] = {}  # title, estimate and bar, by key
        self.next_line = 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for _title, _estimate, bar in self.runs.values():
            bar.close()

    def begin(self, record: RunRecord, units: int, copies: int = 0) -> None:
        begun = self.runs.get(record.identity.key)
        if begun and begun[1].finished < begun[1].units:  # some of its units are being tried again
            return
        title = title_of(record)
        bar = tqdm(desc=title, total=units, bar_format=BAR, leave=False, miniters=0, disable=None)
        self.runs[record.identity.key] = title, TimeEstimate(units), bar
        self.next_line = time.monotonic() + FIRST_ESTIMATE_AFTER
        copied = f"deterministic, so {copies} to copy from another seed and " if copies else ""
        self._line(f"{title}: {copied}{plural(units, 'unit')} to compute")

    def step(self, key: str, unit: Unit, steps_done: int, steps_at_most: int) -> None:
        title, estimate, _ = self.runs[key]
        estimate.note_step(unit, steps_done, steps_at_most)
        self._advance(key)
        if estimate.is_settled:
            nth = f"unit {estimate.finished + 1} of {estimate.units}"
            step = f"step {steps_done} of at most {steps_at_most}"
            self._line_now_and_then(f"{title}: {nth}, {step}, {estimate}")

    def finish(self, key: str, unit: Unit, record: UnitRecord | FailureRecord | None) -> None:
        """There is no record if another command computed the unit."""
        title, estimate, bar = self.runs[key]
        estimate.finished += 1
        estimate.under_way.pop(unit, None)
        self._advance(key)
        if isinstance(record, FailureRecord):
            self.say(key, unit, f"failed: {record.error}")
        if estimate.finished == estimate.units:
            bar.close()
        elif (estimate.seconds_left or 0) > FIRST_ESTIMATE_AFTER:
            self._line_now_and_then(f"{title}: {estimate.counts}")

    def say(self, key: str, unit: Unit, text: str) -> None:
        self.write(f"{self._name(key, unit)} {text}")

    def write(self, text: str) -> None:
        tqdm.write(text, sys.stderr)

    def _name(self, key: str, unit: Unit) -> str:
        return "{}: seed {} fold {}".format(self.runs[key][0], *unit)

    def _advance(self, key: str) -> None:
        _, estimate, bar = self.runs[key]
        done = estimate.finished + sum(estimate.under_way.values())
        estimate.advance(done, time.monotonic())
        bar.set_postfix_str(estimate.counts, refresh=False)
        bar.n = done
        bar.update(0)  # redraws, at most ten times a second

    def _line_now_and_then(self, text: str) -> None:
        if time.monotonic() > self.next_line:
            self.next_line = time.monotonic() + LINE_EVERY
            self._line(text)

    def _line(self, text: str) -> None:
        if not self.is_terminal:
            self.write(text)
