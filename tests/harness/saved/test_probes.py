"""A saved model is the same while it predicts the same."""

import sys
from dataclasses import replace

import numpy as np
import pytest
from saving import fit, task_for
from scratch import forget, importing_from

from harness import BenchError
from harness.model_file import file_model
from harness.saved.loading import CHANGED, load_model
from harness.saved.probe_features import same_features
from harness.testing.trial import NUMBER

SOURCE = """
import numpy as np
from harness import Model

class Mine(Model):
    inputs = ("features",)

    def fit(self, train, validation):
        self.mean = train.features.mean()

    def predict(self, inputs):
        return (inputs.features.mean(axis=1) - self.mean) * 1e-6
"""
REFACTORED = "inputs.features.mean(axis=1)", "np.mean(inputs.features, 1)"
# Stands for a model that cannot take made-up samples, such as one that looks them up in a table.
PICKY = SOURCE.replace(
    "        return", "        assert inputs.features.max() < 50\n        return"
)
CONSTANT = SOURCE.replace("* 1e-6", "* 0")
FLAT = """
from sklearn.dummy import DummyRegressor
from harness import EstimatorModel

class Mine(EstimatorModel):
    inputs = ("features",)
    classifier = regressor = lambda self: DummyRegressor()

    def features(self, inputs):
        return inputs.features * 2
"""


@pytest.fixture
def written(tmp_path, monkeypatch):
    """Gives the spec of a model file with this text."""
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def write(text):
        forget(tmp_path)
        (tmp_path / "mine.py").write_text(text)
        return file_model(f"{tmp_path}/mine.py:Mine")

    with importing_from(tmp_path):
        yield write


def save(spec, folder):
    return fit(spec, folder, task_for(spec, NUMBER))


def test_other_code_or_another_version_that_predicts_the_same_loads(written, tmp_path):
    save(written(SOURCE), tmp_path / "m")
    spec = written(SOURCE.replace(*REFACTORED) + "    version = 2\n")
    assert spec.version == 2
    caveats = load_model(tmp_path / "m", spec).caveats
    assert CHANGED not in caveats
    assert "it was version 1 and is now 2" in caveats[-1]


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (("1e-6", "1.01e-6"), "off by 0.01, after a change in the code of mine"),
        (("self.mean", "self.centre"), "fails on the saved probes .AttributeError"),
    ],
)
def test_code_that_predicts_otherwise_is_refused_or_labelled(written, tmp_path, edit, cause):
    save(written(SOURCE), tmp_path / "m")
    spec = written(SOURCE.replace(*edit))
    with pytest.raises(BenchError, match=cause):
        load_model(tmp_path / "m", spec)
    assert CHANGED in load_model(tmp_path / "m", spec, allow_changed=True).caveats


@pytest.mark.parametrize("text", [PICKY, CONSTANT], ids=["no probes", "one output"])
def test_where_probes_can_show_nothing_the_source_decides(written, tmp_path, text):
    assert ("probes.json" in save(written(text), tmp_path / "m").files) == (text is CONSTANT)
    assert CHANGED not in load_model(tmp_path / "m", written(f"{text}# A comment.")).caveats
    with pytest.raises(BenchError, match="no probes that could show"):
        load_model(tmp_path / "m", written(text.replace(*REFACTORED)))


def test_other_features_show_though_the_estimator_gives_every_probe_one_output(written, tmp_path):
    save(written(FLAT), tmp_path / "m")
    assert not load_model(tmp_path / "m", written(FLAT.replace("* 2", "/ 0.5"))).notes
    with pytest.raises(BenchError, match="computes other features"):
        load_model(tmp_path / "m", written(FLAT.replace("* 2", "* 3")))


def test_a_change_to_one_feature_of_hundreds_shows():
    then = np.random.default_rng(0).normal(size=(6, 200))
    one_value, one_feature = then.copy(), then.copy()
    one_value[0, 0] += 1
    one_feature[:, 0] /= 2
    assert (same_features(one_value, then), same_features(one_feature, then)) == (True, False)


def test_the_probes_take_nothing_from_the_data_but_its_shape(written, tmp_path):
    spec = written(SOURCE)
    task = task_for(spec, NUMBER)
    others = [replace(s, inputs={"features": 9 - s.inputs["features"]}) for s in task.loader(None)]
    first = fit(spec, tmp_path / "a", task).files
    second = fit(spec, tmp_path / "b", task.replace(loader=lambda root: others)).files

    assert first["probes.safetensors"] == second["probes.safetensors"]
    assert first["probes.json"] != second["probes.json"]  # which holds the outputs
