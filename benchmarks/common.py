"""Timing rivals side by side, and printing how they compare."""

import os
import statistics
import time
from argparse import ArgumentParser
from collections.abc import Callable, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch


def cpu_time() -> float:
    """Of this process and the commands that it has run."""
    return sum(os.times()[:4])


def arguments(description: str | None, size: str) -> ArgumentParser:
    """The options of a benchmark against a peer. `size` says what `--size` counts."""
    parser = ArgumentParser(description=description)
    parser.add_argument("--size", type=int, help=f"this many {size}, and not all")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--threads", type=int, default=os.cpu_count(), help="for every rival")
    parser.add_argument(
        "--cpu-time",
        dest="clock",
        action="store_const",
        const=cpu_time,
        default=time.perf_counter,
        help="in place of the wall clock: for a busy machine, with --threads 1",
    )
    return parser


def corpus_folder(name: str) -> Path:
    return Path(os.environ["BENCH_DATA_DIR"], name)


def emodb_clips(count: int | None) -> list[Path]:
    """All, or `count` of them spread over the speakers."""
    clips = sorted(corpus_folder("emodb").rglob("*.wav"))
    return clips[:: len(clips) // count][:count] if count else clips


def from_cold(work: Callable[[], object]) -> object:
    with TemporaryDirectory() as cache, patch.dict(os.environ, BENCH_CACHE_DIR=cache):
        return work()


def side_by_side(
    rivals: Mapping[str, Callable[[], object]],
    rounds: int = 3,
    clock: Callable[[], float] = time.process_time,
) -> dict[str, float]:
    """Each rival's median seconds. They take turns, so that a busy spell slows them all."""
    seconds: dict[str, list[float]] = {name: [] for name in rivals}
    for _ in range(rounds):
        for name, work in rivals.items():
            start = clock()
            work()
            seconds[name].append(clock() - start)
    for name, times in seconds.items():
        print(f"  {name}: {', '.join(f'{taken:.2f}' for taken in times)} s")
    return {name: statistics.median(times) for name, times in seconds.items()}


def report(against: str, theirs: float, ours: float, target: float) -> None:
    """`target` is the least speed-up that will do. Below 1, it allows being that much slower."""
    verdict = "met" if theirs / ours >= target else "NOT met"
    print(
        f"against {against}: {theirs:.2f} s / {ours:.2f} s = {theirs / ours:.2f}×"
        f" (target {target:.3g}×, {verdict})"
    )
