"""What runs in a worker. Jobs come on standard input, and it lives until that closes."""

import os
import pickle
import signal
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache, partial
from queue import SimpleQueue
from threading import Thread
from typing import IO, Any

from ...errors import BenchError
from ...identity import code_of
from ...results.store import Store
from ...specs.base import load
from ...specs.checkpoint import Checkpoint, is_on_hub, reach_hub
from ..attempt import Reply, WorkerFailure, attempt, spoils_process
from ..parameters import checkpoints
from ..unit import Job
from ..warm_up import warm_up
from .packing import PackedJob
from .worker import THREAD_VARIABLES, kill_with_descendants


def serve() -> None:
    for number in sys.argv[1:]:
        signal.signal(int(number), signal.SIG_IGN)
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)  # the model's code must not reach the pipes
    os.dup2(2, 1)
    jobs: SimpleQueue[tuple[PackedJob, bytes | None]] = SimpleQueue()
    Thread(target=_listen, args=(requests, jobs), daemon=True).start()

    def send(kind: str, *content: Any) -> None:
        with suppress(BrokenPipeError):  # `_listen` is about to end this process
            replies.write(pickle.dumps((kind, *content)))
            replies.flush()

    samples = b""
    while True:
        packed, new_samples = jobs.get()
        samples = new_samples or samples
        try:
            reply = _run_job(packed, samples, send)
            send("reply", reply, not spoils_process(reply))
        except (BenchError, OSError) as error:  # the store failed, as it would for any unit
            send("error", error)


def _listen(requests: IO[bytes], jobs: SimpleQueue[Any]) -> None:
    """Queue incoming jobs. The pipe closes however the parent ends, and the worker then exits."""
    try:
        with suppress(EOFError, pickle.UnpicklingError):
            while True:
                jobs.put(pickle.load(requests))
    finally:
        kill_with_descendants(os.getpid())


def _run_job(packed: PackedJob, samples: bytes, send: Callable[..., None]) -> Reply:
    sys.path += [entry for entry in packed.import_path if entry not in sys.path]
    os.environ.update(dict.fromkeys(THREAD_VARIABLES, str(packed.threads)))  # for later imports
    with suppress(OSError):  # a cluster's node may lack it
        os.chdir(packed.working_folder)
    try:
        job, store = packed.unpack(samples), Store(packed.results)
        _check_environment(job, store)
        load(job.implementation)  # importing a library is not part of a unit's time
        _check_hub(tuple(checkpoints(job.params)))
    except (Exception, SystemExit) as error:
        return WorkerFailure(
            f"{type(error).__name__}: {error}", traceback.format_exc(), retry=False
        )
    send("started")
    if packed.warm_up:
        warm_up(job)
        return "taken"
    return attempt(job, store, partial(send, "step"))


@lru_cache(maxsize=1)
def _check_hub(needed: tuple[Checkpoint, ...]) -> None:
    """A node may lack the network that the command had."""
    for checkpoint in needed:
        if is_on_hub(checkpoint) and reach_hub(checkpoint):
            return


def _check_environment(job: Job, store: Store) -> None:
    """A result that other code computed must not be stored under the key."""
    identity, code = job.identity, code_of(job.modules)
    here, there = code.libraries, identity.libraries
    differences = [
        *["the source of the model or of bench"] * (code.digest != identity.code),
        *(
            f"{name} ({here.get(name, 'absent')}, not {there.get(name, 'absent')})"
            for name in sorted(here | there)
            if here.get(name) != there.get(name)
        ),
    ]
    if differences:
        raise BenchError(f"The worker differs from the command in {', '.join(differences)}.")
    if not store.folder(identity).is_dir():
        raise BenchError(f"The worker cannot see {store.root}. Put it on a shared file system.")


if __name__ == "__main__":
    serve()
