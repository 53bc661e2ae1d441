"""Carrying out a plan: computing the units that the store lacks."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial

from ..escaping import visible
from ..results.records import FailureRecord, Identity
from ..results.run import Run, Unit
from ..results.store import Store
from .attempt import Assignment, CutShort, OnStep, Reply
from .executors import dispatch
from .planned import PlannedRun
from .progress import Progress
from .reasons import why_again
from .resources import Resources
from .unit import Job

TRIES = 3  # a unit whose process dies may be innocent


@dataclass(frozen=True)
class Result:
    planned: PlannedRun
    run: Run  # as stored afterwards
    attempted: Sequence[Unit]  # those that were neither stored before nor left to another command

    @property
    def failed(self) -> list[Unit]:
        return [unit for unit in self.attempted if unit not in self.run.units]


def missing_units(planned: PlannedRun, store: Store) -> list[Unit]:
    return _lacking(planned, store.load(planned.record))


def _lacking(planned: PlannedRun, stored: Run) -> list[Unit]:
    return [unit for unit in planned.units if unit not in stored.units]


def execute(runs: Sequence[PlannedRun], store: Store, resources: Resources) -> list[Result]:
    for planned in runs:
        store.mark_asked(planned.record.identity)
    before = [Result(planned, store.load(planned.record), []) for planned in runs]
    work = [_Work(each.planned, _lacking(each.planned, each.run)) for each in before]
    reasons = why_again([(each.planned.record, each.pending) for each in work], store)
    for planned in runs:
        store.save_run(planned.record)
        store.tidy(planned.record.identity)
    if not any(each.pending for each in work):
        return before
    with Progress() as progress:
        for reason in reasons:
            progress.console.print(visible(reason))
        _Rounds(work, store, resources, progress).finish()
    return [Result(w.planned, store.load(w.planned.record), sorted(w.attempted)) for w in work]


class _Work:
    """What a run still needs, and what this command has done for it."""

    def __init__(self, planned: PlannedRun, missing: list[Unit]) -> None:
        self.planned = planned
        self.pending = missing
        self.attempted: set[Unit] = set()
        self.deaths: Counter[Unit] = Counter()

    @property
    def identity(self) -> Identity:
        return self.planned.record.identity


class _Rounds:
    """The first round tries every unit; later ones, those that were taken or cut short."""

    def __init__(
        self, work: Sequence[_Work], store: Store, resources: Resources, progress: Progress
    ) -> None:
        self.work = {each.identity.key: each for each in work if each.pending}
        self.store, self.resources, self.progress = store, resources, progress

    def finish(self) -> None:
        while any(work.pending for work in self.work.values()):
            with closing(dispatch(self._assignments(), self.resources, self._watch)) as replies:
                for assignment, reply in replies:
                    self._note(assignment.job, reply)
            for work in self.work.values():
                self._wait_for_others(work)

    def _assignments(self) -> Iterator[Assignment]:
        device, threads = self.resources.device, self.resources.unit_threads
        for work in self.work.values():
            self.progress.begin(work.planned.record, len(work.pending))
            for unit in list(work.pending):
                job = work.planned.job(*unit, device=device, threads=threads)
                yield Assignment(job, self.store, work.planned.examples)

    def _watch(self, job: Job) -> OnStep:
        return partial(self.progress.step, job.identity.key, (job.seed, job.fold))

    def _note(self, job: Job, reply: Reply) -> None:
        key, unit = job.identity.key, (job.seed, job.fold)
        work = self.work[key]
        if reply == "taken":
            return
        if isinstance(reply, CutShort):
            work.deaths[unit] += 1
            if reply.retry and work.deaths[unit] < TRIES:
                self.progress.say(key, unit, f"will be tried again: {reply.error}")
                return
            reply = FailureRecord(
                seed=job.seed, fold=job.fold, error=reply.error, traceback=reply.log
            )
            self.store.save_failure(job.identity, reply)
        work.pending.remove(unit)
        work.attempted.add(unit)
        self.progress.finish(key, unit, reply)

    def _wait_for_others(self, work: _Work) -> None:
        """What another command stores is done. What it fails at or drops is still pending."""
        for unit in list(work.pending):
            waiting = partial(self.progress.say, work.identity.key, unit, "is under way elsewhere")
            if self.store.wait_for(work.identity, unit, waiting):
                work.pending.remove(unit)
                self.progress.finish(work.identity.key, unit, None)
