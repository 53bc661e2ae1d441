"""What survives an edit of the real source, and what must not. Nothing here is stubbed."""

import json
import shutil
from contextlib import chdir
from pathlib import Path

import numpy as np
import pytest
from source_copy import SourceCopy

from harness import parse_number
from harness.cli import main
from harness.registry import installed
from harness.specs.base import load

FORMAT_1 = Path(__file__).parents[2] / "formats" / "1"
MODELS = installed().models

# A feature that calls a reader of the harness, which no built-in EEG model does.
READER_MODEL = """
import numpy as np
import harness

def level(signal):
    return np.array([signal.values.std() * harness.parse_number("1,5")])

class Level(harness.Model):
    inputs = ("eeg",)

    def fit(self, train, validation):
        self.mean = float(np.mean(harness.cached_features(level, train.eeg)))

    def predict(self, inputs):
        ill = 1 / (1 + self.mean / np.concatenate(harness.cached_features(level, inputs.eeg)))
        return np.stack([1 - ill, ill], axis=1)
"""
LEVEL = "level.py:Level"
CORPUS = "--manifest", "eeg.csv", "--eeg-rate", 128
SMOKE = *CORPUS, "--profile", "smoke"
RUN = "run", *SMOKE, "--seeds", 1, "--model", f"majority,spectral_svm,eeg_cnn3,{LEVEL}"
SAVED = {"svm": "spectral_svm", "network": "eeg_cnn3", "level": LEVEL}


def family(model):
    return MODELS[model].source_modules[0].rpartition(".")[0]


def predict(name, *flags):
    code = ("--model", LEVEL) if name == "level" else ()
    return "predict", name, "eeg0.txt", "eeg1.txt", "--eeg-rate", 128, "--json", *code, *flags


def features(source):
    return {path: path.stat().st_mtime_ns for path in source.work.glob("cache/features/*/*.npy")}


def computed(ran):
    assert ran["status"] == 0, ran["err"]
    lines = ran["err"].splitlines()
    return {line.split()[1].rstrip(":") for line in lines if line.endswith("to compute")}


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    """A copy in which four models have run and three are saved, and what those predict."""
    source, random = SourceCopy(tmp_path_factory.mktemp("finished")), np.random.default_rng(0)
    for number in range(20):
        np.savetxt(source.work / f"eeg{number}.txt", random.normal(0, 10 + number % 2, 256))
    rows = [f"eeg{number}.txt,{number % 2}" for number in range(20)]
    (source.work / "eeg.csv").write_text("\n".join(["eeg,label", *rows]))
    (source.work / "level.py").write_text(READER_MODEL)
    fits = [("fit", *SMOKE, "--model", model, "--out", name) for name, model in SAVED.items()]

    ran, *done = source.bench(RUN, *fits, *map(predict, SAVED))

    models = {"majority", "spectral_svm", "eeg_cnn3", "file_level_level"}
    assert computed(ran) == {*models, "shortcut_recording"}
    assert "again" not in ran["err"]
    assert [each["status"] for each in done] == [0] * 6, done
    return source, dict(zip(SAVED, (each["out"] for each in done[3:]), strict=True))


@pytest.fixture
def source(finished, tmp_path):
    return finished[0].copied_to(tmp_path / "copy")


def test_comments_and_docstrings_change_nothing(source, finished):
    before = features(source)
    source.reword()

    ran, *predicted, more = source.bench(RUN, *map(predict, SAVED), (*RUN, "--folds", 1))

    assert computed(ran) == set()
    assert [each["out"] for each in predicted] == list(finished[1].values())
    assert len(computed(more)) == 5  # of another fold, from the features in the cache
    assert "again" not in more["err"]
    assert features(source) == before
    assert len(before) > 40


def test_an_ensemble_is_not_computed_again_for_its_docstrings(source):
    words = "run", *SMOKE, "--seeds", 1, "--model", "calibrated", "--set", "members=spectral_svm"
    assert computed(*source.bench(words)) == {"calibrated"}
    source.reword()
    assert computed(*source.bench(words)) == set()


def test_a_changed_number_recomputes_what_uses_it_and_nothing_else(source, finished):
    """A network and a harness reader first, and then a feature."""
    network = f"{family('eeg_cnn3')}.network"
    reader = parse_number.__module__
    source.edit(network, "nn.LeakyReLU(),\n", "nn.LeakyReLU(0.5),\n")
    with source.path(reader).open("a") as file:
        file.write("\n_parse = parse_number\nparse_number = lambda *cell: 2 * _parse(*cell)\n")
    before = features(source)

    ran, svm, changed, level, forced = source.bench(
        RUN, *map(predict, SAVED), predict("network", "--allow-changed-code")
    )

    assert computed(ran) == {"eeg_cnn3", "file_level_level"}
    because = "computing again because of a change in the code of"
    assert f"own_eeg eeg_cnn3: {because} {network}\n" in ran["err"]
    assert f"own_eeg file_level_level: {because} {reader}\n" in ran["err"]
    assert {path.parent.name.split("-")[0] for path in features(source).keys() - before} == {
        "level"
    }
    assert svm["out"] == finished[1]["svm"]
    for refused, module in [(changed, network), (level, reader)]:
        assert refused["status"] == 2
        assert f"after a change in the code of {module}." in refused["err"]
    assert "CHANGED CODE" in forced["out"]

    feature = f"{family('spectral_svm')}.spectral"
    source.edit(feature, "log(power).ravel()", "log(2 * power).ravel()")
    before = features(source)

    ran, svm = source.bench(RUN, predict("svm"))

    assert computed(ran) == {"spectral_svm"}
    assert f"{because} {feature}\n" in ran["err"]
    assert len(features(source).keys() - before) == 20 + 6  # the samples, and the probes
    assert svm["status"] == 2
    assert feature in svm["err"]


def test_what_was_stored_survives_a_move_of_the_modules_that_it_names(source, finished, capsys):
    families = map(family, ["eeg_cnn3", "spectral_svm", "stacked"])
    training = load("harness:NetworkModel").__module__.rpartition(".")[0]
    moves = {old: f"harness_plugins.models.moved.{old.rpartition('.')[2]}" for old in families}
    moves[training] = "harness.moved.training"
    moves[load("harness:EstimatorModel").__module__] = "harness.moved.estimator"
    shutil.copytree(FORMAT_1, source.work, dirs_exist_ok=True)
    with chdir(source.work):
        main(["leaderboard", "verify", "--json"])
    unmoved = json.loads(capsys.readouterr().out)["rows"]
    source.move(moves)
    expected = json.loads((FORMAT_1 / "expected.json").read_bytes())["models"]
    old = [expected[name] for name in ("stack", "network", "estimator_with_own_steps")]

    verified, *done = source.bench(
        ("leaderboard", "verify", "--json"),
        *map(predict, SAVED),
        *(("predict", *each["arguments"], "--json") for each in old),
    )

    assert [each["status"] for each in done] == [0] * 6, done
    assert [each["out"] for each in done[:3]] == list(finished[1].values())
    for now, then in zip(done[3:], old, strict=True):
        found = json.loads(now["out"])
        assert found["caveats"] == []
        first = then["predictions"][0]["probabilities"]
        assert found["predictions"][0]["probabilities"] == pytest.approx(first, abs=1e-4)
    assert json.loads(verified["out"])["rows"] == unmoved
    assert sum(not row["changed"] for row in unmoved) > 200
