"""Units on a Dask cluster, one to each thread of its workers."""

import sys
from collections.abc import Iterable
from concurrent.futures import CancelledError
from itertools import islice
from threading import Event, Timer, get_ident
from uuid import uuid4

import dask
from distributed import Client, Future, KilledWorker, get_worker

from ...errors import BenchError
from ..attempt import Reply, WorkerFailure
from ..config import ExecutionOptions
from ..unit import Job
from . import Replies, Watch
from .packing import JobPacker, PackedJob
from .worker import Worker

CONNECT_SECONDS = 10
RECOUNT_SECONDS = 5  # how soon a worker that joins is given work
WARM_SECONDS = 10
SCHEDULER_LOST = "The Dask scheduler is gone. Repeat the command to go on from here."

# On a Dask worker, by command and thread: the warm process, and the timer that will retire it.
_idle: dict[tuple[str, int], tuple[Worker, Timer]] = {}


def run(jobs: Iterable[Job], packer: JobPacker, options: ExecutionOptions, watch: Watch) -> Replies:
    waiting, command = iter(jobs), uuid4().hex
    running: dict[Future[Reply], Job] = {}
    finished = Event()
    quiet = dask.config.set({"distributed.admin.large-graph-warning-threshold": "1 TB"})
    with quiet, _connect(options.address) as client:  # closing it cancels what is under way
        if not client.nthreads():
            print(f"Waiting for a worker to join {options.address}.", file=sys.stderr)
        while True:
            room = options.jobs or _threads(client)
            for job in islice(waiting, max(0, room - len(running))):
                future = client.submit(_attempt, *packer.pack(job), command, pure=False)
                future.add_done_callback(lambda _: finished.set())
                running[future] = job
            if not running:
                return
            finished.wait(RECOUNT_SECONDS)
            finished.clear()
            for future in [future for future in running if future.done()]:
                yield running.pop(future), _reply(future)


def _connect(address: str | None) -> Client:
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise BenchError(f"No Dask scheduler answers at {address}: {error}") from error


def _threads(client: Client) -> int:
    try:
        return max(1, sum(client.nthreads().values()))
    except (OSError, RuntimeError) as error:
        raise BenchError(SCHEDULER_LOST) from error


def _reply(future: Future[Reply]) -> Reply:
    try:
        return future.result()
    except KilledWorker as error:
        return WorkerFailure("Its Dask workers died.", str(error))
    except CancelledError as error:
        raise BenchError(SCHEDULER_LOST) from error


def _attempt(packed: PackedJob, samples: bytes, command: str) -> Reply:
    """Runs on a Dask worker, whose own process may hold old code and other people's tasks."""
    slot, host = (command, get_ident()), get_worker()
    task = host.state.tasks[host.get_current_task()]
    worker, timer = _idle.pop(slot, None) or (Worker(), None)
    if timer:
        timer.cancel()
    try:
        return worker.attempt(packed, samples, cancelled=lambda: task.state == "cancelled")
    finally:
        timer = Timer(WARM_SECONDS, _retire, [slot])
        timer.daemon = True
        _idle[slot] = worker, timer
        timer.start()


def _retire(slot: tuple[str, int]) -> None:
    if idle := _idle.pop(slot, None):
        idle[0].stop()
