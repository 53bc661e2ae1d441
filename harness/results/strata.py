"""Which predictions can be ranked against each other.

Each fold has its own model. A fold that tests more of a class trains on less of it, so its model
leans the other way, and ranking samples across folds scores a model without skill below chance.
"""

import numpy as np

# Comparing within folds ignores how the target differs between them. That is harmless if it is a
# small part of all its variance, or if folds hold several groups, so that most of the variance
# between groups is still seen.
OF_ALL, OF_THE_GROUPS = 0.15, 0.5
# With this much of the target's variance within folds, a model with skill varies within them.
WITHIN_FOLDS = 0.25
# The correlation with the training parts' mean target above which constant outputs are that mean.
# A fold of one sample is constant whatever the model, so such folds must match it closely.
FOLLOWS_THE_MEAN, FOLLOWS_IT_CLOSELY = 0.5, 0.99
ROUNDING = 1e-12


def centred(values: np.ndarray, strata: np.ndarray) -> np.ndarray:
    """(samples, columns), each minus the mean of its stratum."""
    return values - (_sums(values, strata) / np.maximum(np.bincount(strata), 1)[:, None])[strata]


def choose_strata(truth: np.ndarray, groups: np.ndarray, folds: np.ndarray) -> np.ndarray:
    """The folds or, where the target differs between them, as between patients, one stratum."""
    ignored, harmless = _between(truth, folds), OF_ALL * truth.var(axis=0)
    if (ignored > harmless + ROUNDING).any():
        harmless = np.maximum(harmless, OF_THE_GROUPS * _between(truth, _numbered(groups)))
    return folds if (ignored <= harmless + ROUNDING).all() else np.zeros_like(folds)


def is_constant(output: np.ndarray, truth: np.ndarray, folds: np.ndarray) -> bool:
    """Whether every fold's model gives one output, whatever the sample."""
    numbers, first, fold_of = np.unique(folds, return_index=True, return_inverse=True)
    by_fold = output[first]
    if not np.array_equal(output, by_fold[fold_of]):
        return False
    if _vary_within(truth, folds) or not np.ptp(by_fold, axis=0).any():
        return True
    # Where a fold has one label, a perfect model is constant in it too. Only one that ignores its
    # input follows the mean target of the other folds.
    others = (truth.sum(axis=0) - _sums(truth, fold_of)) / (
        len(folds) - np.bincount(fold_of)[:, None]
    )
    a, b = ((x - x.mean(axis=0)).ravel() for x in (by_fold, others))
    least = FOLLOWS_THE_MEAN if len(numbers) < len(folds) else FOLLOWS_IT_CLOSELY
    return bool(a @ b > least * np.linalg.norm(a) * np.linalg.norm(b))


def _vary_within(truth: np.ndarray, folds: np.ndarray) -> bool:
    return bool((_between(truth, folds) <= (1 - WITHIN_FOLDS) * truth.var(axis=0) + ROUNDING).all())


def _between(values: np.ndarray, strata: np.ndarray) -> np.ndarray:
    """Of each column's variance, the part between the strata's means."""
    return (values - centred(values, strata)).var(axis=0)


def _numbered(names: np.ndarray) -> np.ndarray:
    return np.unique(names, return_inverse=True)[1]


def _sums(values: np.ndarray, strata: np.ndarray) -> np.ndarray:
    return np.stack([np.bincount(strata, weights=column) for column in values.T], axis=1)
