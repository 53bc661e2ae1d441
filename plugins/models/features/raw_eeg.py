"""EEG signals brought to one form, whatever their sampling rate and length."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from types import MappingProxyType
from typing import Any

import numpy as np
from scipy.signal import butter, iirnotch, resample_poly, sosfiltfilt

from harness import BenchError, Signal, cached_features

from ..eeg.preprocessing import Filtering, Preprocessing

FILTER_ORDER = 4  # Butterworth; it is applied in both directions
NOTCH_WIDTH = 2  # Hz
PADDING_SECONDS = 10  # mirrored at each end, for the filters to settle in
FLAT = 1e-3  # of the range of a recording's median window


class Layout:
    """The training signals' number of channels and lowest sampling rate, and their filters."""

    steps: Mapping[str, Any] = MappingProxyType({})  # a saved model may have none

    def __init__(self, train: Sequence[Signal], params: Filtering | None = None) -> None:
        params = params or Filtering()
        self.channels = len(train[0].values)
        self.rate = min(params.max_rate or np.inf, *(signal.rate for signal in train))
        steps = {"highpass", "lowpass", "notch", "reference"}
        self.steps = params.model_dump(include=steps, exclude_none=True)

    def __call__(self, signals: Sequence[Signal]) -> list[Signal]:
        """The signals at that rate, so that a point or a spectral bin means the same in all."""
        self._check(signals)
        return [preprocessed(signal, self.rate, **self.steps) for signal in signals]

    def cached(
        self, function: Callable[..., np.ndarray], signals: Sequence[Signal], **options: Any
    ) -> Sequence[np.ndarray]:
        """`cached_features` of a function that calls `preprocessed(signal, **steps)` itself.

        Only one recording is then in memory at a time, and it is filtered once for all folds.
        """
        self._check(signals)
        steps = {"rate": self.rate, **self.steps}
        return cached_features(function, signals, steps=steps, **options)

    def _check(self, signals: Sequence[Signal]) -> None:
        if others := {len(signal.values) for signal in signals} - {self.channels}:
            raise BenchError(
                f"The EEG signals differ in their number of channels: {self.channels} and "
                f"{min(others)}. Give every recording the same channels, in the same order."
            )


def preprocessed(
    signal: Signal,
    rate: float,
    highpass: float | None = None,
    lowpass: float | None = None,
    notch: float | None = None,
    reference: str | None = None,
) -> Signal:
    """See `Filtering`. A single channel keeps its reference, as its average is itself."""
    values = original = signal.values
    if signal.rate != rate:
        ratio = Fraction(rate / signal.rate).limit_denominator(1000)
        # The filter ripples on an offset, and in EEG an offset can dwarf the signal.
        values = resample_poly(values, *ratio.as_integer_ratio(), axis=1, padtype="mean")
    if sections := _filters(rate, highpass, lowpass, notch):
        offset = values[:, :1]  # without it, a flat channel stays exactly flat
        padding = min(values.shape[1] - 1, round(PADDING_SECONDS * rate))
        values = sosfiltfilt(np.vstack(sections), values - offset, padtype="even", padlen=padding)
        values += 0 if highpass else offset
    if reference and len(values) > 1:
        values = values - values.mean(axis=0)
    return signal if values is original else Signal(values, rate)


def _filters(
    rate: float, highpass: float | None, lowpass: float | None, notch: float | None
) -> list[np.ndarray]:
    """Second-order sections. From half the rate up, there is nothing for a filter to remove."""
    sections = []
    if highpass:
        if highpass >= rate / 2:
            raise BenchError(f"highpass={highpass:g} leaves nothing of EEG at {rate:g} Hz.")
        sections.append(butter(FILTER_ORDER, highpass, "highpass", fs=rate, output="sos"))
    if lowpass and lowpass < rate / 2:
        sections.append(butter(FILTER_ORDER, lowpass, "lowpass", fs=rate, output="sos"))
    for hz in np.arange(notch, rate / 2, notch) if notch else ():
        sections.append(np.hstack(iirnotch(hz, hz / NOTCH_WIDTH, fs=rate)))
    return sections


class RawEeg:
    """Standardises by the training part's one mean and deviation, and cuts into equal windows.

    A window is as long as the median training signal, or `window_seconds` if that is less.
    """

    def __init__(self, train: Sequence[Signal], params: Preprocessing) -> None:
        self.layout = Layout(train, params)
        signals = [signal.values for signal in self.layout(train)]
        values = np.concatenate(signals, axis=1)
        self.mean, self.deviation = values.mean(), values.std()
        median = np.median([signal.shape[1] for signal in signals])
        longest = (params.window_seconds or np.inf) * self.layout.rate
        self.length = max(1, round(min(median, longest)))

    def __call__(self, signals: Sequence[Signal]) -> list[np.ndarray]:
        """For each signal, (windows, channels, `length`)."""
        return [
            windows((signal.values - self.mean) / self.deviation, self.length).astype(np.float32)
            for signal in self.layout(signals)
        ]


def live_windows(signal: Signal, seconds: float | None) -> np.ndarray:
    """`windows`, without those in which every channel is flat. None gives the whole signal."""
    if seconds is None:
        return signal.values[None]
    cut = windows(signal.values, max(2, round(seconds * signal.rate)))
    ranges = np.ptp(cut, axis=2).max(axis=1)
    is_live = ranges > FLAT * np.median(ranges)
    return cut[is_live] if is_live.any() else cut


def windows(values: np.ndarray, length: int) -> np.ndarray:
    """The fewest evenly spaced windows that cover (channels, time): (windows, channels, length).

    A shorter signal is mirrored to fill one, as zero padding would reveal its length.
    """
    values = np.pad(values, ((0, 0), (0, max(0, length - values.shape[1]))), mode="symmetric")
    points = values.shape[1]
    starts = np.linspace(0, points - length, -(-points // length)).round().astype(int)
    return np.stack([values[:, start : start + length] for start in starts])
