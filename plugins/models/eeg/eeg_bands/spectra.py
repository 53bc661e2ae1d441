"""Each window's power and covariance in each band."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from scipy import fft
from scipy.signal.windows import hann

from harness import BenchError, Signal

from ...features.eeg_spectra import shares
from ...features.raw_eeg import live_windows, preprocessed

FLOOR = 1e-30  # of power: it gives a flat channel equal shares, and lies below any real power


def band_power(signal: Signal, **options: Any) -> np.ndarray:
    """(windows, bands, channels)"""
    return np.stack([(abs(band) ** 2).sum(axis=2) for band in _bands(signal, **options)], axis=1)


def band_covariance(signal: Signal, **options: Any) -> np.ndarray:
    """(windows, bands, channels, channels). Its diagonals are `band_power`."""
    return np.stack([(band @ band.conj().mT).real for band in _bands(signal, **options)], axis=1)


def log_relative(power: np.ndarray) -> np.ndarray:
    """From `band_power`, each band's share of its channel's power: (windows, features)."""
    return np.log(shares(power.mT + FLOOR)).reshape(len(power), -1)


def _bands(
    signal: Signal, steps: Mapping[str, Any], seconds: float | None, edges: Sequence[float]
) -> Iterator[np.ndarray]:
    """For each band, its Fourier coefficients: (windows, channels, frequencies)."""
    signal = preprocessed(signal, **steps)
    windows = live_windows(signal, seconds)
    windows = windows - windows[..., :1]  # exact for a flat channel, which its mean may not be
    windows -= windows.mean(axis=2, keepdims=True)
    points = windows.shape[2]
    windows *= hann(points, sym=False) / points
    spectrum, hz = fft.rfft(windows), fft.rfftfreq(points, 1 / signal.rate)

    passed = (steps.get("highpass", 0) <= hz) & (hz < steps.get("lowpass", np.inf))
    bands = [passed & (low <= hz) & (hz < high) for low, high in pairwise(sorted(edges))]
    if len(bands := [band for band in bands if band.any()]) < 2:
        raise BenchError(
            f"At {signal.rate:g} Hz, windows of {points / signal.rate:g} s hold frequencies of "
            "fewer than two bands. Change window_seconds, band_edges or the filters."
        )
    return (spectrum[..., band] for band in bands)
