from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics as sk

from harness import Predictions, Target
from harness.registry import installed
from harness.results.scores import score


def scores(truth, output, positive=None):
    output = np.array(output, dtype=float)
    classes = tuple("abcde"[: output.shape[1]]) if output.ndim == 2 else ()
    target = Target(name="t", classes=classes, positive=positive)
    predictions = Predictions(target, np.array(truth), output, np.arange(len(truth)))
    return score(predictions, installed().metrics)


def binary(truth, probabilities):
    return scores(truth, [[1 - p, p] for p in probabilities], positive="b")


def draw(seed, classes):
    """Every class occurs, and coarse probabilities make ties."""
    random = np.random.default_rng(seed)
    truth = np.append(np.arange(classes), random.integers(classes, size=random.integers(30)))
    weights = random.integers(1, 5, size=(len(truth), classes))
    return truth, weights / weights.sum(axis=1, keepdims=True)


@given(st.integers(0, 10**6), st.integers(2, 5))
def test_scores_of_any_classes_agree_with_scikit_learn(seed, classes):
    truth, output = draw(seed, classes)
    predicted = output.argmax(axis=1)
    prf = partial(sk.precision_recall_fscore_support, truth, predicted, zero_division=0)
    of_ranking = output[:, 1] if classes == 2 else output
    expected = {
        "accuracy": sk.accuracy_score(truth, predicted),
        "uar": sk.balanced_accuracy_score(truth, predicted),
        "precision_macro": prf(average="macro")[0],
        "f1_macro": prf(average="macro")[2],
        "auroc": sk.roc_auc_score(truth, of_ranking, multi_class="ovr"),
        "auprc": sk.average_precision_score(np.eye(classes)[truth], output),
        "mcc": sk.matthews_corrcoef(truth, predicted),
        "brier": sk.brier_score_loss(truth, output),
        "nll": sk.log_loss(truth, output),
    }
    for index, name in enumerate(["precision", "recall", "f1"]):
        expected[f"{name}_weighted"] = prf(average="weighted")[index]
        expected |= {f"class_{name}:{'abcde'[c]}": prf()[index][c] for c in range(classes)}
    found = scores(truth, output)

    assert found.keys() - expected.keys() == {"ece", "ace"}
    assert {name: found[name] for name in expected} == pytest.approx(expected)


@given(st.integers(0, 10**6), st.sampled_from([0, 1]))
def test_binary_scores_are_about_the_positive_class(seed, positive):
    truth, output = draw(seed, 2)
    pair = truth, output.argmax(axis=1)
    found = scores(truth, output, positive="ab"[positive])

    assert [found[name] for name in ("precision", "recall", "f1", "specificity")] == pytest.approx(
        [
            sk.precision_score(*pair, pos_label=positive, zero_division=0),
            sk.recall_score(*pair, pos_label=positive),
            sk.f1_score(*pair, pos_label=positive),
            sk.recall_score(*pair, pos_label=1 - positive),
        ]
    )


def test_errors_of_numbers():
    found = scores([1.0, 2, 3], [2.0, 2, -1])
    assert (found["rmse"], found["mae"]) == pytest.approx(((17 / 3) ** 0.5, 5 / 3))


@given(st.integers(0, 10**6))
def test_correlations_agree_with_scipy_and_lin(seed):
    random = np.random.default_rng(seed)
    truth = np.append([0.0, 9], random.integers(9, size=20))
    output = truth / 2 + random.integers(6, size=len(truth))
    (of_truth, shared), (_, of_output) = np.cov(truth, output, bias=True)
    found = scores(truth, output)

    assert found["pearson"] == pytest.approx(stats.pearsonr(truth, output).statistic)
    assert found["spearman"] == pytest.approx(stats.spearmanr(truth, output).statistic)
    shift = truth.mean() - output.mean()
    assert found["ccc"] == pytest.approx(2 * shared / (of_truth + of_output + shift**2))


@given(st.integers(0, 10**6), st.sampled_from([0, 1]))
def test_the_curves_are_about_the_positive_class(seed, positive):
    truth, output = draw(seed, 2)
    pair = truth == positive, output[:, positive]
    false_alarms, hits, _ = sk.roc_curve(*pair)
    found = scores(truth, output, positive="ab"[positive])

    assert found["auprc"] == pytest.approx(sk.average_precision_score(*pair))
    assert found["sensitivity_at_90"] == pytest.approx(np.interp(0.1, false_alarms, hits))
    assert found["sensitivity_at_95"] == pytest.approx(np.interp(0.05, false_alarms, hits))


def test_what_the_model_leaves_undefined_counts_as_zero():
    found = binary([0, 1, 1], [0.1, 0.2, 0.3])
    assert (found["precision"], found["f1"], found["precision_macro"]) == (0, 0, 1 / 6)


def test_what_the_samples_leave_undefined_is_left_out():
    assert not {"recall", "auroc"} & binary([0, 0], [0.1, 0.9]).keys()

    no_third_class = scores([0, 1, 1], [[0.8, 0.1, 0.1], [0.1, 0.8, 0.1], [0.1, 0.2, 0.7]])
    assert no_third_class["uar"] == 0.75
    assert no_third_class["auroc"] == 1
    assert "class_recall:c" not in no_third_class


def test_ece_is_about_the_top_label_even_for_two_classes():
    # Both are 75% sure, one rightly: |0.5 − 0.75|. Binning the positive class would give 0.5.
    assert binary([0, 0], [0.25, 0.75])["ece"] == pytest.approx(0.25)


def test_ece_bins_are_closed_on_the_right_so_certainty_has_no_bin_of_its_own():
    assert binary([0, 1], [1.0, 0.95])["ece"] == pytest.approx(0.475)  # |0.5 − 0.975|
    assert binary([0, 1], [0.7, 0.65])["ece"] == pytest.approx(0.175)
    assert binary([0, 1], [0.7, 0.75])["ece"] == pytest.approx((0.7 + 0.25) / 2)


def test_ace_averages_over_classes_and_ranges_of_equal_count():
    probabilities = np.linspace(0.025, 0.975, 20)  # in pairs, their means are 0.05, 0.15, … 0.95
    assert binary([0, 1] * 10, probabilities)["ace"] == pytest.approx(0.25)
    assert binary([0] * 10 + [1] * 10, probabilities)["ace"] == pytest.approx(0.25)
    assert binary([0] * 20, probabilities)["ace"] == pytest.approx(0.5)


def test_a_constant_calibrated_model_has_no_ace_in_any_order():
    assert binary([1] * 5 + [0] * 15, [0.25] * 20)["ace"] == pytest.approx(0)


def test_a_certain_mistake_is_finite():
    assert binary([0], [1.0])["nll"] == pytest.approx(36.04, abs=0.01)
