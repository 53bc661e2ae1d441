"""Units on this computer, in warm workers."""

import os
import sys
import time
from collections.abc import Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import closing
from dataclasses import replace
from itertools import cycle, islice
from threading import Event

from ...results.records import UnitRecord
from ..attempt import Reply, WorkerFailure
from ..capacity import cores, gpus, largest_child, spare_memory
from ..config import ExecutionOptions
from ..unit import Job
from . import Replies, Watch
from .packing import JobPacker
from .worker import POLL_SECONDS, Worker

GROW_EVERY = 0.5  # seconds for which every worker was busy
MEMORY_MARGIN = 2  # a worker is added only if there is room for so many like the largest
SMALLEST_WORKER = 250 * 10**6  # bytes, with scikit-learn imported
LONG_AUDIO = 600  # seconds: its features take longer than a worker's start


def run(jobs: Iterable[Job], packer: JobPacker, options: ExecutionOptions, watch: Watch) -> Replies:
    with closing((Pool if options.jobs else GrowingPool)(packer, options, watch)) as pool:
        for job in jobs:
            yield from pool.submit(job)
        yield from pool.finish()


class Pool:
    """A fixed number of workers."""

    def __init__(self, packer: JobPacker, options: ExecutionOptions, watch: Watch) -> None:
        self.packer, self.watch = packer, watch
        self.workers = [Worker(environment) for environment in _environments(options)]
        # A worker that is only warming up has no job.
        self.busy: dict[Worker, tuple[Future[Reply], Job | None]] = {}
        self.threads, self.closed = ThreadPoolExecutor(options.jobs or cores()), Event()

    @property
    def idle(self) -> list[Worker]:
        return [worker for worker in self.workers if worker not in self.busy]

    def submit(self, job: Job) -> Replies:
        """Start the job, and yield replies until there is room for another."""
        self._start(self.idle[0], job)
        yield from self._make_room()

    def finish(self) -> Replies:
        while any(job for _, job in self.busy.values()):
            yield from self._wait()

    def close(self) -> None:
        self.closed.set()
        self.threads.shutdown()
        for worker in self.workers:
            worker.stop()

    def _make_room(self) -> Replies:
        while not self.idle:
            yield from self._wait()

    def _start(self, worker: Worker, job: Job, *, warm_up: bool = False) -> None:
        def cancelled() -> bool:
            return self.closed.is_set() or worker not in self.workers

        packed, samples = self.packer.pack(job)
        packed = replace(packed, warm_up=warm_up)
        future = self.threads.submit(worker.attempt, packed, samples, self.watch(job), cancelled)
        self.busy[worker] = future, None if warm_up else job

    def _wait(self) -> Replies:
        done = wait(
            [future for future, _ in self.busy.values()], POLL_SECONDS, FIRST_COMPLETED
        ).done
        for worker, (future, job) in list(self.busy.items()):
            if future in done:
                del self.busy[worker]
                if job:
                    yield job, future.result()


class GrowingPool(Pool):
    """One worker at first, and more while classical units keep them all busy.

    A new worker gets no unit until it has warmed up, so a short run never waits for one.
    """

    def __init__(self, packer: JobPacker, options: ExecutionOptions, watch: Watch) -> None:
        super().__init__(packer, options, watch)
        self.most = cores() // (options.threads or 1)
        self.shared: Job | None = None  # the latest job, if others may run beside it
        self.done_on_cpu: set[str] = set()  # the keys of the runs with such a unit
        self.peak_memory = SMALLEST_WORKER
        self.busy_seconds = 0.0

    def submit(self, job: Job) -> Replies:
        # A frozen encoder is loaded once: by the first unit, which caches the features for all.
        is_encoded = job.workload == "encoder" and job.identity.key in self.done_on_cpu
        if job.workload == "classical" or is_encoded:
            self.shared, is_cold = job, not any(worker.is_warm for worker in self.workers)
            self._start(self.idle[0], job)
            if is_cold and _audio_seconds(job) > LONG_AUDIO:
                self._grow(job)
            yield from self._make_room()
            return
        self.shared = None
        yield from self.finish()
        if job.workload == "network":
            self._keep_one_worker()
        self._start(self.workers[0], job)
        yield from self.finish()

    def _wait(self) -> Replies:
        began, all_busy = time.monotonic(), not self.idle and self.workers[0].is_warm
        replies = list(super()._wait())
        for job, reply in replies:
            self._note(job, reply)
        if self.shared and all_busy:
            self.busy_seconds += time.monotonic() - began
            if self.busy_seconds > GROW_EVERY:
                self.busy_seconds = 0
                self._grow(self.shared)
        yield from replies

    def _note(self, job: Job, reply: Reply) -> None:
        if isinstance(reply, UnitRecord):
            self.peak_memory = max(self.peak_memory, reply.provenance.peak_memory)
            if reply.provenance.device == "cpu":
                self.done_on_cpu.add(job.identity.key)
        elif isinstance(reply, WorkerFailure):  # memory may have run out
            self.most = 1

    def _grow(self, job: Job) -> None:
        if len(self.workers) >= self.most:
            return
        # Workers that are still warming up have yet to take their memory.
        growing = 1 + sum(not worker.is_warm for worker in self.workers)
        if spare_memory() > growing * MEMORY_MARGIN * max(self.peak_memory, largest_child()):
            self.workers.append(Worker(self.workers[0].environment))
            self._start(self.workers[-1], job, warm_up=True)

    def _keep_one_worker(self) -> None:
        others, self.workers = self.workers[1:], self.workers[:1]
        wait(future for future, _ in self.busy.values())  # they are warming up, and now cancelled
        self.busy.clear()
        for worker in others:
            worker.stop()


def _audio_seconds(job: Job) -> float:
    return sum(audio.duration for audio in job.train.audio) if "audio" in job.train else 0


def _environments(options: ExecutionOptions) -> list[dict[str, str]]:
    """Each worker's environment. Unless a device is named, GPUs are assigned round-robin."""
    jobs, common = options.jobs or 1, {"PYTHONPATH": os.pathsep.join(sys.path)}
    dealt = gpus() if jobs > 1 and options.device in ("auto", "cuda") else []
    own = [{"CUDA_VISIBLE_DEVICES": gpu} for gpu in dealt] or [{}]
    return [common | each for each in islice(cycle(own), jobs)]
