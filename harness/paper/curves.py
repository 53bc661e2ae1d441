"""ROC and precision-recall curves whose areas are the scores `auroc` and `auprc`."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from sklearn.metrics import precision_recall_curve, roc_curve

from ..results.predictions import Predictions


class Curve(NamedTuple):
    """Points from x = 0 to x = 1, joined by straight lines. Where x repeats, it jumps."""

    x: np.ndarray
    y: np.ndarray


def roc(by_seed: Sequence[Predictions]) -> Curve:
    """The mean over seeds and classes of the strata's curves, each weighted by its pairs."""
    return _mean([_roc(seed, class_) for seed in by_seed for class_ in _classes(seed)])


def precision_recall(by_seed: Sequence[Predictions]) -> Curve:
    """The mean over seeds and classes, in steps. One threshold serves all folds."""
    classes = _classes(by_seed[0]) if by_seed[0].target.positive else np.unique(by_seed[0].truth)
    return _mean([_precision_recall(seed, class_) for seed in by_seed for class_ in classes])


def _classes(predictions: Predictions) -> list[int]:
    """Of two classes, the positive one or else the second."""
    target = predictions.target
    if target.width > 2:
        return np.unique(predictions.truth).tolist()
    return [target.classes.index(target.positive) if target.positive else 1]


def _roc(predictions: Predictions, class_: int) -> Curve:
    own, scores = predictions.truth == class_, predictions.ranking[:, class_]
    if predictions.target.width == 2 and class_ == 0:
        # `auroc` ranks by the second column, and 1 − p can tie where p does not.
        scores = -predictions.ranking[:, 1]
    strata = [predictions.strata == stratum for stratum in np.unique(predictions.strata)]
    mixed = [rows for rows in strata if np.ptp(own[rows].astype(int))]
    curves = [Curve(*roc_curve(own[rows], scores[rows])[:2]) for rows in mixed]
    return _mean(curves, [own[rows].sum() * (~own[rows]).sum() for rows in mixed])


def _precision_recall(predictions: Predictions, class_: int) -> Curve:
    own, scores = predictions.truth == class_, predictions.ranking[:, class_]
    precision, recall, _ = precision_recall_curve(own, scores, drop_intermediate=True)
    # Each threshold's precision holds over the recall that the threshold adds.
    return Curve(np.repeat(recall[::-1], 2)[1:-1], np.repeat(precision[-2::-1], 2))


def _mean(curves: Sequence[Curve], weights: Sequence[int] | None = None) -> Curve:
    """Exact at every corner and jump of every curve, so its area is the mean of theirs."""
    x = np.unique(np.concatenate([curve.x for curve in curves]))
    y = np.average([_both_sides(curve, x) for curve in curves], axis=0, weights=weights)
    return Curve(np.repeat(x, 2), y.ravel())


def _both_sides(curve: Curve, x: np.ndarray) -> np.ndarray:
    """(points, 2): the curve's height as it reaches each x, and as it leaves."""
    first, beyond = np.searchsorted(curve.x, x), np.searchsorted(curve.x, x, side="right")
    heights = np.stack([curve.y[first], curve.y[beyond - 1]], axis=1)
    between = first == beyond
    after, before = first[between], first[between] - 1
    share = (x[between] - curve.x[before]) / (curve.x[after] - curve.x[before])
    heights[between] = (curve.y[before] + share * (curve.y[after] - curve.y[before]))[:, None]
    return heights
