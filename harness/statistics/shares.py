"""The interval of a score from 0 to 1."""

import math

from scipy.special import ndtri

from .estimate import ALPHA, NEGLIGIBLE, Estimate, Interval

# Near 100%, the loss comes from rare bad speakers or seeds, and a handful often includes none.
# So on the side of 50%, a variance with FEW degrees of freedom counts SKEW times. By simulation.
FEW, SKEW = 30, 2


def share_interval(estimate: Estimate, n_samples: int, n_groups: int) -> Interval:
    skewed = tuple(
        noise._replace(variance=noise.variance * SKEW) if noise.freedom < FEW else noise
        for noise in estimate.noises
    )
    low, high = _wilson(estimate, n_samples, n_groups)
    far_low, far_high = _wilson(Estimate(estimate.value, skewed), n_samples, n_groups)
    return (far_low, high) if estimate.value >= 0.5 else (low, far_high)


def _wilson(estimate: Estimate, n_samples: int, n_groups: int) -> Interval:
    """Wilson's interval, for as many independent samples as would give the estimate's variance.

    If no group moves the score, the samples count; for a perfect score, only the groups.
    """
    share = estimate.value
    if estimate.variance < NEGLIGIBLE:
        size: float = n_samples if 0 < share < 1 else n_groups
        quantile = -ndtri(ALPHA / 2)
    else:
        size = min(share * (1 - share) / estimate.variance, n_samples)
        quantile = estimate.margin() / math.sqrt(estimate.variance)
    pull = quantile**2 / size
    centre = (share + pull / 2) / (1 + pull)
    margin = math.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return max(centre - margin, 0.0), min(centre + margin, 1.0)
