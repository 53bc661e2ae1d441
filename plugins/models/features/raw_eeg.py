"""EEG signals brought to one form, whatever their sampling rate and length."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np
from scipy.signal import resample_poly

from harness import BenchError, Signal


class Layout:
    """The training signals' number of channels, and their lowest sampling rate."""

    def __init__(self, train: Sequence[Signal]) -> None:
        self.channels = len(train[0].values)
        self.rate = min(signal.rate for signal in train)

    def __call__(self, signals: Sequence[Signal]) -> list[Signal]:
        """The signals at that rate, so that a point or a spectral bin means the same in all."""
        if others := {len(signal.values) for signal in signals} - {self.channels}:
            raise BenchError(
                f"The EEG signals differ in their number of channels: {self.channels} and "
                f"{min(others)}. Give every recording the same channels, in the same order."
            )
        return [self._resampled(signal) for signal in signals]

    def _resampled(self, signal: Signal) -> Signal:
        if signal.rate == self.rate:
            return signal
        ratio = Fraction(self.rate / signal.rate).limit_denominator(1000)
        # The filter ripples on an offset, and in EEG an offset can dwarf the signal.
        values = resample_poly(signal.values, *ratio.as_integer_ratio(), axis=1, padtype="mean")
        return Signal(values, self.rate)


class RawEeg:
    """Standardises by the training part's one mean and deviation, and cuts into equal windows.

    A window is as long as the median training signal, or `max_seconds` if that is less.
    """

    def __init__(self, train: Sequence[Signal], max_seconds: float) -> None:
        self.layout = Layout(train)
        signals = [signal.values for signal in self.layout(train)]
        values = np.concatenate(signals, axis=1)
        self.mean, self.deviation = values.mean(), values.std()
        median = np.median([signal.shape[1] for signal in signals])
        self.length = max(1, round(min(median, max_seconds * self.layout.rate)))

    def __call__(self, signals: Sequence[Signal]) -> list[np.ndarray]:
        """For each signal, (windows, channels, `length`)."""
        return [
            windows((signal.values - self.mean) / self.deviation, self.length).astype(np.float32)
            for signal in self.layout(signals)
        ]


def windows(values: np.ndarray, length: int) -> np.ndarray:
    """The fewest evenly spaced windows that cover (channels, time): (windows, channels, length).

    A shorter signal is mirrored to fill one, as zero padding would reveal its length.
    """
    values = np.pad(values, ((0, 0), (0, max(0, length - values.shape[1]))), mode="symmetric")
    points = values.shape[1]
    starts = np.linspace(0, points - length, -(-points // length)).round().astype(int)
    return np.stack([values[:, start : start + length] for start in starts])
