"""A model that adapts to the test inputs, and what the harness makes it declare."""

from dataclasses import replace

import numpy as np
import pytest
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
    with pytest.raises(BenchError, match="needs 20 samples at once, not 3"):
        trial.predict(trial.test.take(range(3)))


def test_undeclared_it_fails_the_conformance_suite():
    ignores_batch_mates(Trial(RECENTRED, **TFIDF))
    with pytest.raises(ConformanceError, match="with the other samples"):
        ignores_batch_mates(Trial(RECENTRED.replace(transductive=False), **TFIDF))


@pytest.fixture
def bench(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    write_csv(tmp_path / "ours.csv", posts(40))
    write_csv(tmp_path / "theirs.csv", posts(70)[40:])
    return lambda line, status=0: scratch.bench(capsys, *line.split(), status=status)


@pytest.mark.parametrize("command", ["run", "fit --out saved"])
@pytest.mark.parametrize(
    "model",
    [
        "recentred --set members=tfidf_logreg",
        "calibrated --set members=recentred --set recentred.members=tfidf_logreg",
    ],
)
def test_it_is_refused_where_the_split_is_stratified_even_as_a_member(bench, command, model):
    assert "only for `--test-on`" in bench(f"{command} --manifest ours.csv --model {model}", 2)


@pytest.mark.parametrize(
    "command",
    [
        "run --set members=tfidf_logreg",
        'tune --range members=[["tfidf_logreg"],["char4_logreg"]] --set min_samples=2',
    ],
)
def test_its_row_says_that_it_used_the_test_inputs(bench, command):
    pair = "--manifest ours.csv --test-on theirs.csv --model recentred --seeds 1 --name mine"
    assert "also trained on the test inputs, without their labels" in bench(f"{command} {pair}")
