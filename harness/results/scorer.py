"""Calling a metric, which is a plugin's code and may fail."""

import math

import numpy as np

from ..specs.base import load
from ..specs.metric import MetricSpec
from .predictions import Predictions


class Scorer:
    """A metric's function that never raises: where it has no score, it gives NaN."""

    def __init__(self, metric: MetricSpec) -> None:
        self.metric = metric
        self.function = metric.function
        self.error: str | None = None  # of the latest call that raised

    def __call__(self, predictions: Predictions) -> np.ndarray:
        """One score or, for a `per_class` metric, one a class."""
        shape = (predictions.target.width,) if self.metric.per_class else ()
        if self.metric.needs_two_classes and not np.ptp(predictions.truth):
            return np.full(shape, np.nan)
        try:
            self.function = load(self.function)  # once, as a grid has thousands of folds to score
            return np.asarray(self.function(predictions), dtype=float).reshape(shape)
        except Exception as error:
            self.error = f"{type(error).__name__}: {error}"
            return np.full(shape, np.nan)

    def by_name(self, predictions: Predictions) -> dict[str, float]:
        """The scores that are defined, under the names that tables give them."""
        names = self.metric.score_names(predictions.target)
        scores = zip(names, self(predictions).ravel().tolist(), strict=True)
        return {name: score for name, score in scores if math.isfinite(score)}
