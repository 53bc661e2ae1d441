"""The adapter that makes a scikit-learn estimator a model."""

from abc import abstractmethod
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator

from ..data.inputs import Examples, Inputs
from .calibration import TemperatureScaled
from .inner_folds import grouped_folds
from .interface import Model, P

CALIBRATION_FOLDS = 5


class EstimatorModel(Model[P]):
    """A scikit-learn model: implement `features`, and `classifier` or `regressor`.

    It trains on the train and validation parts together, as it has no epoch to select. A
    classifier without `predict_proba` gets probabilities from a temperature, which is fitted on
    held-out groups.

    Parameters
    ----------
    params : Params
        The model's parameters, kept as `self.params`.
    context : Context
        The target, seed and device, kept as `self.context`.

    Attributes
    ----------
    estimator : sklearn.base.BaseEstimator
        The fitted estimator.

    Examples
    --------
    >>> from sklearn.linear_model import LogisticRegression
    >>> from harness import EstimatorModel
    >>> class WordCount(EstimatorModel):
    ...     def features(self, inputs):
    ...         return [[len(text.split())] for text in inputs.text]
    ...
    ...     def classifier(self):
    ...         return LogisticRegression()
    """

    @property
    def needs_validation(self) -> bool:
        """False, unless a subclass has its own `fit`, which may select something on that part."""
        return type(self).fit is not EstimatorModel.fit

    @abstractmethod
    def features(self, inputs: Inputs) -> Any:
        """The estimator's input, one row per sample. Fitted steps belong in the estimator."""

    @abstractmethod
    def classifier(self) -> BaseEstimator:
        """An unfitted classifier or pipeline. `fit` seeds every `random_state` that is None."""

    def regressor(self) -> BaseEstimator:
        """An unfitted regressor or pipeline. Needed only if the model supports regression."""
        raise NotImplementedError(f"{type(self).__name__} has no regressor.")

    def fit(self, train: Examples, validation: Examples) -> None:
        examples = train + validation
        classify = self.context.target.kind == "classification"
        estimator = self.classifier() if classify else self.regressor()
        unseeded = [
            name
            for name, value in estimator.get_params().items()
            if name.endswith("random_state") and value is None
        ]
        estimator.set_params(**dict.fromkeys(unseeded, self.context.seed))
        features, targets = self.features(examples.inputs), examples.targets
        if classify and not hasattr(estimator, "predict_proba"):
            folds = grouped_folds(examples, self.context.target, CALIBRATION_FOLDS)
            self.estimator = TemperatureScaled(estimator).fit(features, targets, folds)
        else:
            self.estimator = estimator.fit(features, targets)

    def predict(self, inputs: Inputs) -> np.ndarray:
        if self.context.target.kind == "classification":
            return self.estimator.predict_proba(self.features(inputs))
        return self.estimator.predict(self.features(inputs))
