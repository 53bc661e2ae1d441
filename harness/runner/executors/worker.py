"""A process that computes one unit after another, for any executor.

It can crash, be killed or overrun without harm to any other unit, and no other unit shares its
random generators. `serve.py` is what runs in it.

This is not a loky pool, which would break three promises: one death fails every unit in the pool,
a busy worker outlives a killed command, and a Dask worker, being a daemon, cannot start one.
"""

import os
import pickle
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from math import inf
from queue import Empty, SimpleQueue
from threading import Thread
from typing import IO, Any

from ...settings import brief_spinning
from ..attempt import OnStep, Reply, WorkerFailure
from .packing import PackedJob

POLL_SECONDS = 0.1
THREAD_VARIABLES = ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS")


class Worker:
    """It starts when first needed, stays warm, and starts again if it has died."""

    def __init__(
        self, environment: Mapping[str, str] | None = None, ignored_signals: Sequence[int] = ()
    ) -> None:
        self.environment = environment or {}
        self.ignored_signals = ignored_signals
        self.process: subprocess.Popen[bytes] | None = None
        self.samples: bytes | None = None  # those that the process holds
        self.is_warm = False  # it has imported a model

    def attempt(
        self,
        packed: PackedJob,
        samples: bytes,
        on_step: OnStep = lambda done, at_most: None,
        cancelled: Callable[[], bool] = lambda: False,
    ) -> Reply:
        if self.process and self.process.poll() is not None:
            self.stop()
        process = self.process or self._start(packed.threads)
        self.outbox.put((packed, None if samples == self.samples else samples))
        self.samples = samples
        deadline = inf
        while not cancelled():
            match self._next_message(process):
                case ("started",):
                    self.is_warm = True
                    deadline = time.monotonic() + (packed.timeout or inf)
                case "step", done, at_most:
                    on_step(done, at_most)
                case "reply", reply, is_reusable:
                    if not is_reusable:
                        self.stop()
                    return reply
                case "error", error:
                    raise error
                case ("died",):
                    self.stop()
                    return WorkerFailure(f"Its process {_describe_exit(process.returncode)}.")
            if time.monotonic() > deadline:
                self.stop()
                return WorkerFailure(
                    f"It exceeded the timeout of {packed.timeout:g} s.", retry=False
                )
        self.stop()
        return WorkerFailure("It was cancelled.")

    def stop(self) -> None:
        if process := self.process:
            self.process, self.is_warm = None, False
            kill_with_descendants(process.pid)
            process.wait()
            self.outbox.put(None)

    def _start(self, threads: int) -> subprocess.Popen[bytes]:
        threading = dict.fromkeys(THREAD_VARIABLES, str(threads)) | brief_spinning()
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.serve", *map(str, self.ignored_signals)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, **threading, **self.environment},
            start_new_session=True,  # Ctrl-C is for the command, which then stops its workers
        )
        self.samples = None
        self.inbox: SimpleQueue[Any] = SimpleQueue()
        self.outbox: SimpleQueue[Any] = SimpleQueue()
        Thread(target=_write, args=(self.process.stdin, self.outbox), daemon=True).start()
        Thread(target=_read, args=(self.process.stdout, self.inbox), daemon=True).start()
        return self.process

    def _next_message(self, process: subprocess.Popen[bytes]) -> tuple[Any, ...] | None:
        try:
            return self.inbox.get(timeout=POLL_SECONDS)
        except Empty:
            return None if process.poll() is None else ("died",)


def kill_with_descendants(worker: int) -> None:
    with suppress(OSError):  # it may be gone
        if sys.platform == "win32":
            os.kill(worker, signal.SIGTERM)
        else:
            os.killpg(worker, signal.SIGKILL)


def _write(pipe: IO[bytes], outbox: SimpleQueue[Any]) -> None:
    with suppress(OSError), pipe:
        for message in iter(outbox.get, None):
            pickle.dump(message, pipe)
            pipe.flush()


def _read(pipe: IO[bytes], inbox: SimpleQueue[Any]) -> None:
    with suppress(EOFError, pickle.UnpicklingError), pipe:
        while True:
            inbox.put(pickle.load(pipe))


def _describe_exit(status: int) -> str:
    if status >= 0:
        return f"exited with status {status}"
    hint = ", as happens when memory runs out" if -status == signal.SIGKILL else ""
    return f"was ended by signal {-status} ({signal.strsignal(-status)}){hint}"
