"""Weighing the members' out-of-fold predictions."""

from typing import Self

import numpy as np
from scipy.optimize import minimize, nnls
from scipy.special import log_softmax, softmax

MIN_PROBABILITY = 1e-6  # so that one confident mistake does not cost a member all its weight

Bounds = tuple[float | None, float | None]


class LogLinearPool:
    """The softmax of a weighted sum of the members' log probabilities, and a bias for each class.

    It minimises the log loss, so the weights are also a temperature: the pool is calibrated.
    Predictions are (samples, members, classes).
    """

    weight_bounds: Bounds = (0, None)
    bias_bounds: Bounds = (None, None)

    def fit(self, predictions: np.ndarray, classes: np.ndarray, sample_weights: np.ndarray) -> Self:
        logs, (_, members, width) = _logs(predictions), predictions.shape
        truth = np.eye(width)[classes]
        # Without a pull towards the plain mean, a perfect member's weight would diverge.
        mean = np.append(np.full(members, 1 / members), np.zeros(width))

        def loss_and_gradient(values: np.ndarray) -> tuple[float, np.ndarray]:
            pooled = log_softmax(values[:members] @ logs + values[members:], axis=1)
            errors = sample_weights[:, None] * (np.exp(pooled) - truth)
            loss = -sample_weights @ (truth * pooled).sum(axis=1)
            gradient = np.append(np.einsum("smc,sc->m", logs, errors), errors.sum(axis=0))
            return loss + ((values - mean) ** 2).sum() / 2, gradient + values - mean

        # A class that is never held out would be learnt as one that never occurs.
        bias_bounds = self.bias_bounds if truth.any(axis=0).all() else (0, 0)
        bounds = [self.weight_bounds] * members + [bias_bounds] * width
        best = minimize(loss_and_gradient, mean, jac=True, bounds=bounds).x
        self.weights, self.bias = best[:members], best[members:]
        return self

    def predict(self, predictions: np.ndarray) -> np.ndarray:
        return softmax(self.weights @ _logs(predictions) + self.bias, axis=1)


class Temperature(LogLinearPool):
    """The pool of one member, with no bias and a positive weight: the classes keep their order."""

    weight_bounds = (0.01, None)
    bias_bounds = (0, 0)


class LinearPool:
    """Least squares with no negative weight. Predictions are (samples, members)."""

    def fit(self, predictions: np.ndarray, targets: np.ndarray) -> Self:
        self.weights, _ = nnls(predictions - predictions.mean(axis=0), targets - targets.mean())
        self.bias = targets.mean() - predictions.mean(axis=0) @ self.weights
        return self

    def predict(self, predictions: np.ndarray) -> np.ndarray:
        return predictions @ self.weights + self.bias


def _logs(predictions: np.ndarray) -> np.ndarray:
    return np.log(np.maximum(predictions, MIN_PROBABILITY))
