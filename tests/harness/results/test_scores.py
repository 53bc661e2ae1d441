import numpy as np
import pytest
import simulated
from sklearn.metrics import confusion_matrix, f1_score

import toys
from harness import MetricSpec, Target
from harness.registry import installed
from harness.results.run import Run
from harness.results.scorer import Scorer
from harness.results.scores import score_run


def f1(run, seed, folds):
    truth = np.concatenate([run.record.truth[fold].targets for fold in folds])
    output = np.concatenate([run.units[seed, fold].output for fold in folds])
    return f1_score(truth, output.argmax(axis=1))


def test_a_seed_is_pooled_over_its_folds_and_the_spread_is_over_seeds(tmp_path):
    run = toys.run(tmp_path, seeds=3, overrides={"noise": 1.5}).run
    pooled = [f1(run, seed, [0, 1, 2]) for seed in range(3)]
    by_fold = [f1(run, seed, [fold]) for seed in range(3) for fold in range(3)]
    score = score_run(run, installed().metrics)["f1"]

    assert np.mean(pooled) != pytest.approx(np.mean(by_fold))
    assert (score.mean, score.std) == pytest.approx((np.mean(pooled), np.std(pooled)))
    assert (score.fold_mean, score.fold_std) == pytest.approx((np.mean(by_fold), np.std(by_fold)))


def test_one_seed_has_no_spread_and_only_fitting_metrics_appear(tmp_path):
    scores = score_run(toys.run(tmp_path, protocol="official").run, installed().metrics)

    assert (scores["accuracy"].std, scores["accuracy"].fold_std) == (None, None)
    assert {"specificity", "class_recall:ill"} <= scores.keys()
    assert "rmse" not in scores


def test_a_score_that_only_some_seeds_define_is_left_out(tmp_path):
    run = toys.run(tmp_path, protocol="official", seeds=2).run
    all_well = run.record.truth[0].model_copy(update={"targets": [0] * 12})
    units = {**run.units, (1, 0): run.units[1, 0].model_copy(update={"output": [[1, 0]] * 12})}
    scores = score_run(
        Run(run.record.model_copy(update={"truth": [all_well]}), units), installed().metrics
    )

    assert "precision" not in scores
    assert scores["accuracy"].per_seed[1] == 1


def by_scikit_learn(predictions):
    """Raises on one class, and on three."""
    tn, fp, fn, tp = confusion_matrix(predictions.truth, predictions.predicted).ravel()
    return (tp + tn) / (tp + tn + fp + fn)


def test_a_metric_that_needs_two_classes_is_given_nothing_else():
    metric = MetricSpec(name="pair", summary="", function=by_scikit_learn, needs_two_classes=True)
    predictions = simulated.run("a", 1.0).predictions(0)
    scorer = Scorer(metric)

    assert scorer(predictions) == 1
    assert np.isnan(scorer(predictions.take(predictions.truth == 1)))
    assert scorer.error is None
    assert not metric.applies_to(Target(name="three", classes=("a", "b", "c")))


@pytest.mark.parametrize("function", ["math:sqrt", "no_such_module:metric", "builtins:vars"])
@pytest.mark.parametrize("external", [None, "labels"])
def test_a_metric_that_fails_costs_only_its_own_score(function, external, caplog):
    broken = MetricSpec(name="broken", summary="", function=function)
    scores = score_run(simulated.run("a", external=external), [broken, *installed().metrics])

    assert (scores["accuracy"].mean, "broken" in scores) == (pytest.approx(0.8), False)
    (warning,) = caplog.messages
    assert warning.startswith("a has no broken: ")


@pytest.mark.parametrize(
    ("collapsed", "labels"),
    [
        ([(0, 0)], []),
        ([(1, 0), (1, 1)], ["predicts one class in 1 of 2 seeds"]),
        ([(0, 0), (0, 1), (1, 0), (1, 1)], ["predicts one class"]),
    ],
)
def test_one_class_is_said_of_whole_seeds_and_not_of_a_fold(collapsed, labels):
    run = simulated.run("a", seeds=2)
    for unit in collapsed:
        run.units[unit].output[:] = [[0.9, 0.1]] * 30
    assert run.labels == labels
