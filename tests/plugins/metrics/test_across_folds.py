"""Rank metrics and correlations, where each fold has a model of its own."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

import toys
from harness import Predictions, Protocol, Sample, Target
from harness.registry import installed
from harness.results.scores import score, score_run

NUMBER = Target(name="score")
# The fold of each of ten people. The first four are ill.
SPLITS = {
    "by person": np.arange(10),
    "5 folds": np.array([0, 1, 2, 3, 0, 1, 2, 3, 4, 4]),
    "3 folds": np.array([0, 0, 1, 2, 0, 1, 1, 2, 2, 2]),
}
CHANCE = {"auroc": 0.5, "mcc": 0, "pearson": 0, "spearman": 0, "ccc": 0}


def scores(target, split, model, each=5):
    """`model(truth, the training part's mean)` gives the probability of "ill", or the number."""
    people = np.arange(10).repeat(each)
    truth = (people < 4).astype(int) if target.classes else 10 + people * 7 % 10 * 2.0
    folds = SPLITS[split][people]
    output = model(truth, np.array([truth[folds != fold].mean() for fold in folds]))
    output = np.c_[1 - output, output] if target.classes else output
    return score(Predictions(target, truth, output, people, folds), installed().metrics)


def at_chance(found):
    return {name: value for name, value in CHANCE.items() if name in found}


@pytest.mark.parametrize("scheme", ["k_fold", "leave_group_out", "holdout"])
@pytest.mark.parametrize("each", [1, 3])
@pytest.mark.parametrize("target", [toys.STATE, NUMBER], ids=["classes", "number"])
def test_majority_gets_exactly_chance_under_every_scheme(tmp_path, scheme, each, target):
    samples = [
        Sample(
            {"features": [person, n], "text": f"{person} {n}"},
            target.classes[person < 6] if target.classes else person * 1.5,
            group=str(person),
        )
        for person in range(12)
        for n in range(each + person % 2 * (each > 1))
    ]
    protocol = Protocol(name="strict", summary="", scheme=scheme, seeds=1, test_share=0.3)
    main = "accuracy" if target.classes else "rmse"
    task = toys.task(samples, target=target, auxiliary=(), main_metric=main, protocols=(protocol,))
    run = toys.run(tmp_path, task, installed().models["majority"]).run
    found = {name: each.mean for name, each in score_run(run, installed().metrics).items()}

    assert len(at_chance(found)) >= 2
    assert at_chance(found).items() <= found.items()
    if target.classes:
        assert found["auprc"] == pytest.approx(run.predictions(0).truth.mean())
        assert found["sensitivity_at_90"] == pytest.approx(0.1)
        assert "predicts one class" in run.labels


@pytest.mark.parametrize("split", SPLITS)
@pytest.mark.parametrize("each", [1, 5])
@pytest.mark.parametrize("target", [toys.STATE, NUMBER], ids=["classes", "number"])
def test_a_perfect_model_is_perfect_though_it_is_constant_on_a_person(target, split, each):
    found = scores(target, split, lambda truth, mean: truth * 1.0, each)
    assert [found[name] for name in at_chance(found)] == pytest.approx([1] * len(at_chance(found)))


@pytest.mark.parametrize(
    ("split", "leaning"), [*((split, 0) for split in SPLITS), ("5 folds", 1), ("3 folds", 1)]
)
@pytest.mark.parametrize("target", [toys.STATE, NUMBER], ids=["classes", "number"])
def test_noise_is_unbiased_even_around_the_training_parts_mean(target, split, leaning):
    random = np.random.default_rng(0)

    def noise(truth, mean):
        return 0.5 + leaning * (mean - mean.mean()) + random.normal(0, 0.05, len(truth))

    trials = [scores(target, split, noise) for _ in range(200)]
    means = {name: np.mean([found[name] for found in trials]) for name in at_chance(trials[0])}
    assert means == pytest.approx(at_chance(trials[0]), abs=0.03)


def test_over_like_folds_auroc_is_the_mean_of_scikit_learns():
    truth, folds = np.arange(60) % 2, np.arange(60) // 20
    ill = np.random.default_rng(0).uniform(0, 0.4, 60) + 0.1 * truth + 0.2 * folds
    predictions = Predictions(toys.STATE, truth, np.c_[1 - ill, ill], np.arange(60), folds)
    by_fold = [roc_auc_score(truth[folds == fold], ill[folds == fold]) for fold in range(3)]
    assert score(predictions, installed().metrics)["auroc"] == pytest.approx(np.mean(by_fold))


def test_where_folds_are_people_who_differ_their_levels_count():
    people = np.arange(10).repeat(8)
    within = np.random.default_rng(0).normal(size=80)
    truth, reversed_levels = people / 2 + within, (9 - people) / 2 + within
    found = score(Predictions(NUMBER, truth, reversed_levels, people, people), installed().metrics)
    assert found["pearson"] == pytest.approx(np.corrcoef(truth, reversed_levels)[0, 1])
    assert found["ccc"] < 0


def test_speakers_of_one_class_are_not_left_out():
    people = np.arange(10).repeat(8)
    truth = np.where(people < 6, people, np.arange(80)) % 2
    ill = np.where(people < 6, 1 - truth, truth) * 0.8 + 0.1
    predictions = Predictions(toys.STATE, truth, np.c_[1 - ill, ill], people, people)
    found = score(predictions, installed().metrics)
    assert (found["accuracy"], found["auroc"], found["mcc"]) == pytest.approx((0.4, 0.4, -0.2))


@given(st.lists(st.integers(1, 9), min_size=6, max_size=14))
def test_the_training_shares_get_chance_whatever_the_peoples_sizes(sizes):
    people = np.arange(len(sizes)).repeat(sizes)
    truth = people % 2
    ill = np.array([truth[people != person].mean() for person in people])
    predictions = Predictions(toys.STATE, truth, np.c_[1 - ill, ill], people, people)
    found = score(predictions, installed().metrics)
    assert (found["auroc"], found["mcc"]) == (0.5, 0)


@pytest.mark.parametrize(("scheme", "labelled"), [("leave_group_out", True), ("k_fold", False)])
def test_a_run_says_when_its_folds_are_ranked_together(tmp_path, scheme, labelled):
    task = toys.task(protocols=(toys.STRICT.replace(scheme=scheme, seeds=1),))
    assert ("folds ranked together" in toys.run(tmp_path, task).run.labels) == labelled
