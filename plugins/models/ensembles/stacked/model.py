"""Stacked generalisation (Wolpert 1992), and temperature scaling as a stack of one."""

from abc import abstractmethod
from typing import TypeVar

import numpy as np
from sklearn.utils.class_weight import compute_sample_weight

from harness import EnsembleModel, Examples, Inputs

from . import CalibratedParams, HeldOutParams, StackedParams
from .pool import LinearPool, LogLinearPool, Temperature

P = TypeVar("P", bound=HeldOutParams)


class HeldOutPool(EnsembleModel[P]):
    """The pool is fitted on the members' predictions for held-out groups."""

    needs_validation = False  # a member that needs such a part splits one off

    @abstractmethod
    def fit_pool(self, predictions: np.ndarray, targets: np.ndarray) -> LogLinearPool | LinearPool:
        """What turns the members' predictions into the model's."""

    def fit(self, train: Examples, validation: Examples) -> None:
        folds = self.params.folds
        self.pool = self.fit_pool(*self.held_out_predictions(train + validation, folds))
        self.members = self.fit_members(train, validation, step=(folds, folds + 1))

    def predict(self, inputs: Inputs) -> np.ndarray:
        return self.pool.predict(self.member_predictions(self.members, inputs))


class Stacked(HeldOutPool[StackedParams]):
    def fit_pool(self, predictions: np.ndarray, targets: np.ndarray) -> LogLinearPool | LinearPool:
        if not self.context.target.classes:
            return LinearPool().fit(predictions, targets)
        weights = compute_sample_weight("balanced", targets) ** self.params.balance
        return LogLinearPool().fit(predictions, targets, weights / weights.mean())


class Calibrated(HeldOutPool[CalibratedParams]):
    def fit_pool(self, predictions: np.ndarray, targets: np.ndarray) -> Temperature:
        return Temperature().fit(predictions, targets, np.ones(len(targets)))
