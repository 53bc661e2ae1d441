"""Spectra of EEG signals, and measures of their shape."""

import numpy as np
from scipy.signal import spectrogram, welch
from scipy.special import entr

from harness import Signal


def welch_power(signal: Signal, points: int) -> tuple[np.ndarray, np.ndarray]:
    """Frequencies in Hz, and the power density (channels, frequencies), on windows of `points`."""
    window = min(points, signal.values.shape[1])
    return welch(signal.values, signal.rate, nperseg=window, nfft=points)


def short_time_power(signal: Signal, seconds: float) -> tuple[np.ndarray, np.ndarray]:
    """Frequencies in Hz, and the power density (channels, frames, frequencies).

    The frames are Hann windows that overlap by half. A shorter signal makes one frame.
    """
    points = max(2, round(seconds * signal.rate))
    window = min(points, signal.values.shape[1])
    frequencies, _, power = spectrogram(
        signal.values, signal.rate, "hann", nperseg=window, noverlap=window // 2, nfft=points
    )
    return frequencies, power.swapaxes(1, 2)


def shares(weights: np.ndarray) -> np.ndarray:
    """Each weight's share of the sum along the last axis. A flat channel's are all 0."""
    return weights / np.maximum(weights.sum(axis=-1, keepdims=True), np.finfo(float).tiny)


def entropy(weights: np.ndarray) -> np.ndarray:
    """The Shannon entropy of the shares, from 0 to 1 however many there are."""
    return entr(shares(weights)).sum(axis=-1) / np.log(max(2, weights.shape[-1]))
