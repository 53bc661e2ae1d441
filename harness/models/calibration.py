"""Probabilities for a classifier that gives only scores."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax, softmax
from sklearn.base import BaseEstimator, clone
from sklearn.utils import _safe_indexing, indexable

from .inner_folds import Split

LOG_SCALE_BOUNDS = (-10, 10)


class TemperatureScaled:
    """The softmax of a classifier's scaled scores. Unlike Platt scaling, it keeps their order.

    `CalibratedClassifierCV` does the same, but only with folds that hold out every sample once.
    Grouped folds cannot do that if some class has a single group.
    """

    def __init__(self, classifier: BaseEstimator) -> None:
        self.classifier = classifier

    def fit(self, features: Any, targets: np.ndarray, folds: Sequence[Split]) -> Self:
        """The scale minimises the held-out log loss. It is 1 unless two classes are held out."""
        features, targets = indexable(features, targets)
        self.classes_, labels = np.unique(targets, return_inverse=True)
        truth = np.array([labels[row] for _, held_out in folds for row in held_out])
        self.scale = 1.0
        if len(set(truth)) > 1:
            logits = [self._held_out_logits(features, targets, fold) for fold in folds]
            self.scale = _likeliest_scale(np.concatenate(logits), truth)
        self.classifier.fit(features, targets)
        return self

    def predict_proba(self, features: Any) -> np.ndarray:
        return softmax(self.scale * _logits(self.classifier, features), axis=1)

    def predict(self, features: Any) -> np.ndarray:
        return self.classes_[self.predict_proba(features).argmax(axis=1)]

    def _held_out_logits(self, features: Any, targets: np.ndarray, fold: Split) -> np.ndarray:
        fit_rows, held_out = fold
        fitted = clone(self.classifier).fit(_safe_indexing(features, fit_rows), targets[fit_rows])
        return _logits(fitted, _safe_indexing(features, held_out))


def _logits(classifier: BaseEstimator, features: Any) -> np.ndarray:
    scores = np.asarray(classifier.decision_function(features), dtype=float)
    scores = scores.reshape(len(scores), -1)
    return np.hstack([-scores, scores]) if scores.shape[1] == 1 else scores  # two classes have one


def _likeliest_scale(logits: np.ndarray, truth: np.ndarray) -> float:
    def log_loss(log_scale: float) -> float:
        logs = log_softmax(np.exp(log_scale) * logits, axis=1)
        return float(-logs[np.arange(len(truth)), truth].mean())

    return float(np.exp(minimize_scalar(log_loss, bounds=LOG_SCALE_BOUNDS).x))
