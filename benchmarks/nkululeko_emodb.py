"""`egemaps_svm` on emodb against nkululeko: `python benchmarks/nkululeko_emodb.py PYTHON`.

PYTHON is that of an environment with nkululeko 1.14.1. Whole commands are timed by the wall clock,
each with an empty cache and its own default use of the cores. EmoDB must be in
$BENCH_DATA_DIR/emodb/wav.

Both make the 88 eGeMAPS functionals, standardise them, and leave one speaker out of an RBF SVM with
C = 1 and balanced classes. Both fit five more SVMs a fold for probabilities. nkululeko fits its
scaler once, on its own training split, and draws confusion matrices; bench scores five seeds.
"""

import csv
import json
import os
import re
import subprocess
import sys
import time
from argparse import ArgumentParser
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from common import report, side_by_side

from harness_plugins.tasks.emodb.loader import EMOTIONS, SPEAKERS

EXPERIMENT = """
[EXP]
root = ./
name = emodb
[DATA]
databases = ['emodb']
emodb = {table}
emodb.type = csv
emodb.split_strategy = speaker_split
target = emotion
labels = {labels}
[FEATS]
type = ['os']
set = eGeMAPSv02
scale = standard
[MODEL]
type = svm
class_weight = True
logo = {speakers}
"""


def output_of(folder: str, *command: str) -> str:
    environment = os.environ | {"BENCH_CACHE_DIR": f"{folder}/cache"}
    environment.pop("OMP_NUM_THREADS", None)
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stdout + done.stderr)
    return done.stdout + done.stderr


def nkululeko(python: str) -> None:
    clips = sorted(Path(os.environ["BENCH_DATA_DIR"], "emodb", "wav").glob("*.wav"))
    with TemporaryDirectory() as folder:
        with (table := Path(folder, "emodb.csv")).open("w", newline="") as file:
            rows = ((clip, clip.name[:2], EMOTIONS[clip.name[5]]) for clip in clips)
            csv.writer(file).writerows([("file", "speaker", "emotion"), *rows])
        settings = {"table": table, "labels": list(EMOTIONS.values()), "speakers": len(SPEAKERS)}
        Path(folder, "emodb.ini").write_text(EXPERIMENT.format(**settings))
        log = output_of(folder, python, "-m", "nkululeko.nkululeko", "--config", "emodb.ini")
    print(f"  nkululeko's UAR, a mean over folds: {re.findall(r'LOGO: .* mean ([.0-9]+)', log)[0]}")


def bench() -> None:
    words = "run", "--task", "emodb", "--model", "egemaps_svm", "--json"
    with TemporaryDirectory() as folder:
        log = output_of(folder, sys.executable, "-m", "harness", *words)
    (run,) = json.JSONDecoder().raw_decode(log)[0]["runs"]
    print(f"  bench's UAR, a mean over folds: {run['metrics']['uar']['fold_mean']:.3f}")


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("python")
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    os.environ["BENCH_DATA_DIR"] = str(Path(os.environ["BENCH_DATA_DIR"]).absolute())
    print(f"load before: {os.getloadavg()[0]:.1f}")
    rivals = {"nkululeko": partial(nkululeko, str(Path(args.python).absolute())), "bench": bench}
    theirs, ours = side_by_side(rivals, args.rounds, time.perf_counter).values()
    report("nkululeko", theirs, ours, 1.25)
