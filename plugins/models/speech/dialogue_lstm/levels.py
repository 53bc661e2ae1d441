"""From a regressed rating to the classes' probabilities, and from a class to a rating."""

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax

from .scale import HIGHEST, LOWEST, Scale

TEMPERATURES = (0.05, 20.0)  # in points of the scale


def log_probabilities(ratings: np.ndarray, scale: Scale, temperature: float) -> np.ndarray:
    """The adjacent-categories model: (ratings, classes).

    A level's log-odds against the one below are (rating − their threshold) / temperature. So at
    any temperature the likeliest class is the one that thresholding gives, which a normal
    distribution around the rating would not ensure: a wide one never picks the middle class.
    """
    steps = (ratings[:, None] - scale.thresholds) / temperature
    logits = np.pad(steps.cumsum(axis=1), ((0, 0), (1, 0)))
    return log_softmax(logits[:, scale.ranks], axis=1)


def likeliest_temperature(ratings: np.ndarray, classes: np.ndarray, scale: Scale) -> float:
    def log_loss(temperature: float) -> float:
        return -log_probabilities(ratings, scale, temperature)[range(len(classes)), classes].mean()

    return float(minimize_scalar(log_loss, bounds=TEMPERATURES).x)


def central_ratings(classes: np.ndarray, scale: Scale) -> np.ndarray:
    """The middle of each class's part of the scale."""
    edges = np.array([LOWEST, *scale.thresholds, HIGHEST])
    return ((edges[:-1] + edges[1:]) / 2)[np.take(scale.ranks, classes)]
