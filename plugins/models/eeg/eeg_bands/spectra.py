"""Power, covariance and coherence in each band, from each window's Fourier transform."""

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
# Beside a flat channel some features are mere rounding errors, which standardising would magnify.
DECIMALS = 10


def band_power(signal: Signal, **options: Any) -> np.ndarray:
    """(windows, bands, channels)"""
    return np.stack([(abs(band) ** 2).sum(axis=2) for band in _bands(signal, **options)], axis=1)


def band_covariance(signal: Signal, **options: Any) -> np.ndarray:
    """(windows, bands, channels, channels). Its diagonals are `band_power`."""
    return np.stack([_covariance(band) for band in _bands(signal, **options)], axis=1)


def log_relative(power: np.ndarray) -> np.ndarray:
    """From `band_power`, each band's share of its channel's power: (windows, features)."""
    return np.log(shares(power.mT + FLOOR)).reshape(len(power), -1)


def spectrum_and_coherence(signal: Signal, shrinkage: float, **options: Any) -> np.ndarray:
    """Means over the windows, to which a loud window adds no more than a quiet one."""
    bands = list(_bands(signal, **options))
    spectra = np.log(abs(np.concatenate(bands, axis=2)) ** 2 + FLOOR).mean(axis=0)
    relative = spectra - spectra.mean(axis=1, keepdims=True)
    coherences = (_log_coherence(_covariance(band), shrinkage) for band in bands)
    return np.concatenate([relative.ravel(), *coherences]).round(DECIMALS)


def shrunk(covariances: np.ndarray, shrinkage: float) -> np.ndarray:
    """Towards a multiple of the identity, so that none is singular."""
    power = np.linalg.diagonal(covariances).mean(axis=-1)[..., None, None] + FLOOR
    return (1 - shrinkage) * covariances + shrinkage * power * np.eye(covariances.shape[-1])


def _covariance(band: np.ndarray) -> np.ndarray:
    return (band @ band.conj().mT).real


def _log_coherence(covariances: np.ndarray, shrinkage: float) -> np.ndarray:
    """The upper triangle of the matrix logarithm of the channels' in-phase coherence."""
    mean = (covariances / (np.linalg.trace(covariances)[:, None, None] + FLOOR)).mean(axis=0)
    deviations = np.sqrt(mean.diagonal() + FLOOR)
    values, vectors = np.linalg.eigh(shrunk(mean / np.outer(deviations, deviations), shrinkage))
    return (vectors * np.log(values) @ vectors.T)[np.triu_indices(len(mean))]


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
