"""Scores of the order that the probabilities put the samples in."""

import math

import numpy as np

from harness import Predictions


def auroc(predictions: Predictions) -> float:
    """The chance that a class's sample outranks another of its stratum, averaged over classes."""
    present = np.unique(predictions.truth)
    if len(present) < 2:
        return math.nan
    areas = []
    # Of two classes, either's curve mirrors the other's.
    for class_ in present[1:] if predictions.target.width == 2 else present:
        # Ranks that go on from stratum to stratum, so that one sorted array serves them all.
        start = predictions.strata * len(predictions)
        ranks = start + np.unique(predictions.ranking[:, class_], return_inverse=True)[1]
        own = predictions.truth == class_
        others = np.sort(ranks[~own])
        first, below, not_above, last = np.searchsorted(
            others, [start[own], ranks[own], ranks[own] + 1, start[own] + len(predictions)]
        )
        areas.append(((below + not_above) / 2 - first).sum() / (last - first).sum())
    return float(np.mean(areas))


def auprc(predictions: Predictions) -> float:
    """Average precision: the precision at each threshold, weighted by the recall that it adds."""
    present, target = np.unique(predictions.truth), predictions.target
    if len(present) < 2:
        return math.nan
    areas = []
    for class_ in [target.classes.index(target.positive)] if target.positive else present:
        hits, false_alarms = _curve(predictions, class_)
        areas.append(np.diff(hits, prepend=0) @ (hits / (hits + false_alarms)) / hits[-1])
    return float(np.mean(areas))


def sensitivity_at_90(predictions: Predictions) -> float:
    return _sensitivity_at(predictions, specificity=0.90)


def sensitivity_at_95(predictions: Predictions) -> float:
    return _sensitivity_at(predictions, specificity=0.95)


def _sensitivity_at(predictions: Predictions, specificity: float) -> float:
    """Read off the ROC curve, which is straight across tied samples."""
    target = predictions.target
    hits, false_alarms = _curve(predictions, target.classes.index(target.positive))
    if not (hits[-1] and false_alarms[-1]):
        return math.nan
    allowed = round((1 - specificity) * false_alarms[-1], 9)
    return float(np.interp(allowed, np.r_[0, false_alarms], np.r_[0, hits])) / hits[-1]


def _curve(predictions: Predictions, class_: int) -> tuple[np.ndarray, np.ndarray]:
    """The true and false positives at each threshold, from the highest. One serves all folds."""
    level = np.unique(-predictions.ranking[:, class_], return_inverse=True)[1]
    hits = np.bincount(level, weights=predictions.truth == class_).cumsum()
    return hits, np.bincount(level).cumsum() - hits
