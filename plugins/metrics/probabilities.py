"""Scores of calibration. ECE and ACE are those of Ilias 2024, section 4.2.2.3."""

import numpy as np

from harness import Predictions

BINS = 10


def ece(predictions: Predictions) -> float:
    """Bin m holds the confidences in ((m − 1) / M, m / M], so 1.0 falls in the last."""
    confidence = predictions.output.max(axis=1)
    correct = predictions.predicted == predictions.truth
    bins = np.searchsorted(np.arange(1, BINS) / BINS, confidence)
    return np.abs(np.bincount(bins, weights=correct - confidence)).sum() / len(predictions)


def ace(predictions: Predictions) -> float:
    """The mean gap between probability and frequency, over each class's ranges of equal count.

    Samples of equal probability share their hits, so their order cannot change the score.
    """
    ranges = min(BINS, len(predictions))
    sizes = len(predictions) // ranges + (np.arange(ranges) < len(predictions) % ranges)
    gaps = []
    for class_, probability in enumerate(predictions.output.T):
        levels, level_of, counts = np.unique(probability, return_inverse=True, return_counts=True)
        frequency = np.bincount(level_of, weights=predictions.truth == class_) / counts
        errors = np.repeat(frequency - levels, counts)
        gaps.append(np.abs(np.add.reduceat(errors, sizes.cumsum() - sizes)) / sizes)
    return float(np.mean(gaps))


def brier(predictions: Predictions) -> float:
    width = predictions.target.width
    squared = ((predictions.output - np.eye(width)[predictions.truth]) ** 2).sum(axis=1).mean()
    return squared / 2 if width == 2 else squared


def nll(predictions: Predictions) -> float:
    """A probability of 0 counts as the machine epsilon, so one mistake is costly but finite."""
    of_truth = predictions.output[np.arange(len(predictions)), predictions.truth]
    return -np.log(np.maximum(of_truth, np.finfo(float).eps)).mean()
