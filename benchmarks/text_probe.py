"""Time `text_probe` on depression_severity, at 1 seed: `python benchmarks/text_probe.py`.

The peer is sentence-transformers and an SVM, in 5 folds. Both are whole commands, and bench starts
with an empty cache. With `--size`, both read a table of that many posts.
"""

import os
import subprocess
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from common import arguments, corpus_folder, from_cold, report, side_by_side
from huggingface_hub import snapshot_download

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


def python(*words: object) -> None:
    subprocess.run([sys.executable, *map(str, words)], stdout=subprocess.DEVNULL, check=True)


def bench(*data: object) -> None:
    with TemporaryDirectory() as results:
        run = "--model", "text_probe", "--seeds", 1, "--device", "cpu", "--results", results
        from_cold(partial(python, "-m", "harness", "run", *data, *run))


def main() -> None:
    options = arguments(__doc__, "posts").parse_args()
    snapshot_download(ENCODER, allow_patterns=["*.json", "*.txt", "model.safetensors"])
    os.environ["HF_HUB_OFFLINE"] = "1"
    if options.threads != os.cpu_count():  # otherwise each command is left to its defaults
        os.environ["OMP_NUM_THREADS"] = str(options.threads)
    posts = corpus_folder("depression_severity") / "Reddit_depression_dataset.csv"
    data: tuple[object, ...] = "--task", "depression_severity"
    with TemporaryDirectory() as folder:
        if options.size:
            some = pd.read_csv(posts).drop_duplicates("text").head(options.size)
            posts = Path(folder, "posts.csv")
            some.rename_axis("speaker").to_csv(posts)
            data = "--manifest", posts
        peer = Path(__file__).with_name("bare_text_probe.py")
        rivals = {
            "bench": partial(bench, *data),
            "sentence-transformers": partial(python, peer, posts, options.threads),
        }
        ours, theirs = side_by_side(rivals, options.rounds, options.clock).values()
    report("sentence-transformers and an SVM", theirs, ours, target=2)


if __name__ == "__main__":
    main()
