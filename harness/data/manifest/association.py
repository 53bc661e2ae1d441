"""Whether something that is known of each sample goes with its label, beyond chance."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable

import numpy as np
from numpy.typing import ArrayLike

NEARLY_ALWAYS = 0.8  # a kappa: some diagnoses change between visits

# Strict, as a manifest has many columns and a false alarm stops a clean study.
_P_VALUE, _Z_SCORE = 0.001, 3.5
_FEWEST_REPEATS = 10
_MODERATE = 0.3  # Cramér's V
_FEWEST = 5  # samples a class: too few for that p, but a perfect match is still worth saying
_MOST_BINS = 8


def agreement(pairs: Iterable[tuple[Hashable, Hashable]]) -> float:
    """How far samples with one name share a label, as a kappa; 0 if chance would explain it."""
    labels_of = defaultdict(list)
    for name, label in pairs:
        labels_of[name].append(label)
    repeated = [labels for labels in labels_of.values() if len(labels) > 1]
    repeats = sum(len(labels) - 1 for labels in repeated)
    if repeats < _FEWEST_REPEATS:
        return 0
    observed = sum((len(labels) - 1) * _share_alike(labels) for labels in repeated) / repeats
    chance = _share_alike([label for labels in labels_of.values() for label in labels])
    if observed - chance <= _Z_SCORE * math.sqrt(chance * (1 - chance) / repeats):
        return 0
    return (observed - chance) / (1 - chance)


def predicts(values: ArrayLike, labels: ArrayLike) -> bool:
    """A chi-squared test over independent samples, with numbers in bins of equal size."""
    from scipy.special import chdtrc

    rows, columns = _binned(values), _binned(labels)
    counts = np.zeros((rows.max() + 1, columns.max() + 1))
    np.add.at(counts, (rows, columns), 1)
    if min(counts.shape) < 2:
        return False
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / len(rows)
    chi_squared = ((counts - expected) ** 2 / expected).sum()
    p_value = chdtrc((counts.shape[0] - 1) * (counts.shape[1] - 1), chi_squared)
    cramers_v = math.sqrt(chi_squared / len(rows) / (min(counts.shape) - 1))
    is_perfect = cramers_v > 0.999 and len(rows) >= _FEWEST * min(counts.shape)
    return bool(is_perfect or (p_value < _P_VALUE and cramers_v >= _MODERATE))


def _share_alike(labels: Collection[Hashable]) -> float:
    """Of all pairs of these labels."""
    return sum(n * (n - 1) for n in Counter(labels).values()) / (len(labels) * (len(labels) - 1))


def _binned(values: ArrayLike) -> np.ndarray:
    """Codes from 0, with no gaps. Whole numbers of an integer type are codes already."""
    array = np.asarray(values)
    bins = min(max(len(array) // 10, 2), _MOST_BINS)
    if array.dtype.kind == "f" and len(np.unique(array)) > bins:
        ordered = np.sort(array)
        ranks = np.searchsorted(ordered, array) + np.searchsorted(ordered, array, side="right")
        array = ranks * bins // (2 * len(array))  # equal values take their middle rank
    return np.unique(array, return_inverse=True)[1]
