"""The adapter that makes a scikit-learn estimator a model."""

from abc import abstractmethod
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.calibration import CalibratedClassifierCV

from .data.inputs import Examples, Inputs
from .model import Model, P

CALIBRATION_FOLDS = 5


class EstimatorModel(Model[P]):
    """A scikit-learn model: implement `features`, and `classifier` or `regressor`.

    It trains on the train and validation parts together, as it has no epoch to select. A
    classifier without `predict_proba` is calibrated to give probabilities.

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
        if classify and not hasattr(estimator, "predict_proba"):
            # Unlike Platt scaling, a temperature leaves the class with the highest score on top.
            folds = np.clip(np.bincount(examples.targets).min(), 2, CALIBRATION_FOLDS)
            estimator = CalibratedClassifierCV(
                estimator, method="temperature", cv=int(folds), ensemble=False
            )
        self.estimator = estimator.fit(self.features(examples.inputs), examples.targets)

    def predict(self, inputs: Inputs) -> np.ndarray:
        if self.context.target.kind == "classification":
            return self.estimator.predict_proba(self.features(inputs))
        return self.estimator.predict(self.features(inputs))
