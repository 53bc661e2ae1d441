"""A model that adapts to the test inputs, and what the harness makes it declare."""

import json
from dataclasses import replace

import numpy as np
import pytest
import saving
import scratch
from manifests import posts, write_csv

from harness import BenchError, Signal, get_model
from harness.testing import ConformanceError, Trial
from harness.testing.checks import ignores_batch_mates

RECENTRED = get_model("recentred")
TFIDF = {"members": "tfidf_logreg"}


def test_it_undoes_a_site_whose_slow_waves_make_everybody_look_ill():
    def recorded(trial, numbers, slow):
        examples = trial.examples(numbers)
        noise = np.random.default_rng(numbers[0]).normal(size=(len(examples), 800))
        waves = (slow + examples.targets[:, None]) * np.sin(2 * np.pi * 2 * np.arange(800) / 100)
        return replace(examples, columns={"eeg": [Signal(each, 100) for each in noise + waves]})

    trial = Trial(RECENTRED, members="bandpower_logreg")
    model, elsewhere = trial.new_model(), recorded(trial, range(40, 60), slow=1.5)
    model.fit(recorded(trial, range(30), slow=0.5), recorded(trial, range(30, 40), slow=0.5))
    assert model.members[0].predict(elsewhere.inputs).argmax(axis=1).all()
    assert model.predict(elsewhere.inputs).argmax(axis=1).tolist() == elsewhere.targets.tolist()


def test_a_small_test_part_is_refused():
    trial = Trial(RECENTRED, **TFIDF, min_samples=20)
    with pytest.raises(BenchError, match="needs 20 test samples at once, and this fold has 3"):
        trial.predict(trial.test.take(range(3)))


def test_undeclared_it_fails_the_conformance_suite():
    ignores_batch_mates(Trial(RECENTRED, **TFIDF))
    with pytest.raises(ConformanceError, match="with the other samples"):
        ignores_batch_mates(Trial(RECENTRED.replace(transductive=False), **TFIDF))


@pytest.mark.parametrize(
    ("model", "settings"),
    [("recentred", TFIDF), ("calibrated", {"members": "recentred", "recentred": TFIDF})],
)
def test_it_cannot_be_saved_even_as_a_member(model, settings, tmp_path):
    task = saving.task_for(get_model("tfidf_logreg"))
    with pytest.raises(BenchError, match="cannot be saved: it adapts to a whole test set"):
        saving.fit(get_model(model), tmp_path / "saved", task, **settings)
    assert not (tmp_path / "saved").exists()


def test_its_row_says_that_it_used_the_test_inputs(tmp_path, capsys):
    study = ["--manifest", write_csv(tmp_path / "study.csv", posts(40))]
    run = "run --model recentred --set members=tfidf_logreg --set min_samples=2 --seeds 1"
    scratch.bench(capsys, *run.split(), *study, "--results", tmp_path)
    records = [json.loads(path.read_text()) for path in tmp_path.rglob("run.json")]
    assert [record["extra_training_data"] for record in records] == [
        "the test inputs, without their labels"
    ]
