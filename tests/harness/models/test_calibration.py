"""An estimator without probabilities is calibrated on groups that it has not seen."""

import numpy as np
import pytest
from scipy.special import expit
from sklearn.calibration import CalibratedClassifierCV
from sklearn.svm import SVC

from harness import Context, EstimatorModel, Examples, Params, Target
from harness.models.inner_folds import grouped_folds


class Svm(EstimatorModel):
    def features(self, inputs):
        return inputs.features

    def classifier(self):
        return SVC(C=10)


def examples_of(features, targets, groups):
    return Examples(
        list(map(str, range(len(targets)))), {"features": features}, targets, {}, groups
    )


def fitted(examples):
    target = Target(name="state", classes=tuple(map(str, np.unique(examples.targets))))
    model = Svm(Params(), Context(target))
    model.fit(examples, examples.take([]))
    return model


def by_speaker(labels, signal, seed=0):
    """Five samples a speaker, which resemble each other and, by `signal`, their class."""
    random, speakers = np.random.default_rng(seed), np.tile(np.arange(len(labels)), 5)
    voices = random.normal(size=(len(labels), 20)) + signal * np.eye(20)[labels]
    features = voices[speakers] + random.normal(0, 0.05, (len(speakers), 20))
    return examples_of(features, np.array(labels)[speakers], speakers)


def test_recognising_the_speaker_earns_no_confidence():
    train, unseen = (by_speaker([0, 1] * 30, signal=0, seed=seed) for seed in (0, 1))
    ungrouped = CalibratedClassifierCV(SVC(C=10), method="temperature", cv=5, ensemble=False)

    leaking = ungrouped.fit(train.features, train.targets).predict_proba(unseen.features)

    assert leaking.max(axis=1).mean() > 0.9
    assert fitted(train).predict(unseen.inputs).max(axis=1).mean() < 0.6


@pytest.mark.parametrize("classes", [2, 3])
def test_it_is_scikit_learns_temperature_scaling_on_grouped_folds(classes):
    train = by_speaker(list(range(classes)) * 15, signal=3)
    model = fitted(train)
    folds = grouped_folds(train, model.context.target, 5)
    theirs = CalibratedClassifierCV(SVC(C=10), method="temperature", cv=folds, ensemble=False)

    expected = theirs.fit(train.features, train.targets).predict_proba(train.features)

    assert model.predict(train.inputs) == pytest.approx(expected, abs=1e-4)


def test_a_class_with_one_group_is_learnt_and_the_others_calibrate():
    train = by_speaker([0, 1] * 10 + [2], signal=3)

    model = fitted(train)

    assert model.estimator.scale != 1
    assert (model.predict(train.inputs).argmax(axis=1) == train.targets).all()


@pytest.mark.parametrize("groups", [[0, 0, 0, 0], [0, 1, 0, 1], [0, 1, 2, 1]])
def test_with_too_few_groups_the_scores_are_not_scaled(groups):
    features, targets = np.array([[0.0], [3], [1], [2]]), np.array([0, 1, 0, 1])
    train = examples_of(features, targets, np.array(groups))
    scores = SVC(C=10).fit(features, targets).decision_function(features)

    assert fitted(train).predict(train.inputs)[:, 1] == pytest.approx(expit(2 * scores))
