"""The harness owns the split: a model sees nothing that gives a test label away."""

import pickle
from dataclasses import replace

import numpy as np
import pytest

import toys
from harness import Recipe
from harness.registry import installed
from harness.runner.unit import compute
from harness.testing import Trial


def test_test_inputs_come_with_no_target_group_or_origin():
    planned = toys.plan(of=toys.model(params=Recipe, values={"auxiliary": {"age": 0.1}}))
    job = planned.job(seed=0, fold=0)

    assert vars(job.test).keys() == {"ids", "columns"}
    assert job.test.columns.keys() == {"features"}  # the text was not declared
    assert len(job.train.auxiliary["age"]) == len(job.train)
    everything = pickle.dumps(job)
    assert b"secret" not in everything
    assert b"speaker" not in everything


def test_an_undeclared_input_is_refused_with_the_fix():
    with pytest.raises(LookupError, match="add it to the inputs"):
        _ = toys.plan().job(0, 0).train.text


def test_ids_and_their_order_ignore_the_labels():
    flipped = [replace(s, target={"ill": "well", "well": "ill"}[s.target]) for s in toys.samples()]
    first, second = toys.dataset(toys.samples()), toys.dataset(flipped)

    assert first.ids == second.ids == sorted(first.ids)
    assert [s.origin for s in first.samples] == [s.origin for s in second.samples]


def test_the_order_of_equal_contents_does_not_tell_their_labels():
    pairs = [replace(s, target=name) for s in toys.samples(200) for name in toys.STATE.classes]
    data = toys.dataset(pairs)
    first_labels = {}
    for sample in data.samples:
        first_labels.setdefault(sample.origin, sample.target)

    assert 70 < list(first_labels.values()).count("ill") < 130


def test_other_test_inputs_leave_training_as_it_was():
    altered = [
        replace(s, inputs={"features": s.inputs["features"] * 50, "text": f"{s.origin}!"})
        if s.split == "test"
        else s
        for s in toys.samples()
    ]
    before, after = (
        toys.plan(toys.task(samples), protocol="official").job(0, 0)
        for samples in (toys.samples(), altered)
    )

    assert before.test.ids != after.test.ids
    assert (before.train.ids, before.validation.ids) == (after.train.ids, after.validation.ids)
    assert compute(before)[0].curve == compute(after)[0].curve


@pytest.mark.parametrize("name", ["spectral_svm", "eeg_cnn"])
def test_predicting_leaves_a_fitted_model_as_it_was(name):
    trial = Trial(installed().models[name])
    before = trial.predict()
    trial.predict(trial.examples(range(200, 220)).inputs)

    assert np.array_equal(before, trial.predict())


def test_developing_never_touches_the_test_part_or_scores_what_was_seen():
    official, developing = toys.plan(), toys.plan(split="validation")
    for fold in range(3):
        real, job = official.job(0, fold), developing.job(0, fold)

        assert job.test.ids == real.validation.ids
        assert sorted([*job.train.ids, *job.validation.ids]) == real.train.ids


def test_a_model_cannot_spoil_the_samples_for_the_next():
    job = toys.plan().job(0, 0)
    with pytest.raises(ValueError, match="read-only"):
        job.train["features"][0][0] = 99
