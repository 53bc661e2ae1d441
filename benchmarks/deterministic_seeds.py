"""A deterministic model at 5 seeds against 1: `python benchmarks/deterministic_seeds.py`.

Whole commands are timed by the wall clock, with the features cached and no stored results.
"""

import os
import subprocess
import sys
import time
from argparse import ArgumentParser
from functools import partial
from tempfile import TemporaryDirectory

from common import report, side_by_side


def bench_run(task: str, model: str, cache: str, seeds: int) -> None:
    with TemporaryDirectory() as results:
        words = "--task", task, "--model", model, "--seeds", str(seeds), "--results", results
        environment = os.environ | {"BENCH_CACHE_DIR": cache}
        command = [sys.executable, "-m", "harness", "run", *words]
        subprocess.run(command, env=environment, capture_output=True, check=True)


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--task", default="emodb")
    parser.add_argument("--model", default="compare_svm")
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    print(f"load before: {os.getloadavg()[0]:.1f}")
    with TemporaryDirectory() as cache:
        run = partial(bench_run, args.task, args.model, cache)
        run(seeds=1)  # to cache the features
        rivals = {"1 seed": partial(run, seeds=1), "5 seeds": partial(run, seeds=5)}
        one, five = side_by_side(rivals, args.rounds, time.perf_counter).values()
    report("itself at 1 seed", one, five, 1)
