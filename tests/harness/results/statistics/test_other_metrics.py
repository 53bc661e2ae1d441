"""Verdicts and intervals where a class is rare, or the score is an error."""

from dataclasses import replace

import numpy as np
import pytest
from simulated import STATE, metric, outputs

from harness import Evidence, Predictions, Target

TRIALS = [60, pytest.param(2000, marks=pytest.mark.slow)]


def rare(right, ill, scored_by):
    """A deterministic model, on 60 samples of which the first few are ill."""
    truth = (np.arange(60) < ill).astype(int)
    predictions = Predictions(STATE, truth, outputs(truth, right), np.arange(60))
    return replace(Evidence.of([predictions], metric(scored_by)), deterministic=True)


def rate(happened, trials):
    random = np.random.default_rng(0)
    share = np.mean([happened(random) for _ in range(trials)])
    print(f" {share:.1%} of {trials}")
    return share, 2 * np.sqrt(0.05 * 0.95 / trials)


def test_a_perfect_uar_on_five_patients_is_not_as_sure_as_sixty_samples():
    low, _ = rare(np.ones(60, bool), 5, "uar").interval()
    assert low == pytest.approx(0.72, abs=0.005)  # Wilson's, for 10 of 10


@pytest.mark.parametrize("trials", TRIALS)
@pytest.mark.parametrize("scored_by", ["uar", "f1_macro"])
def test_equal_models_rarely_differ_on_a_rare_class(scored_by, trials):
    def differ(random):
        a, b = (rare(random.random(60) < 0.75, 5, scored_by) for _ in range(2))
        return abs((gap := a.minus(b)).value) > gap.margin()

    share, error = rate(differ, trials)
    assert share <= 0.05 + error


@pytest.mark.parametrize("trials", TRIALS)
@pytest.mark.parametrize("ill", [5, 10])
def test_the_interval_of_uar_covers_it_on_a_rare_class(ill, trials):
    def covers(random):
        low, high = rare(random.random(60) < 0.85, ill, "uar").interval()
        return low <= 0.85 <= high

    share, error = rate(covers, trials)
    assert share >= 0.95 - error


@pytest.mark.parametrize("trials", TRIALS)
@pytest.mark.parametrize(
    ("errors", "rmse", "samples"), [("normal", 1, 10), ("normal", 1, 48), ("laplace", 2**0.5, 48)]
)
def test_the_interval_of_rmse_covers_it_and_is_positive(errors, rmse, samples, trials):
    def covers(random):
        output, groups = getattr(random, errors)(size=samples), np.arange(samples)
        predictions = Predictions(Target(name="score"), np.zeros(samples), output, groups)
        low, high = Evidence.of([predictions], metric("rmse")).interval()
        assert low > 0
        return low <= rmse <= high

    share, error = rate(covers, trials)
    assert share >= 0.95 - error
