"""`bench run --manifest`, as a user calls it."""

import json

import numpy as np
import pytest
from manifests import posts, write_csv

from harness.cli import main

NOISE = np.random.default_rng(0).normal(size=(60, 2))


@pytest.fixture
def bench(tmp_path, capsys):
    """Runs on the rows, and gives the exit status, the output and the error output."""

    def call(rows, line):
        manifest = write_csv(tmp_path / "study.csv", rows)
        places = ["--manifest", str(manifest), "--results", str(tmp_path / "results")]
        return main(["run", "--seeds", "1", *places, *line.split()]), *capsys.readouterr()

    return call


def test_features_classify_whatever_their_scale(bench):
    rows = posts(
        60,
        text=None,
        group=None,
        tiny=lambda n: 1e-9 * (n // 2 % 2 + NOISE[n, 0] / 10),
        huge=lambda n: 1e6 * NOISE[n, 1],
    )
    status, out, err = bench(rows, "--model features_* --features * --set trees=10 --json")
    runs = json.loads(out)["runs"]

    assert (status, len(runs)) == (0, 3)
    assert "Nothing says who is who" in err
    for run in runs:
        assert (run["task"], run["protocol"], run["n_samples"]) == ("own_study", "k_fold", 60)
        assert run["metrics"]["f1"]["mean"] > 0.9


def test_features_regress(bench):
    rows = posts(60, mmse=lambda n: 20 + NOISE[n] @ [5, 0.5], f1=lambda n: NOISE[n, 0])
    line = "--model features_*,majority --label-column MMSE --regression --set trees=10 --json"
    *errors, floor = (
        run["metrics"]["rmse"]["mean"] for run in json.loads(bench(rows, line)[1])["runs"]
    )
    assert len(errors) == 3
    assert max(errors) < floor / 2


def test_naming_the_positive_class_adds_its_scores(bench):
    rows = posts(30, label=lambda n: "ad" if n < 10 else "mci")

    def run(options):
        return json.loads(bench(rows, f"--model majority --json {options}")[1])["runs"][0]

    assert "recall" not in run("")["metrics"]
    for positive, recall in [("AD", 0), ("mci", 1)]:
        assert run(f"--positive {positive}")["metrics"]["recall"]["mean"] == recall


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("--audio-column id", "study.csv: 20 problems\n  row 2: id p0 does not exist"),
        ("--data .", "--data goes with --task"),
        ("--regression --positive a", "--regression has no classes"),
        ("--protocol given", "own_study has: strict"),
    ],
)
def test_bad_input_writes_nothing(bench, tmp_path, line, cause):
    status, out, err = bench(posts(), f"--model majority {line}")
    assert (status, out) == (2, "")
    assert cause in err
    assert not (tmp_path / "results").exists()


def test_a_manifest_option_is_not_ignored_on_a_task(capsys):
    assert main(["run", "--task", "bonn", "--model", "majority", "--regression"]) == 2
    assert "need --manifest" in capsys.readouterr().err
