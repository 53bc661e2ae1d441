"""What the harness costs around a model: `python benchmarks/orchestration.py forest|repeat`.

Whole commands are timed by the wall clock, on one thread each. Bonn's five archives must be in
$BENCH_DATA_DIR/bonn.
"""

import json
import os
import subprocess
import sys
import time
from argparse import ArgumentParser
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import bare_forest
import numpy as np
from common import report, side_by_side

from harness import Signal
from harness.registry import built_in
from harness_plugins.models.eeg.eeg_classical.wavelets import wavelet_statistics

FOREST = ("--task", "bonn", "--model", "dwt_random_forest", "--seeds", "5")
GRID = ("--task", "bonn*", "--model", "majority,spectral_svm", "--seeds", "10")


def python(*words: str, **environment: str) -> str:
    variables = os.environ | {"OMP_NUM_THREADS": "1"} | environment
    command = [sys.executable, *words]
    return subprocess.run(command, env=variables, capture_output=True, text=True, check=True).stdout


def bench_run(folder: str, *words: str) -> str:
    """With its cache and its results in `folder`."""
    results = ("--results", f"{folder}/results")
    return python("-m", "harness", "run", *words, *results, BENCH_CACHE_DIR=f"{folder}/cache")


def from_cold(*words: str) -> None:
    with TemporaryDirectory() as folder:
        bench_run(folder, *words)


def forest(rounds: int) -> None:
    _check_same_features()
    bonn = str(Path(os.environ["BENCH_DATA_DIR"], "bonn"))
    rivals = {
        "bare script": partial(python, bare_forest.__file__, bonn, "5"),
        "--jobs 1": partial(from_cold, *FOREST, "--jobs", "1"),
        "--jobs 2": partial(from_cold, *FOREST, "--jobs", "2"),
    }
    bare, one, two = side_by_side(rivals, rounds, time.perf_counter).values()
    report("a bare scikit-learn script", bare, one, 1 / 1.15)
    report("--jobs 1", one, two, 1.6)


def repeat(rounds: int) -> None:
    with TemporaryDirectory() as folder:
        bench_run(folder, *GRID, "--jobs", "2")
        runs = json.loads(bench_run(folder, *GRID, "--json"))["runs"]
        if sum(run["units_cached"] for run in runs) != 1000:
            sys.exit("The grid is not 1,000 finished units.")
        rivals = {
            "import torch": partial(python, "-c", "import torch"),
            "the finished grid": partial(bench_run, folder, *GRID),
        }
        torch, grid = side_by_side(rivals, rounds, time.perf_counter).values()
    report("import torch", torch, grid, 1)


def _check_same_features() -> None:
    signal = Signal(np.random.default_rng(0).normal(size=4097), 173.61)
    params = built_in().models["dwt_random_forest"].resolve("bonn", "paper")
    settings = params.model_dump()["features"]
    del settings["kind"]
    ours = wavelet_statistics(signal, **settings)
    np.testing.assert_allclose(bare_forest.features(signal.values.copy())[0], ours)


if __name__ == "__main__":
    benchmarks = {"forest": forest, "repeat": repeat}
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("benchmark", choices=benchmarks)
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    print(f"load before: {os.getloadavg()[0]:.1f}")
    benchmarks[args.benchmark](args.rounds)
    print(f"load after: {os.getloadavg()[0]:.1f}")
