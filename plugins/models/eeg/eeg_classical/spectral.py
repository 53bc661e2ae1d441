"""Features from the Fourier transform."""

from collections.abc import Mapping, Sequence

import numpy as np

from harness import BenchError, Signal

from ...features.eeg_spectra import short_time_power, welch_power
from .params import Band, Statistic
from .statistics import describe, log

BANDS: dict[Band, tuple[float, float]] = {  # in Hz, up to but not including the second
    "delta": (0.5, 4),
    "theta": (4, 8),
    "alpha": (8, 13),
    "beta": (13, 30),
    "gamma": (30, 100),
}


def log_spectrum(signal: Signal, points: int) -> np.ndarray:
    _, power = welch_power(signal, points)
    return log(power).ravel()


def band_statistics(
    signal: Signal, seconds: float, statistics: Mapping[Band, Sequence[Statistic]]
) -> np.ndarray:
    """Statistics of the STFT's magnitudes in each band that the sampling rate reaches."""
    frequencies, power = short_time_power(signal, seconds)
    features = []
    for band, (low, high) in BANDS.items():
        magnitudes = np.sqrt(power[..., (low <= frequencies) & (frequencies < high)])
        if band in statistics and magnitudes.size:
            features.append(describe(magnitudes.reshape(len(power), -1), statistics[band]))
    if not features:
        raise BenchError(
            f"At {signal.rate:g} Hz, windows of {seconds:g} s hold no frequency of the "
            f"{' or '.join(statistics)} band. Choose another model or other bands."
        )
    return np.concatenate(features)
