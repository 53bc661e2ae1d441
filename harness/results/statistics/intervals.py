"""Intervals for scores with a bound, near which they are skewed: shares, and errors."""

import math

from scipy.special import ndtri

from .estimate import ALPHA, NEGLIGIBLE, Estimate, Interval

# A good score's loss comes from rare bad speakers or seeds, and a handful often includes none. So
# away from the bound, a variance with FEW degrees of freedom counts SKEW times. By simulation.
FEW, SKEW = 30, 2


def share_interval(estimate: Estimate, n_samples: float, n_groups: int) -> Interval:
    """Of a score from 0 to 1, which one sample can move by 1 / `n_samples`."""
    low, high = _wilson(estimate, n_samples, n_groups)
    far_low, far_high = _wilson(_skewed(estimate, FEW), n_samples, n_groups)
    return (far_low, high) if estimate.value >= 0.5 else (low, far_high)


def error_interval(estimate: Estimate) -> Interval:
    """Of a positive error, on a log scale. Large errors are rare in a test set of any size."""
    value, largest = estimate.value, math.log(1e6)
    below, above = (each.margin() / value for each in (estimate, _skewed(estimate, math.inf)))
    return value * math.exp(-below), value * math.exp(min(above, largest))


def _skewed(estimate: Estimate, few: float) -> Estimate:
    noises = (
        n._replace(variance=n.variance * SKEW) if n.freedom < few else n for n in estimate.noises
    )
    return Estimate(estimate.value, tuple(noises))


def _wilson(estimate: Estimate, n_samples: float, n_groups: int) -> Interval:
    """Wilson's interval, for as many independent samples as would give the estimate's variance.

    If no group moves the score, the samples count; for a perfect score, only the groups.
    """
    share = estimate.value
    if estimate.variance < NEGLIGIBLE:
        size = n_samples if 0 < share < 1 else min(n_groups, n_samples)
        quantile = -ndtri(ALPHA / 2)
    else:
        size = min(share * (1 - share) / estimate.variance, n_samples)
        quantile = estimate.margin() / math.sqrt(estimate.variance)
    pull = quantile**2 / size
    centre = (share + pull / 2) / (1 + pull)
    margin = math.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return max(centre - margin, 0.0), min(centre + margin, 1.0)
