"""What each command costs, by command and from Python: `python benchmarks/commands.py`.

The small input is 200 of MELD's utterances and a board of 3 rows. The large one is all 13,708,
and a board of 100 rows. MELD's three tables must be in $BENCH_DATA_DIR/meld. The boards' rows are
made-up predictions of those utterances. Every figure is CPU time, on one thread, with imports.
"""

import os
import shlex
import shutil
import subprocess
import sys
from argparse import ArgumentParser
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from common import corpus_folder, cpu_time, side_by_side
from tabulate import tabulate

ROOT = Path(__file__).parents[1]
SIZES = {"small": (200, 3), "large": (None, 100)}  # utterances, and rows of the board
BOARD_SAMPLES = 1000

FIT = "fit --manifest corpus.csv --model tfidf_logreg --out"
# Each reads the folder `inputs` that `prepare` has filled, and writes only to `out`.
COMMANDS = {
    "fit": f"{FIT} out",
    "predict": "predict model --manifest corpus.csv --csv",
    "explain": "explain model text.txt --out out/page.html",
    "analyze": "analyze --manifest corpus.csv --language en --out out",
    "tune": "tune --manifest corpus.csv --model tfidf_logreg --trials 2 --seeds 1 --folds 0 "
    "--jobs 1 --results out",
    "compare": "compare --task toy row0 row1 row2",
    "show": "leaderboard show --task toy",
    "build": "leaderboard build --check",
}
FROM_PYTHON = {
    "tune": "tune(model='tfidf_logreg', manifest='corpus.csv', trials=2, seeds=1, folds=[0], "
    "jobs=1, results='out')",
    "compare": "compare('toy', 'row0', 'row1', 'row2')",
    "show": "load_results(task='toy')",
}
# The checkout's own test helpers write the rows, so that they are in its format.
MAKE_ROWS = """
import sys
from pathlib import Path
import harness
from harness.results.store import Store
sys.path.append(str(Path(harness.__file__).parents[1] / "tests/support"))
from simulated import run, save
rows, samples = map(int, sys.argv[1:])
for row in range(rows):
    made_up = run(f"row{row}", 0.6 + row / 400, seeds=5, samples=samples, folds=5)
    save(Store(Path("results")), made_up)
"""


def call(python: str, folder: Path, *words: str) -> None:
    shutil.rmtree(folder / "out", ignore_errors=True)
    (folder / "out").mkdir()
    variables = os.environ | {"OMP_NUM_THREADS": "1", "BENCH_CACHE_DIR": str(folder / "out.cache")}
    done = subprocess.run(
        [python, *words], cwd=folder, env=variables, capture_output=True, text=True
    )
    shutil.rmtree(folder / "out.cache", ignore_errors=True)
    if done.returncode:
        sys.exit(f"{python} {shlex.join(words)} failed:\n{done.stdout}{done.stderr}")


def prepare(python: str, folder: Path, size: str) -> None:
    utterances, rows = SIZES[size]
    tables = [pd.read_csv(path) for path in sorted(corpus_folder("meld").glob("*_sent_emo.csv"))]
    meld = pd.concat(tables, keys=range(len(tables)))[:utterances]
    dialogues = [f"{table}-{dialogue}" for (table, _), dialogue in meld["Dialogue_ID"].items()]
    corpus = pd.DataFrame(
        {"text": meld["Utterance"], "label": meld["Sentiment"], "group": dialogues}
    )
    folder.mkdir(parents=True)
    # A stock phrase would tie most dialogues into one group.
    corpus[~corpus["text"].str.lower().duplicated()].to_csv(folder / "corpus.csv", index=False)
    (folder / "text.txt").write_text(" ".join(corpus["text"][: 3 * rows]), encoding="utf-8")
    call(python, folder, "-c", MAKE_ROWS, str(rows), str(BOARD_SAMPLES))
    for command in (f"{FIT} model", "leaderboard publish"):
        call(python, folder, "-m", "harness", *command.split())


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument(
        "--against", metavar="PYTHON", help="another checkout's, to take turns with"
    )
    parser.add_argument("--only", nargs="+", choices=COMMANDS, default=list(COMMANDS))
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=list(SIZES))
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the inputs, to profile on")
    args = parser.parse_args()
    pythons = {"ours": sys.executable} | ({"theirs": args.against} if args.against else {})

    calls = {f"bench {name}": ("-m", "harness", *shlex.split(COMMANDS[name])) for name in args.only}
    for name, code in FROM_PYTHON.items():
        if name in args.only:
            function = code.partition("(")[0]
            calls[f"{function}()"] = ("-c", f"from harness import {function}; {code}")

    table = []
    with TemporaryDirectory() as scratch:
        for size in args.sizes:
            folders = {
                side: (args.keep or Path(scratch)).absolute() / side / size for side in pythons
            }
            for side, folder in folders.items():
                if not folder.exists():
                    prepare(pythons[side], folder, size)
            for name, words in calls.items():
                print(f"{name}, {size}", flush=True)
                rivals = {
                    side: partial(call, pythons[side], folders[side], *words) for side in pythons
                }
                table.append([name, size, *side_by_side(rivals, args.rounds, cpu_time).values()])
    print(tabulate(table, ["", "input", *pythons], "github", floatfmt=".1f"))


if __name__ == "__main__":
    main()
