"""An EEG recording as models see it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from ..digests import digest, digest_bytes
from ..errors import BenchError
from .scratch import ScratchArray, set_aside

MAX_VALUES = 250_000_000  # channels × time points: 2 GB in memory

_PASSBAND = 0.9  # the share of the bandwidth that `band_limited` leaves as it is


@dataclass(frozen=True)
class Acquisition:
    """How a user's file was recorded, whatever has been done to its signal since."""

    rate: float
    unit: Literal["known", "blank", "unstated"]  # plain text has no place to state one
    left_out: tuple[str, ...]  # channels
    traits: Mapping[str, str | float]


class Signal:
    """An EEG recording. It must be finite and not flat.

    Parameters
    ----------
    values
        (channels, time), or (time,) for one channel; in microvolts where the unit is known.
    rate
        The sampling rate in Hz.
    synthetic
        Whether it comes from a stand-in corpus.
    channels
        The channels' names, if they are known. They are no part of the digest.

    Attributes
    ----------
    bandwidth
        The frequency in Hz from which `band_limited` has removed everything, or else None.

    Examples
    --------
    >>> signal = Signal(np.sin(np.arange(512)), rate=256)
    >>> signal.values.shape, signal.duration
    ((1, 512), 2.0)
    """

    bandwidth: float | None = None

    def __init__(
        self,
        values: ArrayLike,
        rate: float,
        *,
        synthetic: bool = False,
        channels: Sequence[str] = (),
    ) -> None:
        self.values = _checked(np.array(values, dtype="<f8", ndmin=2))
        self.rate = float(rate)
        self.synthetic = synthetic
        self.channels = tuple(channels)

    @property
    def duration(self) -> float:
        return self.values.shape[1] / self.rate

    @cached_property
    def digest(self) -> str:
        return digest(self.values.shape, self.rate, digest_bytes(self.values.tobytes()))

    def excerpt(self, start: float, end: float) -> "Signal":
        """The part from `start` to `end`, in seconds."""
        values = self.values[:, slice(*self._points(start, end))]
        return self._with(values, self.rate, self.bandwidth)

    def band_limited(self, hz: float) -> "Signal":
        """Remove all from `hz` up. The response falls smoothly over the tenth below it.

        Parameters
        ----------
        hz
            The bandwidth.

        Examples
        --------
        >>> Signal(np.sin(np.arange(512)), rate=256).band_limited(50).bandwidth
        50
        """
        if hz == self.bandwidth:
            return self
        return self._with(_low_pass(self.values, self.rate, hz), self.rate, hz)

    def _points(self, start: float, end: float) -> tuple[int, int]:
        if not 0 <= start < end <= self.duration + 0.5 / self.rate:
            raise BenchError(
                f"has no stretch from {start:g} to {end:g} s: it lasts {self.duration:.2f} s"
            )
        return round(start * self.rate), round(end * self.rate)

    def _with(self, values: np.ndarray, rate: float, bandwidth: float | None) -> "Signal":
        signal = Signal(values, rate, synthetic=self.synthetic, channels=self.channels)
        signal.bandwidth = bandwidth
        return signal


class FileSignal(Signal):
    """The signal of a user's file. If it is large, its values wait on disk until they are used.

    An excerpt is resampled and filtered as a part of its whole recording, so the result is the
    same whether it is cut first or last.
    """

    def __init__(
        self,
        values: np.ndarray | ScratchArray,
        rate: float,
        acquisition: Acquisition,
        *,
        synthetic: bool,
        channels: Sequence[str],
        bandwidth: float | None = None,
    ) -> None:
        if isinstance(values, ScratchArray):
            _checked(values.load())
            self._values: np.ndarray | ScratchArray = values
        else:
            self._values = set_aside(_checked(np.asarray(values, dtype="<f8")))
        self.rate = float(rate)
        self.acquisition = acquisition
        self.synthetic = synthetic
        self.channels = tuple(channels)
        self.bandwidth = bandwidth
        self._cut_from: tuple[FileSignal, float, float] | None = None
        self._versions: dict[tuple[str, float], FileSignal] = {}  # shared by its excerpts

    @property
    def values(self) -> np.ndarray:  # type: ignore[override]
        return self._values.load() if isinstance(self._values, ScratchArray) else self._values

    @property
    def whole(self) -> "FileSignal":
        """The recording that it is an excerpt of, or else itself."""
        return self._cut_from[0].whole if self._cut_from else self

    def excerpt(self, start: float, end: float) -> "FileSignal":
        first, stop = self._points(start, end)
        values = self._values
        part = (
            values.part(first, stop) if isinstance(values, ScratchArray) else values[:, first:stop]
        )
        excerpt = self._with(part, self.rate, self.bandwidth)
        excerpt._cut_from = self, start, end
        return excerpt

    def band_limited(self, hz: float) -> "FileSignal":
        if hz == self.bandwidth:
            return self
        return self._version(
            ("bandwidth", hz), lambda s: s._with(_low_pass(s.values, s.rate, hz), s.rate, hz)
        )

    def resampled(self, rate: float) -> "FileSignal":
        if rate == self.rate:
            return self
        return self._version(
            ("rate", rate), lambda s: s._with(resample(s.values, s.rate, rate), rate, s.bandwidth)
        )

    def _version(
        self, key: tuple[str, float], make: Callable[["FileSignal"], "FileSignal"]
    ) -> "FileSignal":
        if self._cut_from:
            source, start, end = self._cut_from
            version = source._version(key, make)
            return version.excerpt(start, min(end, version.duration))
        if key not in self._versions:
            self._versions[key] = make(self)
        return self._versions[key]

    def _with(
        self, values: np.ndarray | ScratchArray, rate: float, bandwidth: float | None
    ) -> "FileSignal":
        return FileSignal(
            values,
            rate,
            self.acquisition,
            synthetic=self.synthetic,
            channels=self.channels,
            bandwidth=bandwidth,
        )


def check_size(values: float) -> None:
    if values > MAX_VALUES:
        raise BenchError(
            f"is beyond the limit of {MAX_VALUES:,} values (channels × time points): "
            "cut it into parts, or choose channels with --eeg-channels"
        )


def resample(values: np.ndarray, rate: float, new_rate: float) -> np.ndarray:
    import soxr

    check_size(values.size * new_rate / rate)
    offset = values.mean(axis=1)  # left in, it would ring at both ends
    resampled: np.ndarray = soxr.resample(values.T - offset, rate, new_rate) + offset
    return resampled.T


def _low_pass(values: np.ndarray, rate: float, hz: float) -> np.ndarray:
    """Zeroes cosine coefficients. What an ordinary filter lets through shows in a log spectrum."""
    from scipy.fft import dct, idct

    frequencies = np.linspace(0, rate / 2, values.shape[1], endpoint=False)
    gain = np.sin(np.interp(frequencies, [_PASSBAND * hz, hz], [np.pi / 2, 0])) ** 2
    filtered = np.empty(values.shape)
    for row, channel in enumerate(values):
        # A flat channel stays flat, without rounding errors for a model to magnify.
        filtered[row] = idct(gain * dct(channel - channel[0])) + channel[0]
    return filtered


def _checked(values: np.ndarray) -> np.ndarray:
    if not values.size:
        raise BenchError("it holds no signal")
    if not np.isfinite(values).all():
        raise BenchError("it holds values that are not finite")
    if not np.ptp(values, axis=1).any():
        raise BenchError("its signal is flat")
    values.flags.writeable = False  # every fold and model shares it
    return values
