"""Progress on standard error: bars on a terminal, plain lines anywhere else."""

import time
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Self

from rich import progress as bars
from rich.console import Console

from ..errors import plural
from ..results.records import FailureRecord, RunRecord, UnitRecord
from ..results.run import Unit

FIRST_ESTIMATE_AFTER = 5  # seconds
LINE_EVERY = 60
# A batch of long texts takes ten times as long as one of short ones, so a few steps tell little.
SETTLED_AFTER = 20  # steps


@dataclass
class Estimate:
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
            # The steps that a resumed unit brings along took none of this command's time.
            then, done_then = self.first
            self.first = then, done_then + max(steps_done - 1, 0) / steps_at_most
        self.under_way[unit] = steps_done / steps_at_most
        self.steps += 1

    def advance(self, done: float, now: float) -> None:
        self.first = then, done_then = self.first or (now, done)
        if done > done_then:
            self.seconds_left = (self.units - done) * (now - then) / (done - done_then)

    def __str__(self) -> str:
        if self.seconds_left is None or self.finished == self.units:
            return ""
        return f"up to {timedelta(seconds=round(self.seconds_left))} left"


class Progress:
    def __init__(self) -> None:
        self.console = Console(
            stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True
        )
        self.bars = bars.Progress(
            bars.TextColumn("{task.description}", markup=False),
            bars.BarColumn(),
            bars.MofNCompleteColumn(),
            bars.TimeElapsedColumn(),
            bars.TextColumn("{task.fields[estimate]}"),
            console=self.console,
            transient=True,
        )
        self.runs: dict[str, tuple[str, Estimate, bars.TaskID]] = {}
        self.next_line = 0.0

    def __enter__(self) -> Self:
        if self.console.is_terminal:
            self.bars.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self.console.is_terminal:
            self.bars.stop()

    def begin(self, record: RunRecord, units: int) -> None:
        if record.identity.key in self.runs:  # some of its units are being tried again
            return
        title = f"{record.identity.task} {record.name}"
        bar = self.bars.add_task(title, total=units, estimate="")
        self.runs[record.identity.key] = title, Estimate(units), bar
        self.next_line = time.monotonic() + FIRST_ESTIMATE_AFTER
        self._line(f"{title}: {plural(units, 'unit')} to compute")

    def step(self, key: str, unit: Unit, steps_done: int, steps_at_most: int) -> None:
        title, estimate, _ = self.runs[key]
        estimate.note_step(unit, steps_done, steps_at_most)
        self._advance(key)
        if estimate.is_settled and time.monotonic() > self.next_line:
            self.next_line = time.monotonic() + LINE_EVERY
            nth = f"unit {estimate.finished + 1} of {estimate.units}"
            self._line(f"{title}: {nth}, step {steps_done} of at most {steps_at_most}, {estimate}")

    def finish(self, key: str, unit: Unit, record: UnitRecord | FailureRecord | None) -> None:
        """There is no record if another command computed the unit."""
        _, estimate, bar = self.runs[key]
        estimate.finished += 1
        estimate.under_way.pop(unit, None)
        self._advance(key)
        if isinstance(record, FailureRecord):
            self.say(key, unit, f"failed: {record.error}")
        elif record:
            took = f"took {record.provenance.seconds:.1f} s, {estimate}".rstrip(", ")
            self._line(f"{self._name(key, unit)} {took}")
        if estimate.finished == estimate.units:
            self.bars.remove_task(bar)

    def say(self, key: str, unit: Unit, news: str) -> None:
        self.console.print(f"{self._name(key, unit)} {news}")

    def _name(self, key: str, unit: Unit) -> str:
        return "{}: seed {} fold {}".format(self.runs[key][0], *unit)

    def _advance(self, key: str) -> None:
        _, estimate, bar = self.runs[key]
        done = estimate.finished + sum(estimate.under_way.values())
        estimate.advance(done, time.monotonic())
        self.bars.update(bar, completed=done, estimate=str(estimate))

    def _line(self, text: str) -> None:
        if not self.console.is_terminal:
            self.console.print(text)
