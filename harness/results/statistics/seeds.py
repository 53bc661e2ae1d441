"""How far a score moves with the seed, when a row has only a few seeds to show it.

Two or three scores hardly give a variance. But the seeds' differences on each test group and fold
do give, precisely, the variance that the score would have if those moved independently. The true
variance is that times a design effect, which is above 1 where a seed is lucky everywhere at once.
The rows that are compared estimate the design effect together.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri, stdtrit

from .estimate import ALPHA, NEGLIGIBLE, Noise


@dataclass(frozen=True)
class SeedVariance:
    """Three estimates of the variance of one seed's score."""

    seeds: int
    observed: float  # from the seeds' scores
    by_group: float = 0  # if a seed's luck were independent from one test group to the next
    by_fold: float = 0  # or from one fold to the next

    @property
    def independent(self) -> float:
        return max(self.by_group, self.by_fold)

    def of_mean(self, design_effect: float = math.inf) -> Noise:
        """The noise of the mean over seeds, bounded if a design effect is known."""
        at_most = math.inf
        if self.independent > NEGLIGIBLE:
            # The jackknife over test groups has already counted `by_group`.
            at_most = max(design_effect * self.independent, self.observed) - self.by_group
        variance = max(self.observed, self.independent)
        return Noise(variance / self.seeds, self.seeds - 1, at_most / self.seeds)


def interaction_variance(left_out: np.ndarray) -> float:
    """The jackknife variance of a seed's lead over the others, from (seeds, blocks) scores."""
    seeds, blocks = left_out.shape
    leads = left_out - left_out.mean(axis=0)
    return (blocks - 1) * float(leads.var(axis=1).sum()) / (seeds - 1)


def design_effect(rows: Iterable[SeedVariance]) -> float:
    """A cautious estimate of observed over independent variance. Infinite if no row gives one."""
    varying = [row for row in rows if row.seeds > 1 and row.independent > NEGLIGIBLE]
    if not varying:
        return math.inf
    ratios = np.array([max(row.observed / row.independent, NEGLIGIBLE) for row in varying])
    freedoms = np.array([row.seeds - 1 for row in varying])
    # Each ratio is its own weight, so that steady rows cannot vouch for an erratic one.
    weights = ratios / ratios.sum()
    # Satterthwaite's, less one row's: an erratic row may have looked steady by luck.
    freedom = max(1 / (weights**2 / freedoms).sum() - freedoms.min(), freedoms.min())
    uncertainty = (stdtrit(freedom, ALPHA / 2) / ndtri(ALPHA / 2)) ** 2
    return max(float(weights @ ratios * uncertainty), 1.0)
