"""Correlations of the predictions with the truth, each taken from its stratum's mean."""

import math

import numpy as np

from harness import Predictions


def pearson(predictions: Predictions) -> float:
    return _correlation(predictions, predictions.truth_columns, predictions.ranking)


def spearman(predictions: Predictions) -> float:
    return _correlation(predictions, _ranks(predictions.truth), _ranks(predictions.ranking))


def ccc(predictions: Predictions) -> float:
    """Pearson's r times Lin's penalty for an output of another mean or spread than the truth."""
    truth, output = predictions.truth, predictions.output
    if math.isnan(r := pearson(predictions)):
        return r
    shift = truth.mean() - output.mean()
    return r * 2 * truth.std() * output.std() / (truth.var() + output.var() + shift**2)


def mcc(predictions: Predictions) -> float:
    """The correlation of the one-hot decisions, which is Gorodkin's form for any classes."""
    return _correlation(predictions, predictions.truth_columns, predictions.decisions)


def _correlation(predictions: Predictions, truth: np.ndarray, output: np.ndarray) -> float:
    if not np.ptp(predictions.truth):
        return math.nan
    a, b = (predictions.centred(x.reshape(len(x), -1)).ravel() for x in (truth, output))
    spread = np.linalg.norm(a) * np.linalg.norm(b)
    return float(np.clip(a @ b / spread, -1, 1)) if spread else 0.0


def _ranks(values: np.ndarray) -> np.ndarray:
    """Tied values share the mean of their ranks. scipy.stats would take a second to import."""
    _, level, counts = np.unique(values, return_inverse=True, return_counts=True)
    return (counts.cumsum() - (counts - 1) / 2)[level]
