"""T3 is T7, and T5 is P7: within a study, and between training and prediction."""

import json

import pytest
from eeg_files import noise, wave, write_edf
from manifests import posts, write_csv

from harness.cli import main

OLD, NEW = ("Pz", "T3", "T5"), ("Pz", "T7", "P7")


def recording(path, names, seed=99):
    """The class decides which channel has which rhythm."""
    rhythms = (5, 11, 20) if seed // 2 % 2 else (20, 5, 11)
    waves = (wave(hertz) + noise(seed + 100 * hertz) for hertz in rhythms)
    return write_edf(path, dict(zip(names, waves, strict=True)))


@pytest.fixture
def model(tmp_path):
    def write(n):
        return recording(tmp_path / f"{n}.edf", NEW if n % 3 else OLD, n).name

    manifest, out = write_csv(tmp_path / "m.csv", posts(text=None, eeg=write)), tmp_path / "model"
    words = ["fit", "--manifest", manifest, "--model", "bandpower_logreg", "--out", out]
    assert main([*map(str, words)]) == 0
    return out


@pytest.fixture
def predict(model, tmp_path, capsys):
    def predict(names, *options, in_manifest=False):
        path = recording(tmp_path / "new.edf", names)
        listed = ["--manifest", write_csv(tmp_path / "new.csv", [{"eeg": path.name}])]
        words = ["predict", model, *(listed if in_manifest else [path]), "--json", *options]
        capsys.readouterr()
        assert main([*map(str, words)]) == 0
        return json.loads(capsys.readouterr().out)["predictions"][0]["probabilities"]

    return predict


def test_a_study_and_its_model_take_either_spelling(predict):
    expected = predict(OLD)
    assert expected["depressed"] > 0.7
    assert predict(NEW) == predict(OLD, "--eeg-channels", "T7,P7,Pz") == expected


def test_a_model_gets_its_channels_in_the_order_of_its_card(model, predict):
    """In format 1, P7 comes before Pz, where T5 comes last."""
    expected, path = predict(OLD), model / "model.json"
    card = json.loads(path.read_bytes())
    card["layout"]["eeg_channels"] = ["p7", "pz", "t7"]
    path.write_text(json.dumps(card), encoding="utf-8")
    assert predict(["P7", "Pz", "T7"]) == predict(["T5", "Pz", "T3"], in_manifest=True) == expected
