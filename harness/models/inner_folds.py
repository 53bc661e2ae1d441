"""Splits that a model makes within its own training samples. No group is ever on both sides."""

import warnings

import numpy as np
from sklearn.model_selection import GroupKFold, StratifiedGroupKFold

from ..data.inputs import Examples
from ..specs.task import Target

Split = tuple[np.ndarray, np.ndarray]  # the rows to fit on, and the rows that are held out


def grouped_folds(examples: Examples, target: Target, count: int, least: int = 1) -> list[Split]:
    """Up to `count` folds, stratified by class. There are none if there are too few groups.

    A fold is left out if it would fit on fewer than `least` samples of some class.
    """
    targets, groups = examples.targets, examples.groups
    count = min(count, len(set(groups)))
    if not target.classes:
        return list(GroupKFold(count).split(targets, groups=groups)) if count > 1 else []
    classes, sizes = np.unique(targets, return_counts=True)
    if (count := min(count, sizes.max())) < 2:
        return []
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The least populated class")
        folds = list(StratifiedGroupKFold(count).split(targets, targets, groups))
    return [
        (fit_rows, held_out)
        for fit_rows, held_out in folds
        if len(held_out) and all((targets[fit_rows] == each).sum() >= least for each in classes)
    ]
