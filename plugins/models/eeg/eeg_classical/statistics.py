"""Statistics of (channels, values), one number a channel.

Those of amplitude are logarithms, as amplitudes span orders of magnitude and depend on the unit.
"""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.signal import periodogram

from ...features.eeg_spectra import entropy, shares
from .params import Statistic

FLOOR = 1e-30  # keeps a flat channel finite, and lies below any real power, even in volts


def log(values: np.ndarray) -> np.ndarray:
    return np.log(values + FLOOR)


def _moment(values: np.ndarray, order: int, weights: np.ndarray | None = None) -> np.ndarray:
    """The mean (order 1), the variance (2), or a standardised moment: 0 if nothing varies."""
    weights = shares(np.ones_like(values) if weights is None else weights)
    mean = (weights * values).sum(axis=1, keepdims=True)
    variance = (weights * (values - mean) ** 2).sum(axis=1, keepdims=True)
    if order <= 2:
        return (mean, variance)[order - 1][:, 0]
    return (weights * ((values - mean) / np.sqrt(variance + FLOOR)) ** order).sum(axis=1)


def _spectral_moment(values: np.ndarray, order: int) -> np.ndarray:
    """A moment of the frequency, in cycles a point, weighted by its power."""
    frequencies, power = periodogram(values)
    return _moment(frequencies, order, power)


STATISTICS: dict[Statistic, Callable[[np.ndarray], np.ndarray]] = {
    "magnitude": lambda x: log(np.abs(x).mean(axis=1)),
    "peak": lambda x: log(np.abs(x).max(axis=1)),
    "energy": lambda x: log((x**2).mean(axis=1)),
    "deviation": lambda x: log(x.std(axis=1)),
    "variance": lambda x: log(x.var(axis=1)),
    "skewness": lambda x: _moment(x, 3),
    "kurtosis": lambda x: _moment(x, 4),
    "entropy": lambda x: entropy(x**2),
    "spectral_centroid": lambda x: _spectral_moment(x, 1),
    "spectral_spread": lambda x: np.sqrt(_spectral_moment(x, 2)),
    "spectral_skewness": lambda x: _spectral_moment(x, 3),
}


def describe(values: np.ndarray, statistics: Sequence[Statistic]) -> np.ndarray:
    """The first statistic of every channel, then the second, and so on."""
    return np.concatenate([STATISTICS[name](values) for name in statistics])
