"""A curve's area is the score that the table prints."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from simulated import STATE, metric
from sklearn.metrics import roc_auc_score

from harness import Predictions, Target
from harness.paper.curves import precision_recall, roc
from harness.results.scores import score

TARGETS = [
    STATE,
    Target(name="state", classes=("ill", "well"), positive="ill"),
    Target(name="side", classes=("left", "right")),
    Target(name="mood", classes=("calm", "glad", "sad", "never seen")),
]


def area(curve):
    return np.trapezoid(curve.y, curve.x)


def mean_score(by_seed, name):
    return np.mean([score(seed, [metric(name)])[name] for seed in by_seed])


@given(
    target=st.sampled_from(TARGETS),
    folds=st.sampled_from([1, 4, 40]),
    levels=st.sampled_from([1, 3, 1000]),
    seed=st.integers(0, 99),
)
def test_the_areas_are_the_scores(target, folds, levels, seed):
    random, samples = np.random.default_rng(seed), np.arange(40)
    truth = random.permutation(samples % min(target.width, 3))
    fold_of = random.permutation(samples) ** 2 % folds  # of unequal sizes
    outputs = random.integers(1, levels + 1, (2, 40, target.width))
    by_seed = [
        Predictions(target, truth, each / each.sum(axis=1)[:, None], samples, fold_of)
        for each in outputs
    ]
    for curve, name in ((roc(by_seed), "auroc"), (precision_recall(by_seed), "auprc")):
        assert area(curve) == pytest.approx(mean_score(by_seed, name), abs=1e-12)
        assert (curve.x[0], curve.x[-1]) == (0, 1)


def test_folds_whose_models_lean_apart_are_not_pooled():
    truth, folds = np.arange(40) % 2, np.arange(40) // 20
    ill = 0.1 + 0.1 * truth + 0.6 * folds
    predictions = Predictions(STATE, truth, np.stack([1 - ill, ill], 1), np.arange(40), folds)
    assert roc_auc_score(truth, ill) == 0.75
    assert area(roc([predictions])) == 1


def test_probabilities_that_round_to_one_are_ranked_as_the_score_ranks_them():
    truth = np.arange(10) % 2
    well = 1e-20 * (1 + truth)
    predictions = Predictions(TARGETS[1], truth, np.stack([1 - well, well], 1), np.arange(10))
    assert area(roc([predictions])) == mean_score([predictions], "auroc") == 1
