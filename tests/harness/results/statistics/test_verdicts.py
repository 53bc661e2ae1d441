import numpy as np
import pytest
from scipy import stats
from simulated import evidence, metric

import toys
from harness import Evidence, Predictions, Target
from harness.leaderboard.summary import gather_evidence
from harness.results.statistics.verdicts import holm, judge


def first(right, of, seeds=2):
    """A deterministic model that has the first `right` samples right."""
    return np.tile(np.arange(of) < right, (seeds, 1))


def verdict(a, b):
    return judge({"a": a, "b": b})[0]


def errors(values):
    """A regression whose absolute errors are `values`: (seeds, samples)."""
    truth, groups = np.zeros(values.shape[1]), np.arange(values.shape[1])
    by_seed = [Predictions(Target(name="score"), truth, row, groups) for row in values]
    return Evidence.of(by_seed, metric("mae"))


def test_44_of_48_is_anywhere_from_80_to_97_percent():
    assert evidence(first(44, 48)).interval() == pytest.approx((0.80, 0.97), abs=0.005)


@pytest.mark.parametrize("scored_by", ["accuracy", "uar"])
@pytest.mark.parametrize("right", [0, 20])
def test_a_perfect_score_gets_wilsons_interval(right, scored_by):
    wilson = stats.binomtest(right, 20).proportion_ci(method="wilson")
    assert evidence(first(right, 20), scored_by=scored_by).interval() == pytest.approx(wilson)


def test_copies_within_a_group_add_no_evidence():
    alone = evidence(first(30, 40))
    copied = evidence(first(30, 40).repeat(9, axis=1), groups=np.arange(40).repeat(9))
    assert copied.interval() == pytest.approx(alone.interval())


def test_repeating_a_deterministic_model_adds_no_evidence():
    few, many = (verdict(evidence(first(44, 48, n)), evidence(first(40, 48, n))) for n in (2, 20))
    assert few.winner is None
    assert many.p_value == few.p_value
    assert many.interval == pytest.approx(few.interval)


@pytest.mark.parametrize("lead", range(1, 9))
def test_one_sided_disagreements_win_when_mcnemars_exact_test_says_so(lead):
    found = verdict(evidence(first(30 + lead, 48)), evidence(first(30, 48)))
    assert (found.winner == "a") == (stats.binomtest(lead, lead).pvalue < 0.05)


def test_equal_predictions_tie_with_an_interval_of_some_width():
    found = verdict(evidence(first(20, 20)), evidence(first(20, 20)))
    assert (found.difference, found.p_value, found.winner) == (0, 1, None)
    assert found.interval[0] < -0.1 < 0.1 < found.interval[1]


def test_without_seed_noise_it_is_the_paired_t_test_and_lower_errors_win():
    a, b = np.random.default_rng(0).uniform([[1], [1.4]], [[3], [3.4]], (2, 40))
    found, expected = (
        verdict(errors(np.stack([a, a])), errors(np.stack([b, b]))),
        stats.ttest_rel(a, b),
    )
    assert found.p_value == pytest.approx(expected.pvalue, rel=0.01)
    assert found.interval == pytest.approx(expected.confidence_interval())
    assert found.difference < 0
    assert found.winner == "a"


def test_without_test_noise_it_is_the_t_test_over_seeds():
    scores = np.array([2.1, 2.4, 2.2, 2.9, 2.5])
    found = verdict(errors(np.outer(scores, np.ones(30))), errors(np.full((2, 30), 2.0)))
    assert found.p_value == pytest.approx(stats.ttest_1samp(scores, 2).pvalue, rel=0.01)


@pytest.mark.parametrize(
    ("other", "reason"),
    [
        ({"right": first(10, 48, seeds=1)}, "one seed"),
        ({"right": first(10, 48), "folds": "other"}, "folds differ"),
        ({"right": first(10, 48), "groups": np.arange(48) // 2}, "folds differ"),
        ({"right": first(10, 48), "groups": np.zeros(48)}, "too few test groups"),
    ],
)
def test_what_cannot_be_paired_gets_no_verdict(other, reason):
    found = verdict(evidence(first(48, 48)), evidence(**other))
    assert (found.p_value, found.interval, found.winner) == (None, None, None)
    assert reason in found.no_verdict


def test_holm_steps_down_and_never_falls():
    assert holm([0.04, 0.01, 0.03, 0.9]) == pytest.approx([0.09, 0.04, 0.09, 0.9])
    assert holm([0.6, 0.7]) == [1, 1]


@pytest.mark.parametrize(
    ("declared", "overrides", "gets_verdict"),
    [(True, {}, True), (False, {}, False), (True, {"noise": 0.5}, False)],
)
def test_one_seed_is_enough_only_for_a_preset_declared_deterministic(
    tmp_path, declared, overrides, gets_verdict
):
    model = toys.model(deterministic=declared)
    row = gather_evidence(toys.run(tmp_path, of=model, seeds=1, overrides=overrides).run)
    [verdict] = judge({"a": row, "b": row})

    assert (verdict.p_value is not None) == gets_verdict


def test_a_score_that_no_group_moves_is_as_sure_as_its_samples():
    always_well = np.tile(np.arange(500) % 2 == 0, (2, 1))
    low, high = evidence(always_well, groups=np.arange(500) // 50, scored_by="uar").interval()
    assert (low, high) == pytest.approx((0.456, 0.544), abs=0.001)


def test_a_difference_of_shares_stays_within_one():
    erratic = evidence([np.arange(48) < 20, np.arange(48) < 47])
    assert verdict(erratic, evidence(first(10, 48))).interval == (-1, 1)
