"""Choosing on validation: the features (section 6.2.4), and the classifier and its C (6.3.3)."""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin, clone
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, SVR, LinearSVC, LinearSVR

from harness import EstimatorModel, Examples

from ...estimators import on_standardised_targets
from ..text_vectors.merit import selection_score
from .params import ChoiceParams, Classifier

P = TypeVar("P", bound=ChoiceParams)
Subset = tuple[int, ...]

KERNELS = ("poly", "rbf", "sigmoid")


class ChoosingModel(EstimatorModel[P]):
    """Selects a classifier on the validation part, then refits it on both parts."""

    def preparation(self) -> TransformerMixin:
        """What turns the `features` into the classifier's input."""
        return StandardScaler()

    def fit(self, train: Examples, validation: Examples) -> None:
        self.choose(train, validation)
        super().fit(train, validation)

    def choose(self, train: Examples, validation: Examples) -> None:
        """Set `estimator` to the candidate that, fitted on `train`, does best on `validation`."""
        preparation = self.preparation()
        x_train = preparation.fit_transform(self.features(train.inputs))
        x_validation = preparation.transform(self.features(validation.inputs))
        heads = {
            (kind, c): self.head(kind, c).fit(x_train, train.targets)
            for kind in self.params.classifiers
            for c in self.params.c
        }
        kind, c = max(
            heads,
            key=lambda key: self.selection_score(heads[key].predict(x_validation), validation),
        )
        self.estimator = Pipeline([("preparation", preparation), ("head", heads[kind, c])])
        self.context.artifacts["classifier.txt"] = f"{kind}, C = {c:g}\n"

    def classifier(self) -> BaseEstimator:
        return clone(self.estimator)

    def regressor(self) -> BaseEstimator:
        return clone(self.estimator)

    def head(self, kind: Classifier, c: float) -> Any:
        heads = _classifiers if self.context.target.classes else _regressors
        return heads(c)[kind]

    def selection_score(self, predicted: np.ndarray, truth: Examples) -> float:
        return selection_score(truth.targets, predicted, self.context.target)


def _classifiers(c: float) -> dict[str, Any]:
    settings = {"C": c, "class_weight": "balanced"}
    return {
        "linear": LogisticRegression(max_iter=2000, **settings),
        "linear_svm": LinearSVC(dual=False, **settings),
        # With ties broken, the class that it predicts is the one that it scores highest.
        **{f"{k}_svm": SVC(kernel=k, break_ties=True, **settings) for k in KERNELS},
    }


def _regressors(c: float) -> dict[str, Any]:
    linear_svr = LinearSVR(C=c, dual=False, loss="squared_epsilon_insensitive")
    return {
        "linear": Ridge(alpha=1 / c),
        "linear_svm": on_standardised_targets(linear_svr),
        **{f"{k}_svm": on_standardised_targets(SVR(kernel=k, C=c)) for k in KERNELS},
    }


def best_subset(width: int, score: Callable[[Subset], float], beam: int, largest: int) -> Subset:
    """The best of the columns' subsets, and of equally good ones the smallest.

    Each size extends the `beam` best subsets of the size before, so a wide beam tries them all.
    """
    scores: dict[Subset, float] = {}
    best: list[Subset] = [()]
    for _ in range(min(width, largest)):
        larger = {tuple(sorted([*s, new])) for s in best for new in range(width) if new not in s}
        tried = {subset: score(subset) for subset in sorted(larger)}
        best = sorted(tried, key=tried.__getitem__, reverse=True)[:beam]
        scores |= tried
    return max(scores, key=scores.__getitem__)
