"""The test against chance. `-m slow -s` prints the rates in the docs."""

import json

import numpy as np
import pytest
from simulated import STATE, metric

import toys
from harness import Evidence, Predictions, Target
from harness.cli import main
from harness.registry import installed
from harness.results.statistics.chance import against_chance


def chance(truth, ill, groups, folds=(), scored_by="accuracy"):
    by_seed = [Predictions(STATE, truth, np.c_[1 - ill, ill], groups, folds)]
    return against_chance(by_seed, Evidence.of(by_seed, metric(scored_by)))


def coin(random):
    return chance(np.arange(200) % 2, random.random(200), np.arange(200), scored_by="f1_macro")


def rare_class(random):
    truth = (np.arange(100) < 3).astype(int)
    return chance(truth, random.random(100) * 0.53, np.arange(100), scored_by="f1")


def ten_patients(random):
    """Each has one label and, but for a little noise, one prediction."""
    groups = np.arange(10).repeat(np.arange(5, 55, 5))
    ill = np.clip(random.random(10)[groups] + random.normal(0, 0.05, len(groups)), 0, 1)
    return chance(random.permutation(10)[groups] % 2, ill, groups, scored_by="uar")


def two_sessions_a_speaker(random):
    """Labels and predictions both go by session, which no group names."""
    sessions = random.permutation(np.arange(400) // 20)
    return chance(sessions % 2, random.random(20)[sessions], sessions // 2)


def cross_validated_learner(random):
    """Nearest class mean, on features that are unrelated to the labels."""
    truth, folds = random.permutation(100) % 2, np.arange(100) % 10
    features = random.normal(size=(100, 30))
    ill = np.empty(100)
    for fold in range(10):
        well, sick = (features[(folds != fold) & (truth == c)].mean(axis=0) for c in (0, 1))
        ill[folds == fold] = (features[folds == fold] - (well + sick) / 2) @ (sick - well) > 0
    return chance(truth, ill, np.arange(100), folds)


NO_SKILL = [coin, rare_class, ten_patients, two_sessions_a_speaker, cross_validated_learner]


@pytest.mark.parametrize("trials", [100, pytest.param(1000, marks=pytest.mark.slow)])
@pytest.mark.parametrize("study", NO_SKILL)
def test_a_model_without_skill_is_rarely_above_chance(study, trials):
    random = np.random.default_rng(0)
    share = np.mean([not study(random).not_above for _ in range(trials)])
    print(f" {share:.1%} of {trials}")
    assert share <= 0.05 + 2 * np.sqrt(0.05 * 0.95 / trials)


@pytest.mark.parametrize(("patients", "above"), [(4, False), (10, True)])
def test_a_perfect_score_is_only_as_sure_as_its_patients_are_many(patients, above):
    groups = np.arange(patients).repeat(50)
    found = chance(groups % 2, groups % 2 * 1.0, groups, folds=groups)
    assert (found.score, found.not_above) == (0.5, not above)


def test_the_chance_score_is_that_of_the_same_predictions():
    truth, ill = (np.arange(200) < 50).astype(int), (np.arange(200) < 80) * 1.0
    scores = [
        chance(truth, ill, np.arange(200), scored_by=m).score for m in ("accuracy", "uar", "f1")
    ]
    assert scores == pytest.approx([0.25 * 0.4 + 0.75 * 0.6, 0.5, 2 * 0.25 * 0.4 / (0.25 + 0.4)])


@pytest.mark.parametrize(("slope", "above"), [(1, True), (0, False), (-1, False)])
def test_an_error_is_above_chance_when_it_is_lower(slope, above):
    truth, noise = np.random.default_rng(0).normal(size=(2, 60))
    by_seed = [Predictions(Target(name="score"), truth, slope * truth + noise, np.arange(60))]
    assert against_chance(by_seed, Evidence.of(by_seed, metric("rmse"))).not_above != above


def test_a_run_says_whether_it_is_above_chance(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(installed().tasks.specs, "toy", toys.task(toys.samples(60)))
    monkeypatch.setitem(installed().models.specs, "toy_model", toys.model())
    words = ["run", "--task", "toy", "--data", ".", "--model", "toy_model,majority"]
    main([*words, "--json"])
    model, majority = (run["chance"] for run in json.loads(capsys.readouterr().out)["runs"])
    assert model["score"] == pytest.approx(0.5)
    assert model["p_value"] < 0.05 < majority["p_value"]

    main(words)
    *_, model, majority = capsys.readouterr().out.splitlines()
    assert model.split()[:3] == ["toy_model", "above", "50.00"]
    assert majority.split()[:3] == ["majority", "not", "above"]
