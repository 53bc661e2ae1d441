"""The score by which Verkholyak 2021 selects settings."""

import numpy as np

from harness import Target


def selection_score(truth: np.ndarray, predicted: np.ndarray, target: Target) -> float:
    """The UAR over the classes that occur; for a number, minus the mean squared error."""
    if not target.classes:
        return -float(np.mean((truth - predicted) ** 2))
    recalls = [np.mean(predicted[truth == label] == label) for label in np.unique(truth)]
    return round(float(np.mean(recalls)), 12)  # a tie must not depend on the order of a sum
