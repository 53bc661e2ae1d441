"""A network on all cores while another program takes one: `python benchmarks/busy_core.py`."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

RUN = "run --task bonn --model eeg_cnn --set epochs=1 --seeds 1 --folds 0,1"
RIVALS = {"OpenMP's default": {"GOMP_SPINCOUNT": "300000"}, "bench's": {}}
ROUNDS = 3


def seconds(environment: dict[str, str]) -> float:
    """Of the second fold, as the first also warms torch up."""
    inherited = {name: value for name, value in os.environ.items() if "OMP_" not in name}
    with TemporaryDirectory() as results:
        command = [sys.executable, "-m", "harness", *RUN.split(), "--results", results]
        subprocess.run(command, env=inherited | environment, capture_output=True, check=True)
        (unit,) = Path(results).rglob("seed0-fold1.unit.json")
        return float(json.loads(unit.read_bytes())["provenance"]["seconds"])


@contextmanager
def busy_core() -> Iterator[None]:
    with subprocess.Popen(
        [sys.executable, "-c", "while True: pass"], start_new_session=True
    ) as hog:
        try:
            yield
        finally:
            hog.kill()


if __name__ == "__main__":
    for state, load in {"idle": nullcontext(), "one core taken": busy_core()}.items():
        with load:
            rounds = [[seconds(each) for each in RIVALS.values()] for _ in range(ROUNDS)]
        theirs, ours = map(median, zip(*rounds, strict=True))
        print(
            f"{state}: {' / '.join(RIVALS)} = {theirs:.2f} s / {ours:.2f} s = {theirs / ours:.2f}×"
        )
