"""A unit of each network, here and in another checkout.

    python benchmarks/network_units.py ../other/.venv/bin/python eeg_cnn eeg_multimodal

Both sides train the cpu profile for the same number of epochs, so that rounding cannot make one
stop earlier. They use `--split validation`, and touch no test sample.
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from common import report

RUN = "run --profile cpu --split validation --seeds 1 --folds 0,1 --jobs 1"
TARGET = 2


def seconds(python: Path, task: str, model: str, epochs: int) -> float:
    """Of the second fold, as the first also warms torch up and computes the cached features."""
    options = f"{RUN} --task {task} --model {model} --set epochs={epochs} --set patience=null"
    with TemporaryDirectory() as results:
        command = [python, "-m", "harness", *options.split(), "--results", results]
        # In an empty folder, or both Pythons would import the `harness` of this one.
        run = subprocess.run(command, cwd=results, capture_output=True, text=True, check=False)
        if run.returncode:
            sys.exit(run.stderr)
        (unit,) = Path(results).rglob("seed0-fold1.unit.json")
        return float(json.loads(unit.read_bytes())["provenance"]["seconds"])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("python", type=Path, help="the other checkout's interpreter")
    parser.add_argument("models", nargs="+")
    parser.add_argument("--task", default="bonn")
    parser.add_argument("--epochs", type=int, default=4)
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()

    sides = args.python.absolute(), Path(sys.executable)
    for model in args.models:
        rounds = [
            [seconds(python, args.task, model, args.epochs) for python in sides]
            for _ in range(args.rounds)
        ]
        theirs, ours = map(median, zip(*rounds, strict=True))
        report(f"the other checkout's {model}", theirs, ours, TARGET)
