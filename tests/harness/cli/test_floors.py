"""A study's confounds are scored beside its models, without being asked for."""

import json
from pathlib import Path

import numpy as np
import pytest
import soundfile
from manifests import prose, table, write_csv

from harness.cli import main


@pytest.fixture
def scores(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(*options, **columns):
        usual = {"text": prose, "label": lambda n: n % 2, "subject": str}
        write_csv(Path("study.csv"), table(40, **usual | columns))
        line = "run --manifest study.csv --model majority --seeds 1 --json"
        assert main([*line.split(), *options]) == 0
        runs = json.loads(capsys.readouterr().out)["runs"]
        return {run["name"]: run["metrics"]["accuracy"]["mean"] for run in runs}

    return run


def test_a_label_that_follows_sex_or_age_shows_in_the_floor(scores):
    assert list(scores()) == ["majority"]
    spelt = ["F", "male", "female", "M"]
    assert scores(sex=lambda n: spelt[n % 4]) == {"majority": 0.5, "shortcut_demographics": 1}
    # The same samples, so only the key can tell these runs apart.
    assert scores(sex=lambda n: spelt[n // 2 % 2])["shortcut_demographics"] < 0.7
    ages = scores("--name", "mine", age=lambda n: "n/a" if n < 2 else 55 + 20 * (n % 2) + n % 5)
    assert ages == {"mine": 0.5, "shortcut_demographics": pytest.approx(0.975, abs=0.03)}


def test_the_recording_floor_sees_the_files_as_they_were(scores):
    def write(rate_of):
        for n in range(40):
            sound = np.random.default_rng(n).normal(0, 0.1, rate_of(n) // 10)
            soundfile.write(f"{n}.wav", sound, rate_of(n))

    write(lambda n: [8000, 16_000][n % 2])
    assert scores(audio="{}.wav".format)["shortcut_recording"] == 1
    write(lambda n: 8000)
    assert scores(audio="{}.wav".format)["shortcut_recording"] == 0.5
    dated = scores(audio="{}.wav".format, date=lambda n: f"2021-0{3 + n % 2}-{1 + n % 28:02}")
    assert dated["shortcut_recording"] == 1
