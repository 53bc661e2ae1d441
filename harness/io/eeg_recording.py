"""The signal of a user's EEG file, and how it was recorded."""

from collections.abc import Callable, Mapping
from copy import copy
from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np

from ..errors import BenchError
from .eeg import Signal, checked, low_pass
from .eeg_channels import common_names
from .scratch import ScratchArray, set_aside

MAX_VALUES = 250_000_000  # channels × time points: 2 GB in memory

Step = Callable[[np.ndarray, float, float], np.ndarray]  # values, their rate, and a frequency


@dataclass(frozen=True)
class Acquisition:
    """How a file was recorded, whatever has been done to its signal since."""

    rate: float
    channels: tuple[str, ...]  # those that are read
    left_out: tuple[str, ...]
    unit: Literal["known", "blank", "unstated"]  # plain text has no place to state one
    traits: Mapping[str, str | float]
    synthetic: bool = False


class Recording(Signal):
    """A signal whose values, if they are many, wait on disk until they are used.

    An excerpt is resampled and filtered as a part of its whole recording, so the result is the
    same whether it is cut first or last.
    """

    def __init__(
        self, values: np.ndarray, acquisition: Acquisition, reread: Callable[[], np.ndarray]
    ) -> None:
        self.acquisition = acquisition
        self.rate = float(acquisition.rate)
        self.synthetic = acquisition.synthetic
        recorded = *acquisition.channels, *acquisition.left_out
        self.channels = tuple(common_names(acquisition.channels, recorded))
        self._values = set_aside(checked(values), reread)
        self._reread = reread
        self._cut_from: tuple[Recording, float, float] | None = None
        self._versions: dict[tuple[Step, float], Recording] = {}  # shared by its excerpts

    @property
    def values(self) -> np.ndarray:  # type: ignore[override]
        return self._values.load() if isinstance(self._values, ScratchArray) else self._values

    @property
    def whole(self) -> "Recording":
        """The recording that it is an excerpt of, or else itself."""
        return self._cut_from[0].whole if self._cut_from else self

    def excerpt(self, start: float, end: float) -> "Recording":
        first, stop = self._points(start, end)
        part = checked(self.values[:, first:stop])
        stored = self._values
        excerpt = self._with(stored.part(first, stop) if isinstance(stored, ScratchArray) else part)
        excerpt._cut_from = self, start, end
        return excerpt

    def band_limited(self, hz: float) -> "Recording":
        return self if hz == self.bandwidth else self._after(low_pass, hz, self.rate, hz)

    def resampled(self, rate: float) -> "Recording":
        return self if rate == self.rate else self._after(resample, rate, rate, self.bandwidth)

    def _after(self, step: Step, hz: float, rate: float, bandwidth: float | None) -> "Recording":
        """The result of `step`, which has this `rate` and `bandwidth`."""
        if self._cut_from:
            source, start, end = self._cut_from
            version = source._after(step, hz, rate, bandwidth)
            return version.excerpt(start, min(end, version.duration))
        if (step, hz) not in self._versions:
            reread = partial(_redo, step, self._reread, self.rate, hz)
            version = self._with(set_aside(checked(step(self.values, self.rate, hz)), reread))
            version.rate, version.bandwidth, version._reread = float(rate), bandwidth, reread
            self._versions[step, hz] = version
        return self._versions[step, hz]

    def _with(self, values: np.ndarray | ScratchArray) -> "Recording":
        other = copy(self)
        other._values, other._versions = values, {}
        vars(other).pop("digest", None)
        return other


def _redo(step: Step, reread: Callable[[], np.ndarray], rate: float, hz: float) -> np.ndarray:
    return step(reread(), rate, hz)


def resample(values: np.ndarray, rate: float, new_rate: float) -> np.ndarray:
    import soxr

    check_size(values.size * new_rate / rate)
    offset = values.mean(axis=1)  # left in, it would ring at both ends
    resampled: np.ndarray = soxr.resample(values.T - offset, rate, new_rate)
    resampled += offset
    return resampled.T


def check_size(values: float) -> None:
    if values > MAX_VALUES:
        raise BenchError(
            f"is beyond the limit of {MAX_VALUES:,} values (channels × time points): "
            "cut it into parts, or choose channels with --eeg-channels"
        )
