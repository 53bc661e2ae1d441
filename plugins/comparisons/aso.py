"""Almost Stochastic Order: del Barrio, Cuesta-Albertos and Matrán 2018; Dror et al. 2019.

The violation ratio is the share of the squared distance between two quantile functions that lies
where a's is below b's. ε_min is its upper confidence bound, from a bootstrap. As in Ilias
2024, section 4.3, the scores are those of every fold of every seed.
"""

import hashlib
from functools import cache

import numpy as np
from scipy.special import ndtri

from harness import Evidence

ALPHA = 0.05
MIN_SCORES = 3
RESAMPLES = 1000
STEP = 0.005  # between the quantiles at which the integrals are evaluated


def eps_min(a: Evidence, b: Evidence, comparisons: int) -> float | None:
    """0 if a is better than b at every quantile, 1 if it is worse."""
    if not (scores := oriented(a, b)):
        return None
    ours, theirs = (np.sort(side) for side in scores)
    resampled = _ratios(ours[_resamples(len(ours), "a")], theirs[_resamples(len(theirs), "b")])
    # The paper scales the deviation by √(nm / (n + m)) and the bound by its inverse.
    bound = _ratios(ours, theirs) - ndtri(ALPHA / comparisons) * resampled.std()
    return min(float(bound), 1.0)


def oriented(a: Evidence, b: Evidence) -> tuple[np.ndarray, np.ndarray] | None:
    """Both rows' scores, with higher better; None if either has too few, or neither varies."""
    ours, theirs = _scores(a), _scores(b)
    if min(len(ours), len(theirs)) < MIN_SCORES:
        return None
    # Between two constants, the smallest lead would count as certain dominance.
    return (ours, theirs) if np.ptp(ours) or np.ptp(theirs) else None


def _scores(row: Evidence) -> np.ndarray:
    # The ratio has no scale, so equal scores that differ in their last bit must be made equal.
    scores = row.metric.sign * (row.per_seed if row.per_fold is None else row.per_fold).round(12)
    if row.per_fold is not None and np.array_equal(scores[1:], scores[:-1], equal_nan=True):
        scores = scores[:1]  # repeating a deterministic model adds no evidence
    return scores[np.isfinite(scores)]


def violation_ratio(a: np.ndarray, b: np.ndarray) -> float:
    return float(_ratios(np.sort(a), np.sort(b)))


def _ratios(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Of scores sorted along the last axis. Equal distributions give one half."""
    in_a, in_b, widths, violable = _steps(a.shape[-1], b.shape[-1])
    gaps = a[..., in_a] - b[..., in_b]
    distance, violation = gaps**2 @ widths, np.minimum(gaps, 0) ** 2 @ violable
    return np.divide(violation, distance, out=np.full_like(distance, 0.5), where=distance > 0)


@cache
def _steps(n: int, m: int) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The stretches on which both quantile functions are flat: each one's ranks and widths.

    Published figures count the first quantile in the distance but never as a violation, which
    lowers the ratio by about STEP. So does this, to give the same numbers.
    """
    ranks = np.ceil(np.outer(np.arange(STEP, 1, STEP), [n, m])).astype(int) - 1
    stretches, widths = np.unique(ranks, axis=0, return_counts=True)
    violable = widths - (np.arange(len(widths)) == 0)
    return stretches[:, 0], stretches[:, 1], widths.astype(float), violable.astype(float)


@cache
def _resamples(size: int, side: str) -> np.ndarray:
    """Sorted ranks, (RESAMPLES, size). Drawn from a hash, which no library upgrade can change."""
    stream = hashlib.shake_256(side.encode()).digest(4 * RESAMPLES * size)
    draws = np.frombuffer(stream, dtype="<u4").reshape(RESAMPLES, size) % size
    return np.sort(draws).astype(np.intp)
