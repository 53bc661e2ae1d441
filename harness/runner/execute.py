"""Computing the units of planned runs that the store lacks."""

import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from importlib import import_module

from ..escaping import visible
from ..results.records import FailureRecord
from ..results.run import Run, Unit
from ..results.store import Store
from .attempt import OnStep, Reply, WorkerFailure, attempt, spoils_process
from .config import ExecutionOptions
from .costs import Costs
from .executors import Replies
from .executors.packing import JobPacker
from .planned import PlannedRun
from .progress import Progress, title_of
from .reasons import why_again
from .resources import unit_device, unit_threads
from .seeds import copy_units, seeds_differ, units_to_fit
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


def costs_of(runs: Sequence[PlannedRun], options: ExecutionOptions) -> Costs:
    counts = {planned: len(missing_units(planned, options.store)) for planned in runs}
    return Costs({planned: count for planned, count in counts.items() if count}, options)


def execute(
    runs: Sequence[PlannedRun], options: ExecutionOptions, *, isolated: bool = False
) -> list[ExecutedRun]:
    """If `isolated`, even a single job runs in a new process, which imports the code afresh."""
    # Transcribing is work, and only its result tells which units are stored.
    if transcribing := any(planned.to_transcribe for planned in runs):
        _announce_and_download(runs, options)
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
    if not transcribing:
        _announce_and_download(runs, options)
    with Progress() as progress:
        for reason in reasons:
            progress.write(visible(reason))
        scheduler = _Scheduler(options, progress, isolated)
        for each, units in zip(before, missing, strict=True):
            scheduler.add(each.planned, each.run, units)
        scheduler.finish()
    return [ExecutedRun(r, store.load(r.record), sorted(scheduler.attempted[r])) for r in runs]


def _announce_and_download(runs: Sequence[PlannedRun], options: ExecutionOptions) -> None:
    costs = costs_of(runs, options)
    for line in costs.lines():
        print(visible(line), file=sys.stderr)
    for download in costs.downloads:
        download.fetch()


class _Scheduler:
    """Works in rounds. A unit stays pending if its worker died or another command had it."""

    def __init__(self, options: ExecutionOptions, progress: Progress, isolated: bool) -> None:
        self.options, self.progress = options, progress
        self.runs: dict[str, PlannedRun] = {}
        self.pending: dict[PlannedRun, list[Unit]] = {}
        self.to_copy: dict[PlannedRun, list[Unit]] = {}  # once none of the run's are pending
        self.attempted: dict[PlannedRun, list[Unit]] = {}
        self.deaths: Counter[tuple[str, Unit]] = Counter()
        one_job = options.executor == "local" and (options.jobs or 1) == 1
        self.in_process = one_job and not isolated and not options.timeout

    def add(self, planned: PlannedRun, stored: Run, missing: Sequence[Unit]) -> None:
        self.runs[planned.record.identity.key], self.attempted[planned] = planned, []
        self.pending[planned] = fits = units_to_fit(stored, missing)
        self.to_copy[planned] = sorted({*missing} - {*fits})
        self._copy_if_fitted(planned)

    def finish(self) -> None:
        while any(self.pending.values()):
            with closing(self._round()) as replies:
                for job, reply in replies:
                    self._handle(job, reply)
            self._wait_for_other_commands()

    def _round(self) -> Replies:
        jobs, options = self._jobs(), self.options
        if self.in_process:
            return self._in_this_process(jobs)
        if self.deaths and options.executor == "local" and not options.jobs:
            options = options.replace(jobs=1)  # the unit may need all the memory
        packer = JobPacker(lambda key: self.runs[key].examples, options.results, options.timeout)
        executor = import_module(f"{__package__}.executors.{options.executor}")
        return executor.run(jobs, packer, options, self._watch)

    def _in_this_process(self, jobs: Iterator[Job]) -> Replies:
        for job in jobs:
            yield job, (reply := attempt(job, self.options.store, self._watch(job)))
            if spoils_process(reply):
                self.in_process = False
                return

    def _jobs(self) -> Iterator[Job]:
        device, torch_threads = unit_device(self.options), unit_threads(self.options)
        for planned, units in self.pending.items():
            if units:
                self.progress.begin(planned.record, len(units), len(self.to_copy[planned]))
            threads = unit_threads(self.options, planned.workload)
            for unit in list(units):
                job = planned.job(*unit, device=device, threads=threads)
                yield (
                    replace(job, torch_threads=torch_threads) if job.workload == "encoder" else job
                )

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
        self._copy_if_fitted(self.runs[key])

    def _copy_if_fitted(self, planned: PlannedRun) -> None:
        """What cannot be copied, after a failed fit or a failed check, becomes pending."""
        if self.pending[planned] or not (wanted := self.to_copy[planned]):
            return
        run = self.options.store.load(planned.record)
        copied = copy_units(run, wanted, self.options.store)
        self.attempted[planned] += copied
        self.pending[planned], self.to_copy[planned] = sorted({*wanted} - {*copied}), []
        if seeds_differ(run):
            self.progress.write(
                f"{title_of(run.record)}: it is declared deterministic, but two seeds predicted "
                "differently, so every seed is fitted"
            )

    def _wait_for_other_commands(self) -> None:
        """A unit that another command stores is done. One that it fails or drops is pending."""
        for key, planned in self.runs.items():
            for unit in list(self.pending[planned]):
                waiting = partial(self.progress.say, key, unit, "is under way elsewhere")
                if self.options.store.wait_for(planned.record.identity, unit, waiting):
                    self.pending[planned].remove(unit)
                    self.progress.finish(key, unit, None)
            self._copy_if_fitted(planned)
