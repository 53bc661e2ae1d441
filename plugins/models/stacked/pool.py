"""Weighing the members' out-of-fold predictions."""

from typing import Self

import numpy as np
from scipy.optimize import minimize, nnls
from scipy.special import log_softmax, softmax

LEAST_PROBABILITY = 1e-6  # so that one sure mistake does not cost a member all its weight


class LogLinearPool:
    """The softmax of a weighted sum of the members' log probabilities, and a bias for each class.

    It minimises the log loss, so the weights are also a temperature: the pool is calibrated.
    Opinions are (samples, members, classes).
    """

    def fit(self, opinions: np.ndarray, classes: np.ndarray, sample_weights: np.ndarray) -> Self:
        logs, (_, members, width) = _logs(opinions), opinions.shape
        truth = np.eye(width)[classes]
        # Without a pull towards the plain mean, a faultless member would weigh infinitely.
        mean = np.append(np.full(members, 1 / members), np.zeros(width))

        def loss_and_gradient(values: np.ndarray) -> tuple[float, np.ndarray]:
            pooled = log_softmax(values[:members] @ logs + values[members:], axis=1)
            errors = sample_weights[:, None] * (np.exp(pooled) - truth)
            loss = -sample_weights @ (truth * pooled).sum(axis=1)
            gradient = np.append(np.einsum("smc,sc->m", logs, errors), errors.sum(axis=0))
            return loss + ((values - mean) ** 2).sum() / 2, gradient + values - mean

        bounds = [(0, None)] * members + [(None, None)] * width
        best = minimize(loss_and_gradient, mean, jac=True, bounds=bounds).x
        self.weights, self.bias = best[:members], best[members:]
        return self

    def predict(self, opinions: np.ndarray) -> np.ndarray:
        return softmax(self.weights @ _logs(opinions) + self.bias, axis=1)


class LinearPool:
    """Least squares with no negative weight. Opinions are (samples, members)."""

    def fit(self, opinions: np.ndarray, numbers: np.ndarray) -> Self:
        self.weights, _ = nnls(opinions - opinions.mean(axis=0), numbers - numbers.mean())
        self.bias = numbers.mean() - opinions.mean(axis=0) @ self.weights
        return self

    def predict(self, opinions: np.ndarray) -> np.ndarray:
        return opinions @ self.weights + self.bias


def _logs(opinions: np.ndarray) -> np.ndarray:
    return np.log(np.maximum(opinions, LEAST_PROBABILITY))
