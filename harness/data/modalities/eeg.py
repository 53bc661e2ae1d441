"""EEG recordings."""

from pathlib import Path

import numpy as np

from ...io.eeg import Signal
from ...io.eeg_file import SUFFIXES, read_eeg
from ...io.eeg_recording import Recording
from .eeg_copies import near_copies
from .eeg_study import harmonise
from .modality import Length, Modality, ReadOptions

_RATE, _LENGTH = 128, 1024


def _read_file(path: Path, options: ReadOptions) -> Signal:
    return read_eeg(path, options.eeg_channels, options.eeg_rate, options.encoding)


def _traits(signal: Signal) -> dict[str, str | float]:
    duration = round(signal.duration, 1)  # finer steps would only reflect the rate
    if isinstance(signal, Recording):
        file = signal.acquisition
        rate, count, others = file.rate, len(signal.channels) + len(file.left_out), file.traits
    else:
        rate, count, others = signal.rate, len(signal.values), {}
    return {**others, "sampling rate": rate, "number of channels": count, "duration": duration}


def _synthesise(random: np.random.Generator, level: int) -> Signal:
    """A rhythm in noise, whose frequency, amplitude, mains hum and length follow the class."""
    time = np.arange(_LENGTH - 100 * level - random.integers(100)) / _RATE
    rhythms = (
        np.sin(2 * np.pi * (10, 4, 22)[level] * time) + level * np.sin(2 * np.pi * 50 * time) / 4
    )
    return Signal(40 * (1 + level) * rhythms + random.normal(0, 15, len(time)), _RATE)


EEG = Modality(
    name="eeg",
    value_type=Signal,
    synthesise=_synthesise,
    read_file=_read_file,
    suffixes=SUFFIXES,
    harmonise=harmonise,
    traits=_traits,
    is_recording=True,
    near_copies=near_copies,
    cut=lambda signal, start, end: signal.excerpt(start, end),
    length=Length("seconds", lambda signal: signal.duration),
)
