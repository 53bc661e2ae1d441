"""Store a sample of each format with the installed release: `python make.py FOLDER`.

The folder `1` was written by release 0.1.0 (commit ec96612) and must never be written again. For a
new format, copy `1/inputs/own_model.py` to `N/inputs/` and run this with the release that has it.

All the data is made up. It carries no synthetic mark, because marked runs cannot be published.
"""

import csv
import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import soundfile

import harness

CLASSES = ("control", "ill")
WORDS = ("garden friend laugh sunny walk today", "tired lonely night afraid walk today")
FEATURES = ("--features", "x*")
EEG_RATE, AUDIO_RATE = 128, 8000
EEG = ("--eeg-rate", EEG_RATE)
PINNED = ("accuracy", "f1", "f1_macro", "ece", "rmse")

SMALL_STAGE = {"epochs": 10, "lr": 0.01}
FRAMES = {**SMALL_STAGE, "frames_per_step": 5, "context_steps": 5, "hop_steps": 5, "cells": [8, 8]}
# For each saved model: its corpus, its model, and further options of `bench fit`.
SAVED = {
    "estimator": ("posts", "tfidf_logreg", ()),
    "regressor": ("scores", "features_logreg", (*FEATURES, "--regression")),
    "estimator_with_own_steps": ("eeg", "dwt_kmeans_mlp", EEG),
    "network": ("eeg", "eeg_cnn3", (*EEG, "--set", "epochs=4", "--set", "blocks=[[4,8],[4,4]]")),
    "stack": ("eeg", "stacked", (*EEG, "--set", "folds=2")),
    "dialogue": (
        "dialogues",
        "dialogue_lstm_self",
        (
            *("--set", f"frames={json.dumps(FRAMES)}", "--set", "inner_folds=2"),
            *("--set", f"turns={json.dumps({**SMALL_STAGE, 'cells': 8})}"),
        ),
    ),
    "file": ("table", "inputs/own_model.py:Squashed", FEATURES),
}


def bench(*words):
    command = [sys.executable, "-B", "-P", "-m", "harness", *map(str, words)]
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def write_corpus(folder, name, count, seed):
    """A manifest of `count` samples of two classes, and the files that it names."""
    random, rows = np.random.default_rng(seed), []
    for number in range(count):
        level = number // 2 % 2
        row = {"id": f"{name}{number}", "label": CLASSES[level]}
        if name == "posts":
            row["text"] = " ".join(random.choice(f"{WORDS[level]} {WORDS[0]}".split(), 8))
        elif name == "eeg":
            time = np.arange(4 * EEG_RATE) / EEG_RATE
            wave = 7 * np.sin(2 * np.pi * (10, 6)[level] * time) + random.normal(0, 30, len(time))
            row["eeg"] = f"eeg{number}.txt"
            np.savetxt(folder / row["eeg"], wave, "%.0f")
        elif name == "dialogues":
            time = np.arange(AUDIO_RATE // 2) / AUDIO_RATE
            tone = 0.2 * np.sin(2 * np.pi * random.uniform(120, 160) * (1 + level) * time)
            row |= {"audio": f"turn{number}.wav", "dialogue": f"d{number // 4}"}
            row |= {
                "turn_order": number % 4,
                "speaker": f"s{number // 4}-{number % 2}",
                "gender": "f",
            }
            sound = tone + random.normal(0, 0.01, len(time))
            soundfile.write(folder / row["audio"], sound, AUDIO_RATE)
        else:
            row |= {f"x{column}": round(random.normal(level), 3) for column in range(3)}
            if name == "scores":
                row["label"] = round(20 + 3 * row["x0"] + random.normal(), 2)
        rows.append(row)
    with (folder / f"{name}.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, rows[0], lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


def open_task():
    random = np.random.default_rng(2)
    samples = [
        harness.Sample({"features": random.normal(n % 2, 1, 3)}, CLASSES[n % 2], group=str(n))
        for n in range(40)
    ]
    return harness.TaskSpec(
        name="made_up",
        summary="Random numbers",
        corpus=harness.Corpus(name="made_up", title="Made up", access="open"),
        inputs=("features",),
        target=harness.Target(name="state", classes=CLASSES, positive="ill"),
        main_metric="accuracy",
        protocols=(harness.Protocol(name="strict", summary="", scheme="k_fold", folds=2, seeds=2),),
        loader=lambda root: samples,
    )


def store_results(corpora):
    """An open board with a superseded and a retracted row, and two boards of own corpora."""
    harness.run(open_task(), "majority,features_logreg,features_forest,features_svm", data=corpora)
    common = (*FEATURES, "--seeds", 2, "--model", "majority,features_logreg")
    bench("run", "--manifest", corpora / "table.csv", *common)
    bench("run", "--manifest", corpora / "scores.csv", "--regression", *common)
    bench("leaderboard", "publish")
    harness.run(open_task(), "features_forest", data=corpora, seeds=3)
    bench("leaderboard", "publish")
    (row,) = Path("leaderboards/made_up").rglob("features_svm-*.json.gz")
    bench("leaderboard", "retract", row.name.partition(".")[0], "--reason", "To have a retraction")


def published_scores():
    """Each seed's scores, by board and model. Then all but the ledgers and rows is removed."""
    boards = {
        path.parent.relative_to("leaderboards").as_posix(): {
            row["identity"]["model"]: {
                name: score["per_seed"] for name, score in row["scores"].items() if name in PINNED
            }
            for row in json.loads(path.read_bytes())["rows"]
        }
        for path in sorted(Path("leaderboards").glob("*/*/board.json"))
        if path.with_name("ledger.json").exists()
    }
    for path in sorted(Path("leaderboards").rglob("*"), reverse=True):
        if path.is_dir() and not any(path.iterdir()):
            path.rmdir()
        elif path.is_file() and path.name != "ledger.json" and path.suffix != ".gz":
            path.unlink()
    return boards


def stored_outputs():
    return {
        path.relative_to("results").as_posix(): json.loads(path.read_bytes())["output"]
        for path in sorted(Path("results").rglob("*.unit.json"))
    }


def save_models(corpora):
    """For each, the arguments of a `bench predict` and its predictions."""
    expected = {}
    for name, (corpus, model, options) in SAVED.items():
        manifest, out = corpora / f"{corpus}.csv", f"models/{name}"
        bench("fit", "--manifest", manifest, "--model", model, "--out", out, *options)
        words = [out, "--manifest", f"inputs/{corpus}.csv"]
        words += [*map(str, EEG)] * (corpus == "eeg") + ["--model", model] * (".py:" in model)
        document = json.loads(bench("predict", *words, "--json"))
        assert not document["caveats"]
        expected[name] = {"arguments": words, "predictions": document["predictions"]}
    return expected


def main(folder):
    os.chdir(folder)
    with TemporaryDirectory() as temporary:
        corpora = Path(temporary)
        for name in sorted({corpus for corpus, *_ in SAVED.values()}):
            write_corpus(corpora, name, 32, seed=0)
            write_corpus(Path("inputs"), name, 4, seed=1)
        store_results(corpora)
        expected = {"scores": published_scores(), "outputs": stored_outputs()}
        expected["models"] = save_models(corpora)
    Path("expected.json").write_text(json.dumps(expected) + "\n")


if __name__ == "__main__":
    main(sys.argv[1])
