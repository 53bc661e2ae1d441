"""Recording where a unit ran and what it cost."""

import platform
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from functools import cache
from importlib.metadata import version
from pathlib import Path
from threading import Event, Thread
from typing import Self

import psutil

from ..atomic import write_atomically
from ..identity import source_file
from ..models.devices import uses_cuda
from ..registry import DISTRIBUTION
from ..results.records import Identity, Provenance

SAMPLE_SECONDS = 0.05
CLOCK = ".seconds"  # in a scratch folder


class Meter:
    """Measures the time and peak memory of a `with` block.

    Memory is sampled, since the system's own peak covers a worker's earlier units too.
    """

    def __enter__(self) -> Self:
        self.started, self.clock = datetime.now(UTC), time.perf_counter()
        self.peak_memory = 0
        if uses_cuda():
            cuda = sys.modules["torch"].cuda
            for gpu in range(cuda.device_count()):
                cuda.reset_peak_memory_stats(gpu)
        self.finished = Event()
        self.sampler = Thread(target=self._sample, daemon=True)
        self.sampler.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.seconds = time.perf_counter() - self.clock
        self.finished.set()
        self.sampler.join()

    def _sample(self) -> None:
        process = psutil.Process()
        while True:
            self.peak_memory = max(self.peak_memory, process.memory_info().rss)
            if self.finished.wait(SAMPLE_SECONDS):
                return

    def provenance(self, identity: Identity, device: str, threads: int) -> Provenance:
        cuda = sys.modules["torch"].cuda if device.startswith("cuda") else None
        return Provenance(
            bench=version(DISTRIBUTION),
            commit=_commit(identity.implementation.partition(":")[0]),
            python=platform.python_version(),
            system=f"{platform.system()} {platform.machine()}",
            processor=_processor(),
            device=cuda.get_device_name(device) if cuda else device,
            threads=threads,
            products=_products(identity, device),
            started=self.started.isoformat(timespec="seconds"),
            seconds=round(self.seconds, 3),
            peak_memory=self.peak_memory,
            peak_gpu_memory=cuda.max_memory_allocated(device) if cuda else None,
        )


@contextmanager
def earlier_seconds(scratch: Path) -> Iterator[float]:
    """The time that earlier attempts took to make what this one finds in `scratch`.

    A killed process cannot record its time. So each attempt starts by writing the seconds so far,
    and the next one adds the time from that write to the last file saved.
    """
    clock, seconds = scratch / CLOCK, 0.0
    with suppress(OSError, ValueError):  # there is no clock, or nothing was saved
        until_saved = max(_saved_at(scratch)) - clock.stat().st_mtime
        seconds = float(clock.read_bytes()) + max(until_saved, 0)
    write_atomically(clock, str(seconds), durable=False)
    try:
        yield seconds
    finally:
        if not _saved_at(scratch):
            clock.unlink(missing_ok=True)


def _saved_at(scratch: Path) -> list[float]:
    return [path.lstat().st_mtime for path in scratch.glob("*") if path.name != CLOCK]


def _products(identity: Identity, device: str) -> str:
    module = sys.modules.get("harness.models.products") if "torch" in identity.libraries else None
    return module.product_library(device) if module else "default"


@cache
def _commit(module: str) -> str | None:
    if not (path := source_file(module)):
        return None

    def git(*arguments: str) -> str:
        command = ["git", "--no-optional-locks", "-C", str(path.parent), *arguments]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()

    try:
        git("ls-files", "--error-unmatch", path.name)  # not merely installed inside some checkout
        changed = git("status", "--porcelain", "--untracked-files=no", "--", ":/*.py")
        return git("rev-parse", "HEAD") + ("+" if changed else "")
    except (OSError, subprocess.CalledProcessError):
        return None


@cache
def _processor() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    lines = cpuinfo.read_text().splitlines() if cpuinfo.exists() else []
    names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return next(names, platform.processor())
