"""Bringing a study's EEG to one form, so that no model learns how each class was recorded."""

from collections.abc import Iterator, Sequence
from functools import cache
from statistics import median, mode

import numpy as np

from ...errors import listed
from ...io.eeg_recording import Recording
from .modality import Harmonised

# Of the lowest rate. Nearer to half of it, the filters of amplifiers and resamplers show.
_BANDWIDTH = 0.4

_USUAL_MICROVOLTS = 20
_AMPLITUDE_SECONDS = 60  # how many are measured, spread over the recording
# Ratios of amplitudes. A seizure is up to about ten times as large as EEG at rest.
_GAP = 5  # separates two groups of recordings
_OTHER_UNIT = 200  # between two such groups
_OTHER_UNIT_IN_TEXT = 20  # where either of them states no unit

Mismatches = Iterator[tuple[int, str]]


def harmonise(signals: Sequence[Recording]) -> Harmonised:
    """One rate, bandwidth, unit and set of channels."""
    channels = mode(signal.channels for signal in signals)
    mismatches = [*_other_channels(signals, channels), *_other_units(signals)]
    rate = min(signal.rate for signal in signals)
    summary = f"EEG at {rate:g} Hz. Channels: {listed(channels)}."
    if left_out := dict.fromkeys(name for s in signals for name in s.acquisition.left_out):
        summary += f" Left out: {', '.join(left_out)}."

    recorded = sorted({signal.acquisition.rate for signal in signals})
    if recorded != [rate]:
        rates = listed([f"{each:g}" for each in recorded])
        summary += f" The files' headers or times give {rates} Hz, so they are resampled."
    if len(recorded) > 1 and not mismatches:
        bandwidth = round(_BANDWIDTH * min(rate, *recorded), 3)
        signals = [signal.resampled(rate).band_limited(bandwidth) for signal in signals]
        summary += f" All are low-passed at {bandwidth:g} Hz, so that their rates do not show."
    if len(filters := sorted({str(s.acquisition.traits["filters"]) for s in signals})) > 1:
        summary += f" The files differ in their filters: {listed(filters)}."
    return Harmonised(signals, summary, mismatches)


def _other_channels(signals: Sequence[Recording], channels: Sequence[str]) -> Mismatches:
    for position, signal in enumerate(signals):
        if odd := sorted({*signal.channels} ^ {*channels}):
            differences = [f"{'lacks' if name in channels else 'has'} {name}" for name in odd]
            cause = f"{listed(differences)}, unlike most recordings"
            yield position, f"{cause}: choose channels that all have with --eeg-channels"


def _other_units(signals: Sequence[Recording]) -> Mismatches:
    known, blank, unstated = (
        [position for position, signal in enumerate(signals) if signal.acquisition.unit == unit]
        for unit in ("known", "blank", "unstated")
    )
    measure = cache(_amplitude)
    amplitudes = [measure(signal.whole) for signal in signals]

    def typical(group: Sequence[int]) -> float:
        return median(amplitudes[position] for position in group)

    def off_scale(group: Sequence[int], rest: Sequence[int], limit: float, name: str) -> Mismatches:
        ratio = typical(group) / typical(rest)
        if (times := max(ratio, 1 / ratio)) > limit:
            size = f"{float(f'{times:.1g}'):,.0f} times {'larger' if ratio > 1 else 'smaller'}"
            cause = f"is about {size} than {name}, so it seems to be in another unit"
            yield from ((position, f"{cause}: save all in microvolts") for position in group)

    if known and blank:
        cause = "states no unit of voltage, unlike other recordings"
        yield from ((position, f"{cause}: save it with its unit, such as uV") for position in blank)
        return
    if known and unstated:
        name = "the files that state their unit"
        if found := [*off_scale(unstated, known, _OTHER_UNIT_IN_TEXT, name)]:
            yield from found
            return
    order = np.argsort(amplitudes)
    gaps = np.diff(np.log(np.sort(amplitudes))) > np.log(_GAP)
    groups = [group.tolist() for group in np.split(order, np.flatnonzero(gaps) + 1)]
    most = min(groups, key=lambda g: (-len(g), abs(np.log(typical(g) / _USUAL_MICROVOLTS))))
    for group in groups:
        limit = _OTHER_UNIT if known else _OTHER_UNIT_IN_TEXT
        yield from off_scale(group, most, limit, "the other recordings")


def _amplitude(signal: Recording) -> float:
    """The median deviation within a second, which offsets, drift and artefacts hardly change."""
    values, second = signal.values, max(2, round(signal.rate))
    starts = range(0, max(1, values.shape[1] - second + 1), second)
    starts = starts[:: 1 + len(starts) // _AMPLITUDE_SECONDS]
    seconds = np.array([values[:, start : start + second] for start in starts])
    moving = seconds[np.ptp(seconds, axis=2) > 0]
    return float(np.median(moving.std(axis=1)) if len(moving) else values.std(axis=1).max())
