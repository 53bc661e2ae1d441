"""Finding one EEG recording saved twice, in another format, unit or rate."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from ...io.eeg import Signal
from ...io.eeg_recording import resample

_SKETCH_SECONDS = 10
_SKETCH_HERTZ = np.arange(2, 14)
_RADIUS = 1.5  # the sketches of unrelated recordings lie about 5 apart
_NEIGHBOURS = 8
_PADDING_SECONDS = 1  # EDF is filled up to a whole record
_BAND = (1, 20)  # Hz
_MAX_DIFFERENCE = 0.1


def near_copies(signals: Sequence[Signal]) -> Iterator[tuple[int, int]]:
    """Recordings that begin alike are looked up in a tree, and then compared in full."""
    from scipy.spatial import KDTree

    if len(signals) < 2:
        return
    sketches = np.array([_sketch(signal) for signal in signals])
    _, nearest = KDTree(sketches).query(sketches, _NEIGHBOURS, eps=2, distance_upper_bound=_RADIUS)
    pairs = {(min(a, b), max(a, b)) for a, row in enumerate(nearest.tolist()) for b in row}
    for a, b in sorted(pairs):
        if a < b < len(signals) and _are_copies(signals[a], signals[b]):
            yield a, b


def _sketch(signal: Signal) -> np.ndarray:
    """The phases of a few frequencies at its start. They depend on neither rate nor unit."""
    start = _mix(signal.values[:, : round(_SKETCH_SECONDS * signal.rate)])
    phases = np.angle(_wavelets(len(start), signal.rate) @ start)
    return np.concatenate([np.cos(phases), np.sin(phases)])


@lru_cache(maxsize=16)
def _wavelets(points: int, rate: float) -> np.ndarray:
    time = np.arange(points) / rate
    wavelets: np.ndarray = time**2 * np.exp(time * (2j * np.pi * _SKETCH_HERTZ[:, None] - 1.5))
    return wavelets


def _are_copies(a: Signal, b: Signal) -> bool:
    """Whether most frequencies agree. Mains hum or drift can make any two signals correlate."""
    if abs(a.duration - b.duration) > _PADDING_SECONDS:
        return False
    rate = min(a.rate, b.rate)
    mixes = [resample(_mix(signal.values)[None], signal.rate, rate)[0] for signal in (a, b)]
    points = min(map(len, mixes))
    hertz = np.fft.rfftfreq(points, 1 / rate)
    band = (_BAND[0] <= hertz) & (hertz <= _BAND[1])
    first, second = (np.fft.rfft(mix[:points] * np.hanning(points))[band] for mix in mixes)
    if not (first.any() and second.any()):
        return False
    difference = first / np.linalg.norm(first) - second / np.linalg.norm(second)
    size = np.abs(first) / np.linalg.norm(first)
    return bool(np.median(np.abs(difference)) < _MAX_DIFFERENCE * np.median(size))


def _mix(values: np.ndarray) -> np.ndarray:
    """With unequal weights, as channels against an average reference sum to zero."""
    mix: np.ndarray = np.cos(np.arange(len(values))) @ values
    return mix - float(mix.mean())
