"""Units on this computer, in warm workers."""

import os
import subprocess
import sys
from collections.abc import Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from itertools import cycle, islice
from threading import Event

from ..attempt import Reply
from ..config import ExecutionOptions
from ..unit import Job
from . import Replies, Watch
from .packing import JobPacker
from .worker import Worker


def run(jobs: Iterable[Job], packer: JobPacker, options: ExecutionOptions, watch: Watch) -> Replies:
    workers = [Worker(environment) for environment in _environments(options)]
    waiting, idle = iter(jobs), list(workers)
    running: dict[Future[Reply], tuple[Job, Worker]] = {}
    threads, stopping = ThreadPoolExecutor(len(workers)), Event()
    try:
        while True:
            for job in islice(waiting, len(idle)):
                worker, on_step = idle.pop(), watch(job)
                packed, samples = packer.pack(job)
                future = threads.submit(worker.attempt, packed, samples, on_step, stopping.is_set)
                running[future] = job, worker
            if not running:
                return
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                job, worker = running.pop(future)
                idle.append(worker)
                yield job, future.result()
    finally:
        stopping.set()
        threads.shutdown()
        for worker in workers:
            worker.stop()


def _environments(options: ExecutionOptions) -> list[dict[str, str]]:
    """Each worker's environment. Unless a device is named, GPUs are assigned round-robin."""
    jobs, common = options.jobs or 1, {"PYTHONPATH": os.pathsep.join(sys.path)}
    gpus = _gpus() if jobs > 1 and options.device in ("auto", "cuda") else []
    own = [{"CUDA_VISIBLE_DEVICES": gpu} for gpu in gpus] or [{}]
    return [common | each for each in islice(cycle(own), jobs)]


def _gpus() -> list[str]:
    """Found without torch, whose import would hold up classical models for seconds."""
    if (visible := os.environ.get("CUDA_VISIBLE_DEVICES")) is not None:
        return visible.replace(",", " ").split()
    command = ["nvidia-smi", "--query-gpu=uuid", "--format=csv,noheader"]
    try:
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    except (OSError, subprocess.CalledProcessError):
        return []
