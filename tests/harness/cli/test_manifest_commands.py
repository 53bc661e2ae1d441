"""A manifest through the commands other than `run`, and its labels in what they write."""

import json
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import scratch
import soundfile
from manifests import prose, table, write_csv

STUDY = "--manifest", "study.csv", "--text-column", "post"
SEEN = """
import numpy as np
from harness import Model

class Seen(Model):
    inputs = ("audio",)

    def fit(self, train, validation):
        pass

    def predict(self, inputs):
        seen = np.array([(each.bandwidth or 0) / each.duration for each in inputs.audio]) / 10_000
        return np.column_stack([1 - seen, seen])
"""


@pytest.fixture
def bench(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    rows = table(40, post=lambda n: prose(n % 39), label=lambda n: ["control", "ad"][n % 2])
    write_csv(tmp_path / "study.csv", rows)
    return partial(scratch.bench, capsys)


def test_check_and_audit(bench):
    checked = json.loads(bench("data", "check", *STUDY, "--json"))
    assert (checked["n_samples"], checked["n_groups"]) == (40, 39)
    assert checked["labels"] == ["not split by person"]
    audit = bench("data", "audit", *STUDY)
    assert "conflict: study.csv row 2 (control); study.csv row 41 (ad)" in audit


def test_predictions_made_elsewhere_join_the_board_of_a_run(bench):
    bench("data", "splits", *STUDY, "--out", "folds.csv")
    folds = pd.read_csv("folds.csv")
    assert folds["row"].tolist() == list(range(2, 42))
    assert set(folds["notes"]) == {"not split by person"}
    folds.assign(prediction=folds["label"]).to_csv("mine.csv", index=False)

    imported = json.loads(bench("import", "mine.csv", *STUDY, "--name", "mine", "--json"))
    assert imported["metrics"]["accuracy"]["mean"] == 1
    bench("run", *STUDY, "--model", "majority", "--protocol", "strict", "--seeds", "1")
    compared = bench("compare", "--task", "own_study", "mine", "majority")
    assert compared.count("not split by person") == 2


def test_every_format_of_a_board_says_that_it_is_not_split_by_person(bench):
    assert "not split by person" in bench("run", *STUDY, "--model", "majority", "--seeds", "1")
    assert "not split by person" in " ".join(bench("leaderboard", "show").split())
    bench("leaderboard", "publish")
    bench("leaderboard", "build")
    boards = [*Path("leaderboards").rglob("own/k_fold-v2-*/*.*")]
    boards = [path for path in boards if path.name != "ledger.json"]
    assert {path.suffix for path in boards} >= {".md", ".csv", ".json", ".tex"}
    for path in boards:
        assert "not split by person" in path.read_text(), path.name
        assert "strict" not in path.read_text(), path.name


def test_lopsided_folds_are_labelled(bench):
    rows = table(40, text=prose, label=lambda n: n % 2, speaker=lambda n: max(n // 2, 11))
    write_csv(Path("one_talker.csv"), rows)
    line = "run --manifest one_talker.csv --model majority --seeds 1"
    assert "lopsided folds" in bench(*line.split())


def test_a_saved_model_cuts_and_low_passes_new_recordings_as_its_study_was(bench):
    for n in range(10):
        rate = 8000 if n < 5 else 16_000
        soundfile.write(f"{n}.wav", np.random.default_rng(n).normal(0, 0.1, 2 * rate), rate)
    columns = {
        "audio": lambda n: f"{n // 2}.wav",
        "start": lambda n: n % 2,
        "duration": lambda n: 1,
    }
    write_csv(Path("mixed.csv"), table(20, label=lambda n: n % 2, **columns))
    Path("fast.csv").write_text("audio,start,end\n9.wav,0,1\n")
    Path("seen.py").write_text(SEEN)

    bench("fit", "--manifest", "mixed.csv", "--model", "seen.py:Seen", "--out", "saved")
    options = "--model", "seen.py:Seen", "--manifest", "fast.csv", "--json"
    (predicted,) = json.loads(bench("predict", "saved", *options))["predictions"]
    assert predicted["probabilities"]["1"] == pytest.approx(0.34)
