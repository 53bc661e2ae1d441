import numpy as np
import pytest
from scipy.special import softmax

from harness_plugins.models.ensembles.stacked.pool import LinearPool, LogLinearPool


def simulated(count=6000):
    """True probabilities, and classes drawn from them."""
    random = np.random.default_rng(0)
    logits = random.normal(0, 1.5, (count, 3)) + np.array([1.5, 0, 0])
    truth = softmax(logits, axis=1)
    return logits, truth, (random.random((count, 1)) > truth.cumsum(axis=1)).sum(axis=1)


def test_an_overconfident_and_biased_member_is_calibrated_and_a_useless_one_ignored():
    logits, truth, classes = simulated()
    noise = np.random.default_rng(1).normal(size=logits.shape)
    predictions = softmax(np.stack([2 * logits - [3, 0, 0], noise], axis=1), axis=2)

    pool = LogLinearPool().fit(predictions, classes, np.ones(len(classes)))

    assert pool.weights == pytest.approx([0.5, 0], abs=0.04)
    assert np.abs(pool.predict(predictions) - truth).mean() < 0.01


def test_balanced_weights_take_the_commonest_class_down():
    _, truth, classes = simulated()
    weights = len(classes) / (3 * np.bincount(classes)[classes])
    pool = LogLinearPool().fit(truth[:, None], classes, weights)
    assert pool.bias[1] - pool.bias[0] == pytest.approx(
        np.log(np.mean(classes == 0) / np.mean(classes == 1)), abs=0.1
    )


def test_a_faultless_member_does_not_make_the_pool_certain():
    classes = np.arange(40) % 2
    predictions = (0.2 + 0.6 * np.eye(2)[classes])[:, None]
    pool = LogLinearPool().fit(predictions, classes, np.ones(40))
    assert 0.9 < pool.predict(predictions).max() < 0.99


def test_numbers_are_a_weighted_sum_with_no_negative_weight():
    a, b, c = np.random.default_rng(0).normal(size=(3, 2000))
    pool = LinearPool().fit(np.stack([a + 5, b, c], axis=1), 20 + 2 * a + b - 0.1 * c)
    assert pool.weights == pytest.approx([2, 1, 0], abs=0.02)
    assert pool.predict(np.array([[6.0, 1, 9]])) == pytest.approx([23], abs=0.05)


def test_a_class_that_is_never_held_out_is_still_predicted():
    _, truth, classes = simulated()
    seen = classes < 2
    pool = LogLinearPool().fit(truth[seen, None], classes[seen], np.ones(seen.sum()))
    assert (pool.predict(truth[:, None]).argmax(axis=1) == truth.argmax(axis=1)).all()
