"""EEG recordings."""

from collections.abc import Sequence
from pathlib import Path
from statistics import mode

import numpy as np

from ...errors import listed
from ...io.eeg import Signal
from ...io.eeg_file import SUFFIXES, read_eeg
from .modality import Harmonised, Length, Modality, ReadOptions

_RATE, _LENGTH = 128, 1024


def _read_file(path: Path, options: ReadOptions) -> Signal:
    return read_eeg(path, options.eeg_channels, options.eeg_rate, options.encoding)


def _harmonise(signals: Sequence[Signal]) -> Harmonised:
    """Models assume one rate and one set of channels."""
    channels = mode(signal.channels for signal in signals)
    rate = mode(signal.rate for signal in signals)
    mismatches = []
    for position, signal in enumerate(signals):
        if odd := sorted({*signal.channels} ^ {*channels}):
            differences = [f"{'lacks' if name in channels else 'has'} {name}" for name in odd]
            cause = f"{listed(differences)}, unlike most recordings"
            advice = "choose channels that all have with --eeg-channels"
            mismatches.append((position, f"{cause}: {advice}"))
        if signal.rate != rate:
            cause = f"is at {signal.rate:g} Hz, but most recordings are at {rate:g} Hz"
            mismatches.append((position, f"{cause}: --eeg-rate resamples them all to one rate"))
    return Harmonised(signals, f"EEG at {rate:g} Hz. Channels: {listed(channels)}.", mismatches)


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
    harmonise=_harmonise,
    is_recording=True,
    cut=Signal.excerpt,
    length=Length("seconds", lambda signal: signal.duration),
)
