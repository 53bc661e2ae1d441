"""A built-in model computes what it computed when its version was last raised."""

from dataclasses import replace

import pytest

from harness.registry import built_in
from harness.specs.base import load

from .store import COMMAND, LOOP, read, subject_of, subjects, update

RECORDED = read()
SUBJECTS = {subject.name: subject for subject in subjects()}
SPEC = built_in().models["features_logreg"]
SLOW = {"integrated", "integrated_self"}  # their members and their class have quick references


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[pytest.mark.slow] * (name in SLOW)) for name in SUBJECTS]
)
def test_it_matches_its_reference(name):
    if problem := SUBJECTS[name].problem(RECORDED.get(name)):
        pytest.fail(problem, pytrace=False)


class Drifted(load(SPEC.implementation)):
    def features(self, inputs):
        return 1.01 * super().features(inputs)


@pytest.fixture
def file(tmp_path):
    """Holds the reference of `SPEC` alone."""
    (file := tmp_path / "recorded.jsonl").touch()
    assert update([subject_of(SPEC)], file) == []
    return file


def test_a_model_without_a_reference_is_told_to_record_one():
    assert COMMAND in subject_of(SPEC).problem(None)


@pytest.mark.parametrize("values", [SPEC.values, {**SPEC.values, "c": 2}])
def test_drift_is_refused_until_the_version_is_raised(file, values):
    before = file.read_text()
    drifted = SPEC.replace(implementation=Drifted, values=values)

    (refusal,) = update([subject_of(drifted)], file)

    assert "raise `version` in the ModelSpec of features_logreg" in refusal
    assert COMMAND in refusal
    assert subject_of(drifted).problem(read(file)[SPEC.name]) == refusal
    assert file.read_text() == before

    raised = subject_of(drifted.replace(version=SPEC.version + 1))
    assert COMMAND in raised.problem(read(file)[SPEC.name])
    assert update([raised], file) == []
    assert raised.problem(read(file)[SPEC.name]) is None
    assert "below the recorded" in update([subject_of(drifted)], file)[0]


def test_new_parameters_need_a_new_reference_but_no_new_version(file):
    changed = subject_of(SPEC.replace(values={**SPEC.values, "c": 2}))

    assert COMMAND in changed.problem(read(file)[SPEC.name])
    assert update([changed], file) == []
    assert changed.problem(read(file)[SPEC.name]) is None


def test_drift_in_the_loop_names_every_network_whose_version_stayed():
    class DriftedLoop(SUBJECTS[LOOP].model_class):
        def predict(self, inputs):
            return super().predict(inputs) + 0.001

    versions = SUBJECTS[LOOP].versions | {"darts": 1000}
    loop = replace(SUBJECTS[LOOP], model_class=DriftedLoop, versions=versions)

    named = set(loop.refusal(RECORDED[LOOP]).replace(",", "").split())

    assert {"eeg_cnn", "dialogue_lstm", "late_fusion_vote"} <= named
    assert not {"darts", "spectral_svm"} & named
