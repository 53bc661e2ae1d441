"""The classifiers of Verkholyak 2021, section 7.4.3, each with its setting cross-validated."""

from collections.abc import Sequence
from functools import cache
from typing import TypeVar

import numpy as np
from sklearn.base import BaseEstimator, clone
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import GroupKFold
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from harness import BenchError, EstimatorModel, Examples, Inputs

from ...features.content_words import content_lemmas
from ...features.words import needs_any_script
from . import ClassifierParams
from .merit import selection_score

P = TypeVar("P", bound=ClassifierParams)

FOLDS = 3
# The settings that are tried. The first wins a tie.
INVERSE_STRENGTHS = (0.1, 1, 0.01, 0.001, 0.0001)
LEAF_SIZES = (1, 3, 9)
SMOOTHINGS = (0.1, 1, 0.001)  # as shares of a feature's variance


class TextClassifier(EstimatorModel[P]):
    """A subclass gives the `features` of the `texts`."""

    needs_validation = False
    any_script = False

    def texts(self, inputs: Inputs) -> Sequence[str]:
        if not self.params.content_words:
            return inputs.text
        lemmas = cache(content_lemmas)  # a whole dialogue is the text of each of its turns
        return [lemmas(text, self.context.language, self.any_script) for text in inputs.text]

    def fit(self, train: Examples, validation: Examples) -> None:
        self.any_script = needs_any_script(train.text)
        self.check(train)
        self.choice = self._best_candidate(train + validation)
        super().fit(train, validation)

    def check(self, train: Examples) -> None:
        """Raise if the features can say nothing about these texts."""

    def classifier(self) -> BaseEstimator:
        return self._candidates()[self.choice]

    regressor = classifier

    def _candidates(self) -> list[BaseEstimator]:
        heads = self._classifiers() if self.context.target.classes else self._regressors()
        if self.params.classifier not in heads:
            raise BenchError(f"classifier={self.params.classifier} cannot predict a number.")
        return [make_pipeline(StandardScaler(), head) for head in heads[self.params.classifier]]

    def _classifiers(self) -> dict[str, list[BaseEstimator]]:
        trees, weighted = self.params.trees, {"class_weight": "balanced"}
        forest = {"random_state": self.context.seed, **weighted}
        return {
            "logreg": [
                LogisticRegression(C=c, max_iter=2000, **weighted) for c in INVERSE_STRENGTHS
            ],
            "forest": [
                RandomForestClassifier(trees, min_samples_leaf=n, **forest) for n in LEAF_SIZES
            ],
            "bayes": [GaussianNB(var_smoothing=share) for share in SMOOTHINGS],
        }

    def _regressors(self) -> dict[str, list[BaseEstimator]]:
        trees, forest = self.params.trees, {"random_state": self.context.seed}
        return {
            "logreg": [Ridge(alpha=1 / c) for c in INVERSE_STRENGTHS],
            "forest": [
                RandomForestRegressor(trees, min_samples_leaf=n, max_features="sqrt", **forest)
                for n in LEAF_SIZES
            ],
        }

    def _best_candidate(self, examples: Examples) -> int:
        """The index of the candidate with the best out-of-fold predictions, pooled."""
        candidates, table, targets = self._candidates(), self.features(examples), examples.targets
        if not (folds := _folds(examples)):
            return 0
        truth = np.concatenate([targets[held_out] for _, held_out in folds])

        def held_out_score(candidate: BaseEstimator) -> float:
            predicted = [
                clone(candidate).fit(table[fit_rows], targets[fit_rows]).predict(table[held_out])
                for fit_rows, held_out in folds
            ]
            return selection_score(truth, np.concatenate(predicted), self.context.target)

        return int(np.argmax([held_out_score(candidate) for candidate in candidates]))


def _folds(examples: Examples) -> list[tuple[np.ndarray, np.ndarray]]:
    """Grouped folds, without any whose training samples all have the same target."""
    count = min(FOLDS, len(np.unique(examples.groups)))
    folds = GroupKFold(count).split(examples.targets, groups=examples.groups) if count > 1 else ()
    return [
        (fit_rows, held_out) for fit_rows, held_out in folds if np.ptp(examples.targets[fit_rows])
    ]
