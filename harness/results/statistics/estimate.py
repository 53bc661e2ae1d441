"""A number with several independent sources of error."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from scipy.special import ndtri, stdtrit

ALPHA = 0.05
SMALLEST_P = 1e-6
NEGLIGIBLE = 1e-20  # a variance that is only rounding error

Interval = tuple[float, float]


class Noise(NamedTuple):
    variance: float
    freedom: float  # of the variance's estimate; infinite if it is known
    at_most: float = math.inf  # a bound on the variance, from other evidence

    def squared_margin(self, alpha: float) -> float:
        estimated = self.variance * stdtrit(self.freedom, alpha / 2) ** 2
        if math.isinf(self.at_most):
            return estimated
        return min(estimated, self.at_most * ndtri(alpha / 2) ** 2)


@dataclass(frozen=True)
class Estimate:
    value: float
    noises: tuple[Noise, ...]

    @property
    def variance(self) -> float:
        return sum(noise.variance for noise in self.noises)

    def margin(self, alpha: float = ALPHA) -> float:
        """Half the width of the 1 − alpha interval, by Banerjee 1961.

        Each variance gets the t quantile of its own degrees of freedom. Welch's pooled degrees
        would trust two or three seeds too far whenever they happen to agree.
        """
        return math.sqrt(sum(noise.squared_margin(alpha) for noise in self.noises))

    def interval(self) -> Interval:
        margin = self.margin()
        return self.value - margin, self.value + margin
