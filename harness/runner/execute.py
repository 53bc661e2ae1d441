"""Computing the units of planned runs that the store lacks."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from importlib import import_module

from ..escaping import visible
from ..results.records import FailureRecord
from ..results.run import Run, Unit
from ..results.store import Store
from .attempt import OnStep, Reply, WorkerFailure, attempt
from .config import ExecutionOptions
from .executors import Replies
from .executors.packing import JobPacker
from .planned import PlannedRun
from .progress import Progress
from .reasons import why_again
from .resources import unit_threads
from .unit import Job

TRIES = 3  # of a unit whose process dies, since the unit may not be the cause


@dataclass(frozen=True)
class ExecutedRun:
    planned: PlannedRun
    run: Run  # as stored afterwards
    attempted: Sequence[Unit]  # those that were neither stored before nor left to another command

    @property
    def failed(self) -> list[Unit]:
        return [unit for unit in self.attempted if unit not in self.run.units]


def missing_units(planned: PlannedRun, store: Store) -> list[Unit]:
    """What `execute` would compute. Nothing is transcribed to find out."""
    stored = store.load(planned.preview).units
    return [unit for unit in planned.units if unit not in stored]


def execute(
    runs: Sequence[PlannedRun], options: ExecutionOptions, *, isolated: bool = False
) -> list[ExecutedRun]:
    """If `isolated`, even a single job runs in a new process, which imports the code afresh."""
    store, records = options.store, [planned.record for planned in runs]
    for record in records:
        store.mark_asked(record.identity)
    before = [ExecutedRun(planned, store.load(planned.record), []) for planned in runs]
    missing = [[u for u in each.planned.units if u not in each.run.units] for each in before]
    reasons = why_again(list(zip(records, missing, strict=True)), store)
    for record in records:
        store.save_run(record)
        store.tidy(record.identity)
    if not any(missing):
        return before
    with Progress() as progress:
        for reason in reasons:
            progress.write(visible(reason))
        scheduler = _Scheduler(dict(zip(runs, missing, strict=True)), options, progress, isolated)
        scheduler.finish()
    return [ExecutedRun(r, store.load(r.record), sorted(scheduler.attempted[r])) for r in runs]


class _Scheduler:
    """Works in rounds. A unit stays pending if its worker died or another command had it."""

    def __init__(
        self,
        pending: dict[PlannedRun, list[Unit]],
        options: ExecutionOptions,
        progress: Progress,
        isolated: bool,
    ) -> None:
        self.pending, self.options, self.progress = pending, options, progress
        self.runs = {planned.record.identity.key: planned for planned in pending}
        self.attempted: dict[PlannedRun, list[Unit]] = {planned: [] for planned in pending}
        self.deaths: Counter[tuple[str, Unit]] = Counter()
        one_job = options.executor == "local" and (options.jobs or 1) == 1
        self.in_process = one_job and not isolated and not options.timeout

    def finish(self) -> None:
        while any(self.pending.values()):
            with closing(self._round()) as replies:
                for job, reply in replies:
                    self._handle(job, reply)
            self._wait_for_other_commands()

    def _round(self) -> Replies:
        jobs, options = self._jobs(), self.options
        if self.in_process:
            return ((job, attempt(job, options.store, self._watch(job))) for job in jobs)
        packer = JobPacker(lambda key: self.runs[key].examples, options.results, options.timeout)
        executor = import_module(f"{__package__}.executors.{options.executor}")
        return executor.run(jobs, packer, options, self._watch)

    def _jobs(self) -> Iterator[Job]:
        device, threads = self.options.device, unit_threads(self.options)
        for planned, units in self.pending.items():
            if units:
                self.progress.begin(planned.record, len(units))
            for unit in list(units):
                yield planned.job(*unit, device=device, threads=threads)

    def _watch(self, job: Job) -> OnStep:
        return partial(self.progress.step, job.identity.key, (job.seed, job.fold))

    def _handle(self, job: Job, reply: Reply) -> None:
        key, unit = job.identity.key, (job.seed, job.fold)
        if reply == "taken":
            return
        if isinstance(reply, WorkerFailure):
            self.deaths[key, unit] += 1
            if reply.retry and self.deaths[key, unit] < TRIES:
                self.progress.say(key, unit, f"will be tried again: {reply.error}")
                return
            reply = FailureRecord(
                seed=job.seed, fold=job.fold, error=reply.error, traceback=reply.log
            )
            self.options.store.save_failure(job.identity, reply)
        self.pending[self.runs[key]].remove(unit)
        self.attempted[self.runs[key]].append(unit)
        self.progress.finish(key, unit, reply)

    def _wait_for_other_commands(self) -> None:
        """A unit that another command stores is done. One that it fails or drops is pending."""
        for key, planned in self.runs.items():
            for unit in list(self.pending[planned]):
                waiting = partial(self.progress.say, key, unit, "is under way elsewhere")
                if self.options.store.wait_for(planned.record.identity, unit, waiting):
                    self.pending[planned].remove(unit)
                    self.progress.finish(key, unit, None)
