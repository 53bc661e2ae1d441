"""Spectrograms as images: the values, their delta and their delta-delta (Ilias 2024, 6.3, 10.3).

Each image is (3, size, size), with frequency down the rows and time along them, and each channel
is scaled to run from 0 to 1. Every window is a Hann window.
"""

from collections.abc import Sequence

import librosa
import numpy as np
import torch
from torch.nn import functional

from harness import Audio, Signal, cached_features

RATE = 22_050
WINDOW = 2048
DELTA_FRAMES = 9  # librosa's delta needs this many
TINY = np.finfo("f4").tiny


def speech_images(
    clips: Sequence[Audio], bands: int, mfccs: int | None, hop: int, size: int
) -> Sequence[np.ndarray]:
    """The clips' cached images: of their first `mfccs` MFCCs, or else of the Mel bands."""
    if mfccs:
        return cached_features(mfcc_image, clips, bands=bands, mfccs=mfccs, hop=hop, size=size)
    return cached_features(log_mel_image, clips, bands=bands, hop=hop, size=size)


def eeg_images(signals: Sequence[Signal], window: int, hop: int, size: int) -> Sequence[np.ndarray]:
    """The signals' cached STFT images."""
    return cached_features(stft_image, signals, window=window, hop=hop, size=size)


def log_mel_image(audio: Audio, bands: int, hop: int, size: int) -> np.ndarray:
    return as_image(log_mel(audio, bands, hop), size)


def mfcc_image(audio: Audio, bands: int, mfccs: int, hop: int, size: int) -> np.ndarray:
    return as_image(librosa.feature.mfcc(S=log_mel(audio, bands, hop), n_mfcc=mfccs), size)


def stft_image(signal: Signal, window: int, hop: int, size: int) -> np.ndarray:
    """`window` and `hop` are in samples. Several channels give one image, of their mean power."""
    shortfall = max(0, _fewest_samples(window, hop) - signal.values.shape[1])
    values = np.pad(signal.values, [(0, 0), (0, shortfall)])
    power = np.abs(librosa.stft(values, n_fft=window, hop_length=hop)) ** 2
    return as_image(_decibels(power.mean(axis=0)), size)


def log_mel(audio: Audio, bands: int, hop: int) -> np.ndarray:
    """(bands, frames)"""
    samples = audio.load(RATE, min_seconds=_fewest_samples(WINDOW, hop) / RATE)
    power = librosa.feature.melspectrogram(
        y=samples, sr=RATE, n_fft=WINDOW, hop_length=hop, n_mels=bands
    )
    return _decibels(power)


def as_image(spectrogram: np.ndarray, size: int) -> np.ndarray:
    deltas = (librosa.feature.delta(spectrogram, width=DELTA_FRAMES, order=n) for n in (1, 2))
    channels = np.stack([spectrogram, *deltas])
    channels -= channels.min(axis=(1, 2), keepdims=True)
    channels /= np.maximum(channels.max(axis=(1, 2), keepdims=True), TINY)
    image = torch.from_numpy(channels).float()[None]
    return functional.interpolate(image, (size, size), mode="bilinear", antialias=True)[0].numpy()


def _decibels(power: np.ndarray) -> np.ndarray:
    """From -80 to 0, the maximum. librosa's own floor would flatten a signal stored in volts."""
    return librosa.power_to_db(power, ref=np.max, amin=TINY)


def _fewest_samples(window: int, hop: int) -> int:
    return max(window, DELTA_FRAMES * hop)
