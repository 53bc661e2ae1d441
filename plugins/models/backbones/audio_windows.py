"""Cutting a recording into the windows that a speech encoder reads."""

from math import ceil

import numpy as np

from harness import Audio

MIN_SECONDS = 0.1  # an encoder's convolutions need a few frames


def equal_windows(audio: Audio, rate: int, max_samples: int) -> list[np.ndarray]:
    """The fewest windows that cover the recording. They are equally long, to weigh the same."""
    samples = audio.load(rate, min_seconds=MIN_SECONDS)
    return np.array_split(samples, ceil(len(samples) / max_samples))
