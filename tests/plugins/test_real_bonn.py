"""From the real Bonn files to scores: as high as they should be, and at chance with no signal."""

import json
import zipfile

import numpy as np
import pytest

from harness.cli import main
from harness.registry import installed


@pytest.fixture
def accuracy(tmp_path, capsys):
    def of(model, data):
        places = ["--data", str(data), "--results", str(tmp_path / "results")]
        line = f"run --task bonn --protocol published --model {model} --seeds 1 --json"
        assert main([*line.split(), *places]) == 0
        return json.loads(capsys.readouterr().out)["runs"][0]["metrics"]["accuracy"]["mean"]

    return of


@pytest.fixture(scope="module")
def shuffled(real_data, tmp_path_factory):
    """The real segments under each other's file names, which are their labels."""
    folder, segments = tmp_path_factory.mktemp("shuffled"), {}
    for path in sorted(real_data("bonn").glob("*.zip")):
        with zipfile.ZipFile(path) as archive:
            segments |= {name: archive.read(name) for name in sorted(archive.namelist())}
    names = np.random.default_rng(0).permutation(list(segments))
    for name, content in zip(names, segments.values(), strict=True):
        (folder / name).write_bytes(content)
    return folder


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


@pytest.mark.parametrize(
    ("model", "low", "high"),
    [
        ("majority", 0.4, 0.4),
        ("spectral_svm", 0.97, 0.995),
        slow("dwt_random_forest", 0.945, 0.98),
        slow("eeg_cnn", 0.95, 0.995),
    ],
)
def test_real_labels(accuracy, real_data, model, low, high):
    assert low <= accuracy(model, real_data("bonn")) <= high


@pytest.mark.parametrize("model", ["spectral_svm", slow("dwt_random_forest"), slow("eeg_cnn")])
def test_shuffled_labels(accuracy, shuffled, model, monkeypatch):
    bonn = installed().tasks["bonn"]
    unchecked = tuple(protocol.replace(fingerprint=None) for protocol in bonn.protocols)
    monkeypatch.setitem(installed().tasks.specs, "bonn", bonn.replace(protocols=unchecked))
    # Guessing gives 36% to 40%, with a standard error of 2.2 points.
    assert 0.30 < accuracy(model, shuffled) < 0.46
