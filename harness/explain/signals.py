"""Altered recordings, of speech or EEG: without a band, as noise, or as a pure tone."""

from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

import numpy as np
import soundfile

from ..io.audio import Audio, read_audio
from ..io.eeg import Signal

OCTAVES = [(centre / 2**0.5, "") for centre in (250, 500, 1000, 2000, 4000, 8000)]
SPEECH_BANDS = [(0.0, ""), *OCTAVES]  # where each starts, in Hz, and its name
EEG_BANDS = [(0.5, "delta"), (4, "theta"), (8, "alpha"), (13, "beta"), (30, "gamma")]


class Band(NamedTuple):
    low: float
    high: float
    name: str

    def __str__(self) -> str:
        low, high = (f"{hertz:.0f}" if hertz >= 1 else f"{hertz:g}" for hertz in self[:2])
        return f"{self.name} {low}–{high} Hz".strip()


@dataclass(frozen=True)
class Waveform:
    """A recording as (channels, time). Altered speech is written to `folder`."""

    original: Audio | Signal
    folder: Path

    @property
    def values(self) -> np.ndarray:
        original = self.original
        return original.values if isinstance(original, Signal) else original.load()[None]

    @property
    def bands(self) -> list[Band]:
        highest = self.original.rate / 2
        table = EEG_BANDS if isinstance(self.original, Signal) else SPEECH_BANDS
        starts = [*(start for start in table if start[0] < highest), (highest, "")]
        return [Band(low, high, name) for (low, name), (high, _) in pairwise(starts)]

    def without(self, band: Band) -> Audio | Signal:
        """The band is filled with noise at the faintest band's level: a gap is itself a cue."""
        values = self.values
        spectrum = np.fft.rfft(values)
        hertz = np.fft.rfftfreq(values.shape[1], 1 / self.original.rate)
        bins = {each: (each.low <= hertz) & (hertz <= each.high) for each in self.bands}
        levels = [np.median(abs(spectrum[:, at]), axis=1) for at in bins.values() if at.any()]
        phases = np.random.default_rng(0).random((len(values), bins[band].sum()))
        spectrum[:, bins[band]] = np.min(levels, axis=0)[:, None] * np.exp(2j * np.pi * phases)
        return self._made_of(np.fft.irfft(spectrum, values.shape[1]))

    def noise(self) -> Audio | Signal:
        """The same values in a random order: the same length and loudness, a flat spectrum."""
        return self._made_of(np.random.default_rng(0).permuted(self.values, axis=1))

    def tone(self, hertz: float) -> Audio | Signal:
        values = self.values
        seconds = np.arange(values.shape[1]) / self.original.rate
        return self._made_of(0.5 * np.sin(2 * np.pi * hertz * seconds) + 0 * values)

    def _made_of(self, values: np.ndarray) -> Audio | Signal:
        if isinstance(self.original, Signal):
            return Signal(values, self.original.rate)
        path = self.folder / f"{uuid4().hex}.wav"
        soundfile.write(path, values[0], self.original.rate, "FLOAT")
        return read_audio(path)
