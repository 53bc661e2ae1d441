"""Units as the tasks of Slurm job arrays, through submitit."""

import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from hashlib import sha256
from itertools import islice
from pathlib import Path
from typing import Any

import submitit
from submitit.core.utils import FailedJobError, UncompletedJobError

from ...errors import BenchError, plural
from ..attempt import Reply, WorkerFailure
from ..config import ExecutionOptions
from ..resources import slurm_folder, unit_threads
from ..unit import Job
from . import Replies, Watch
from .packing import JobPacker, PackedJob
from .worker import Worker

ARRAY_SIZE = 1000  # Slurm's default MaxArraySize is 1001
AT_ONCE = 256
TIME_LIMIT = 240  # minutes
EXTENSIONS = 3  # how often a job that reaches its time limit is queued again
LONGEST_POLL = 30  # seconds
LOG_TAIL = 5000  # characters


class SlurmTask(submitit.helpers.Checkpointable):
    """Pre-empted or out of time, it is queued again, and goes on from its scratch folder."""

    def __call__(self, packed: PackedJob, samples: Path) -> Reply | BenchError | OSError:
        # Slurm warns every process of the job, and it is for submitit to act on that.
        worker = Worker(ignored_signals=(signal.SIGTERM, signal.SIGUSR2))
        try:
            return worker.attempt(packed, samples.read_bytes())
        except (BenchError, OSError) as error:
            return error
        finally:
            worker.stop()


def run(jobs: Iterable[Job], packer: JobPacker, options: ExecutionOptions, watch: Watch) -> Replies:
    waiting = iter(jobs)
    while array := list(islice(waiting, ARRAY_SIZE)):
        slurm_folder().mkdir(parents=True, exist_ok=True)
        folder = Path(tempfile.mkdtemp(prefix="bench-", dir=slurm_folder()))  # names the jobs too
        try:
            queued = _submit([packer.pack(each) for each in array], folder, options)
            print(f"Queued {plural(len(queued), 'Slurm job')} as {folder.name}.", file=sys.stderr)
            yield from _collect(dict(zip(queued, array, strict=True)), folder.name)
        finally:
            subprocess.run(["scancel", "--signal=KILL", f"--name={folder.name}"], check=False)
            shutil.rmtree(folder, ignore_errors=True)


def _submit(
    array: list[tuple[PackedJob, bytes]], folder: Path, options: ExecutionOptions
) -> list[submitit.Job[Any]]:
    files = {samples: folder / sha256(samples).hexdigest() for samples in {s for _, s in array}}
    for samples, file in files.items():
        file.write_bytes(samples)
    minutes = options.time_limit or TIME_LIMIT
    executor = submitit.SlurmExecutor(folder, max_num_timeout=EXTENSIONS)
    executor.update_parameters(
        job_name=folder.name,
        partition=options.partition,
        gres=f"gpu:{options.gpus}" if options.gpus else None,
        cpus_per_task=unit_threads(options),
        time=minutes,
        signal_delay_s=min(90, 10 * minutes),
        array_parallelism=options.jobs or AT_ONCE,
        stderr_to_stdout=True,
        additional_parameters={"requeue": True},
    )
    try:
        with executor.batch():
            return [
                executor.submit(SlurmTask(), packed, files[samples]) for packed, samples in array
            ]
    except FailedJobError as error:
        raise BenchError(f"Slurm refused the jobs: {error}") from error


def _collect(jobs: dict[submitit.Job[Any], Job], name: str) -> Iterator[tuple[Job, Reply]]:
    started = time.monotonic()
    while jobs:
        time.sleep(min(LONGEST_POLL, 1 + (time.monotonic() - started) / 20))
        # submitit would ask `sacct`, and so wait for ever on a cluster that keeps no accounts.
        command = ["squeue", "--all", "--array", "--noheader", "--format=%i", f"--name={name}"]
        queue = subprocess.run(command, capture_output=True, text=True, check=False)
        if queue.returncode == 0:  # else the controller is busy or restarting
            queued = set(queue.stdout.split())
            for job in [job for job in jobs if job.job_id not in queued]:
                yield jobs.pop(job), _reply(job)


def _reply(job: submitit.Job[Any]) -> Reply:
    log = (job.stdout() or "")[-LOG_TAIL:]
    if not job.paths.result_pickle.exists():
        return WorkerFailure(f"Slurm job {job.job_id} ended without a result.", log)
    try:
        reply = job.result()
    except (FailedJobError, UncompletedJobError) as error:
        cause = "kept reaching its time limit" if "timed-out" in str(error) else "failed"
        return WorkerFailure(f"Slurm job {job.job_id} {cause}.", log, retry=False)
    if isinstance(reply, Exception):
        raise reply
    return reply
