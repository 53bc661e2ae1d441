"""EEG as other electrodes and another amplifier might have recorded it."""

import numpy as np
from scipy import fft

from .statistics import FLOOR

GAIN_DB = 17  # either way
TILT = 0.5  # the amplitude spectrum is multiplied by the frequency to this power, either way
HIGHPASS_HZ = 0.3, 3
SIGNAL_TO_NOISE_DB = 5, 30


def rerecorded(values: np.ndarray, rate: float, random: np.random.Generator) -> np.ndarray:
    """(channels, time), with one random filter and gain for all channels, and noise in each."""
    hz = fft.rfftfreq(values.shape[1], 1 / rate)
    from_one_hz = np.maximum(hz, 1)
    highpass = hz / np.hypot(hz, random.uniform(*HIGHPASS_HZ))
    signal = _filtered(values, highpass * from_one_hz ** random.uniform(-TILT, TILT))
    noise = _filtered(random.normal(size=values.shape), from_one_hz ** -random.uniform(0, 1))
    noise *= 10 ** (-random.uniform(*SIGNAL_TO_NOISE_DB) / 20)
    gain = 10 ** (random.uniform(-GAIN_DB, GAIN_DB) / 20)
    return gain * values.std(axis=1, keepdims=True) * (signal + noise)


def _filtered(values: np.ndarray, response: np.ndarray) -> np.ndarray:
    """Each channel then has a deviation of 1."""
    values = fft.irfft(fft.rfft(values) * response, values.shape[1])
    return values / (values.std(axis=1, keepdims=True) + FLOOR)
