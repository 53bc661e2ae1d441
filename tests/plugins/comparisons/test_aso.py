import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import norm
from simulated import metric

from harness import Evidence, UnavailableError
from harness_plugins.comparisons import aso, aso_deepsig

A = [0.83, 0.85, 0.875, 0.9, 0.92]
B = [0.79, 0.8, 0.84, 0.86, 0.93]

SCORES = st.lists(st.integers(30, 48).map(lambda right: right / 48), min_size=3, max_size=25)


def scores(values, scored_by="accuracy"):
    return Evidence(metric(scored_by), np.array(values))


@pytest.fixture(scope="module")
def deepsig_aso():
    pytest.importorskip("deepsig")
    return sys.modules["deepsig.aso"]


@pytest.mark.filterwarnings("ignore:Division by zero")
@given(a=SCORES, b=SCORES)
def test_the_violation_ratio_is_deepsigs(deepsig_aso, a, b):
    a, b = np.array(a), np.array(b)
    theirs = deepsig_aso.compute_violation_ratio(a, b, dt=aso.STEP)
    assert aso.violation_ratio(a, b) == pytest.approx(theirs, abs=1e-12)


@pytest.mark.usefixtures("deepsig_aso")
def test_eps_min_is_deepsigs_within_bootstrap_noise_and_the_global_generator_is_kept():
    before = np.random.get_state()[1].copy()  # noqa: NPY002
    theirs = aso_deepsig.eps_min(scores(A), scores(B), 1)
    assert 0.1 < theirs < 0.9
    assert aso.eps_min(scores(A), scores(B), 1) == pytest.approx(theirs, abs=0.06)
    assert np.array_equal(np.random.get_state()[1], before)  # noqa: NPY002


def test_without_deepsig_the_error_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "deepsig", None)
    with pytest.raises(UnavailableError, match=r"pip install 'bench-harness\[deepsig\]'"):
        aso_deepsig.eps_min(scores(A), scores(B), 1)


def test_bonferroni_widens_the_bound_as_comparisons_grow():
    ratio = aso.violation_ratio(np.array(A), np.array(B))
    one, ten = (aso.eps_min(scores(A), scores(B), count) - ratio for count in (1, 10))
    assert ten / one == pytest.approx(norm.isf(0.005) / norm.isf(0.05))


def test_it_respects_the_metrics_direction():
    low, high = [1, 2, 3], [4, 5, 6]
    assert aso.eps_min(scores(high), scores(low), 1) == 0
    assert aso.eps_min(scores(low, "rmse"), scores(high, "rmse"), 1) == 0
    assert aso.eps_min(scores(high, "rmse"), scores(low, "rmse"), 1) > 0.99


def test_scores_that_differ_in_their_last_bit_are_equal():
    rounded_up, exact = scores([0.1 + 0.2, 0.5, 0.7]), scores([0.3, 0.5, 0.7])
    assert aso.eps_min(rounded_up, exact, 1) == aso.eps_min(exact, exact, 1) >= 0.5


def test_two_rows_that_no_seed_moves_give_no_value():
    assert aso.eps_min(scores([0.91] * 3), scores([0.9] * 3), 1) is None
    assert aso.eps_min(scores([0.1 + 0.2, 0.3, 0.3]), scores([0.2] * 3), 1) is None
    assert aso.eps_min(scores([0.95] * 3), scores(A), 1) == 0


def test_under_cross_validation_it_compares_the_folds_of_all_seeds():
    def by_fold(*seeds):
        return Evidence(metric("accuracy"), np.mean(seeds, axis=1), per_fold=np.array(seeds))

    a, b = by_fold(A, np.add(A, 0.001), np.add(A, 0.002)), by_fold(B, B, np.add(B, 0.001))
    assert aso.eps_min(scores(a.per_seed), scores(b.per_seed), 1) == 0
    flat = scores(a.per_fold.ravel()), scores(b.per_fold.ravel())
    assert aso.eps_min(a, b, 1) == aso.eps_min(*flat, 1) > 0.1

    repeated = aso.eps_min(by_fold(A, A, A), by_fold([*B, np.nan]), 1)
    assert repeated == aso.eps_min(scores(A), scores(B), 1)


def test_fewer_than_three_runs_give_no_value():
    assert aso.eps_min(scores(A), scores(B[:2]), 1) is None


def test_the_resamples_are_pinned_so_that_boards_do_not_move():
    assert aso.eps_min(scores(A), scores(B), 1) == pytest.approx(0.473093, abs=1e-6)
