"""Cutting recordings into the windows that a speech encoder reads, and batching those."""

from collections.abc import Callable, Iterable, Sequence
from math import ceil

import librosa
import numpy as np
import torch
from torch import Tensor

from harness import Audio

MIN_SECONDS = 0.1  # an encoder's convolutions need a few frames
BATCH_TENTHS = 300  # a batch holds 30 s, of recordings within a tenth of a second of each other


def tenths(recordings: Iterable[Audio]) -> list[int]:
    return [ceil(10 * audio.duration) for audio in recordings]


def equal_windows(
    audio: Audio, rate: int, max_samples: int, trim_db: float | None = None
) -> list[np.ndarray]:
    """The fewest windows that cover the recording. They are equally long, to weigh the same."""
    samples = audio.load(rate, min_seconds=MIN_SECONDS)
    if trim_db:
        samples = _trimmed_and_levelled(samples, rate, trim_db)
    return np.array_split(samples, ceil(len(samples) / max_samples))


def _trimmed_and_levelled(samples: np.ndarray, rate: int, trim_db: float) -> np.ndarray:
    """Without the ends that lie `trim_db` below its loudest frame, and with a peak of 1."""
    frames = {"frame_length": rate // 8, "hop_length": rate // 100}
    sound, _ = librosa.effects.trim(librosa.util.normalize(samples), top_db=trim_db, **frames)
    return np.pad(sound, (0, max(0, ceil(MIN_SECONDS * rate) - len(sound))))


def mean_over_windows(
    encode: Callable[[list[np.ndarray]], Tensor],
    recordings: Sequence[Audio],
    rate: int,
    max_samples: int,
    trim_db: float | None = None,
) -> list[np.ndarray]:
    """Each recording's mean output. `encode` gets as many windows as there are recordings."""
    cut = [equal_windows(audio, rate, max_samples, trim_db) for audio in recordings]
    windows, size = [window for own in cut for window in own], len(recordings)
    outputs = torch.cat([encode(windows[at : at + size]) for at in range(0, len(windows), size)])
    return [own.mean(dim=0).numpy() for own in outputs.cpu().split(list(map(len, cut)))]
