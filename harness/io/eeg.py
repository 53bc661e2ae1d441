"""An EEG recording as models see it."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ..digests import digest, digest_bytes
from ..errors import BenchError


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

    Examples
    --------
    >>> signal = Signal(np.sin(np.arange(512)), rate=256)
    >>> signal.values.shape, signal.duration
    ((1, 512), 2.0)
    """

    def __init__(
        self,
        values: ArrayLike,
        rate: float,
        *,
        synthetic: bool = False,
        channels: Sequence[str] = (),
    ) -> None:
        self.values = np.array(values, dtype="<f8", ndmin=2)
        self.values.flags.writeable = False  # every fold and model shares it
        self.rate = float(rate)
        self.synthetic = synthetic
        self.channels = tuple(channels)
        if not self.values.size:
            raise BenchError("it holds no signal")
        if not np.isfinite(self.values).all():
            raise BenchError("it holds values that are not finite")
        if not np.ptp(self.values, axis=1).any():
            raise BenchError("its signal is flat")

    @property
    def duration(self) -> float:
        return self.values.shape[1] / self.rate

    def excerpt(self, start: float, end: float) -> "Signal":
        """The part from `start` to `end`, in seconds."""
        if not 0 <= start < end <= self.duration + 0.5 / self.rate:
            raise BenchError(
                f"has no stretch from {start:g} to {end:g} s: it lasts {self.duration:.2f} s"
            )
        values = self.values[:, round(start * self.rate) : round(end * self.rate)]
        return Signal(values, self.rate, synthetic=self.synthetic, channels=self.channels)

    @cached_property
    def digest(self) -> str:
        return digest(self.values.shape, self.rate, digest_bytes(self.values.tobytes()))
