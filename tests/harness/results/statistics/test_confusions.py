"""Scoring by confusion matrices must give exactly what scoring the samples gives."""

import numpy as np
import pytest
from simulated import metric

from harness import Evidence, Predictions, Target
from harness.registry import built_in
from harness.results.statistics.chance import against_chance
from harness.results.statistics.confusions import scores_by_confusion
from harness.specs.base import load

MOOD = Target(name="mood", classes=("calm", "sad", "angry"))
METRICS = [each for each in built_in().metrics if each.applies_to(MOOD) and not each.per_class]


@pytest.fixture
def by_seed():
    """The last class is in one group only, and two seeds are the same."""
    random, rows = np.random.default_rng(0), np.arange(30)
    truth = np.where(rows < 2, 2, random.integers(2, size=30))
    outputs = random.dirichlet([1, 1, 1], size=(2, 30))[[0, 1, 0]]
    return [Predictions(MOOD, truth, output, rows // 3, rows // 10) for output in outputs]


def statistics(by_seed, spec):
    evidence = Evidence.of(by_seed, spec)
    jackknife = evidence.jackknife and (evidence.jackknife.by_group, evidence.jackknife.by_fold)
    return evidence.per_fold, jackknife, against_chance(by_seed, evidence)


@pytest.mark.parametrize("spec", METRICS, ids=lambda spec: spec.name)
def test_the_shortcut_changes_no_number(by_seed, spec):
    long_way = spec.replace(function=lambda p: load(spec.function)(p.take(np.arange(len(p)))))
    np.testing.assert_equal(statistics(by_seed, spec), statistics(by_seed, long_way))


def forgiving(predictions):
    try:
        return predictions.output.mean()
    except Exception:
        return 0


def test_only_a_metric_that_reads_no_sample_takes_it(by_seed):
    def shortcut(spec):
        return scores_by_confusion(by_seed, spec, by_seed[0].truth, by_seed[0].folds)

    assert all(shortcut(metric(name)).shape == (3, 3) for name in ("accuracy", "uar", "f1_macro"))
    assert shortcut(metric("auroc")) is None
    assert shortcut(metric("accuracy").replace(function=forgiving)) is None
