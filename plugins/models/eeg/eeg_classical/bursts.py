"""How unevenly a signal's power comes in time, which a spectrum cannot tell."""

import numpy as np

from harness import Signal

from .scattering import HIGHEST, envelopes
from .spectral import log_spectrum
from .statistics import FLOOR, STATISTICS, log


def spectrum_and_bursts(signal: Signal, points: int, octaves: int) -> np.ndarray:
    return np.concatenate(
        [log_spectrum(signal, points), *(_bursts(channel, octaves) for channel in signal.values)]
    )


def _bursts(channel: np.ndarray, octaves: int) -> np.ndarray:
    """The shape of the signal, its slope and each octave's envelope. Gain and sign do not count."""
    bands = envelopes(channel, HIGHEST * 2.0 ** -np.arange(octaves), width=0.5)
    waves = np.stack([channel[1:], np.diff(channel)])
    kurtosis, skewness = STATISTICS["kurtosis"], STATISTICS["skewness"]
    variation = bands.std(axis=1) / (bands.mean(axis=1) + FLOOR)
    return np.r_[log(np.r_[variation, kurtosis(bands), kurtosis(waves)]), abs(skewness(waves))]
