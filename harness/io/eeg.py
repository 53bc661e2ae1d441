"""An EEG recording as models see it."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ..digests import digest, digest_bytes
from ..errors import BenchError
from .eeg_channels import find_channels

_PASSBAND = 0.9  # the share of the bandwidth that `band_limited` leaves as it is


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
        self.values = checked(np.array(values, dtype="<f8", ndmin=2))
        self.rate = float(rate)
        self.synthetic = synthetic
        self.channels = tuple(channels)

    @property
    def duration(self) -> float:
        return self.values.shape[1] / self.rate

    @cached_property
    def digest(self) -> str:
        return signal_digest(self.values, self.rate)

    def excerpt(self, start: float, end: float) -> "Signal":
        """The part from `start` to `end`, in seconds."""
        values = self.values[:, slice(*self._points(start, end))]
        return self._like(values, self.bandwidth)

    def with_channels(self, channels: Sequence[str]) -> "Signal":
        """These channels, in this order. Old and new electrode names match, as T3 and T7 do.

        Parameters
        ----------
        channels
            Their names, in any letter case.

        Examples
        --------
        >>> signal = Signal([[0, 1], [2, 3]], rate=256, channels=["Cz", "T3"])
        >>> signal.with_channels(["T7", "CZ"]).values.tolist()
        [[2.0, 3.0], [0.0, 1.0]]
        """
        rows = find_channels(self.channels, channels)
        if rows == [*range(len(self.channels))]:
            return self
        signal = self._like(self.values[rows], self.bandwidth)
        signal.channels = tuple(self.channels[row] for row in rows)
        return signal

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
        return self._like(low_pass(self.values, self.rate, hz), hz)

    def _points(self, start: float, end: float) -> tuple[int, int]:
        if not 0 <= start < end <= self.duration + 0.5 / self.rate:
            raise BenchError(
                f"has no stretch from {start:g} to {end:g} s: it lasts {self.duration:.2f} s"
            )
        return round(start * self.rate), round(end * self.rate)

    def _like(self, values: np.ndarray, bandwidth: float | None) -> "Signal":
        signal = Signal(values, self.rate, synthetic=self.synthetic, channels=self.channels)
        signal.bandwidth = bandwidth
        return signal


def signal_digest(values: np.ndarray, rate: float) -> str:
    return digest(values.shape, rate, digest_bytes(values.tobytes()))


def low_pass(values: np.ndarray, rate: float, hz: float) -> np.ndarray:
    """Zeroes cosine coefficients. What an ordinary filter lets through shows in a log spectrum."""
    from scipy.fft import dct, idct

    frequencies = np.linspace(0, rate / 2, values.shape[1], endpoint=False)
    gain = np.sin(np.interp(frequencies, [_PASSBAND * hz, hz], [np.pi / 2, 0])) ** 2
    filtered = np.empty(values.shape)
    for row, channel in enumerate(values):
        # A flat channel stays flat, without rounding errors for a model to magnify.
        filtered[row] = idct(gain * dct(channel - channel[0])) + channel[0]
    return filtered


def checked(values: np.ndarray) -> np.ndarray:
    if not values.size:
        raise BenchError("it holds no signal")
    if not np.isfinite(values).all():
        raise BenchError("it holds values that are not finite")
    if not np.ptp(values, axis=1).any():
        raise BenchError("its signal is flat")
    values.flags.writeable = False  # every fold and model shares it
    return values
