"""The wavelet scattering transform of Andén and Mallat 2014, averaged over the whole signal.

The first order is a spectrum. The second says how fast each band's amplitude varies, which
tells spikes and bursts from a steady rhythm of the same power.
"""

import numpy as np
from scipy import fft

from harness import Signal

from .statistics import FLOOR, log

HIGHEST = 0.4  # cycles a point: the centre of the first wavelet


def log_scattering(signal: Signal, octaves: int, per_octave: int) -> np.ndarray:
    centres = HIGHEST * 2 ** (-np.arange(octaves * per_octave) / per_octave)
    modulations = HIGHEST * 2.0 ** -np.arange(octaves + 1)
    features = []
    for channel in signal.values:
        bands = envelopes(channel, centres, width=0.5 / per_octave)
        strengths = bands.mean(axis=1)
        features.append(strengths)
        for envelope, strength, centre in zip(bands, strengths, centres, strict=True):
            # An envelope holds nothing faster than its own band.
            slower = modulations[modulations < centre]
            features.append(envelopes(envelope / (strength + FLOOR), slower, 0.5).mean(axis=1))
    return log(np.concatenate(features))


def envelopes(values: np.ndarray, centres: np.ndarray, width: float) -> np.ndarray:
    """(centres, time): the moduli under analytic Gaussian wavelets, `width` times their centre."""
    size = fft.next_fast_len(len(values))
    frequencies, centres = fft.fftfreq(size), centres[:, None]
    wavelets = np.exp(-0.5 * ((frequencies - centres) / (width * centres)) ** 2) * (frequencies > 0)
    return np.abs(fft.ifft(fft.fft(values - values.mean(), size) * wavelets))[:, : len(values)]
