"""Bringing the inputs of two corpora to one form. No value of one changes a value of the other."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from ...digests import digest
from ...errors import BenchError, Problems, listed, plural
from ...io.eeg import Signal
from ...io.eeg_channels import common_names
from ...io.eeg_recording import Acquisition, Recording
from ..modalities import MODALITIES, eeg_study
from ..modalities.modality import Harmonised
from ..samples import Sample


@dataclass(frozen=True)
class Part:
    """The samples that one corpus gives to the pair."""

    name: str
    samples: Sequence[Sample]

    def column(self, input_name: str) -> list[Any]:
        return [sample.inputs[input_name] for sample in self.samples]

    def with_column(self, name: str, values: Sequence[Any]) -> "Part":
        both = zip(self.samples, values, strict=True)
        return Part(self.name, [replace(s, inputs={**s.inputs, name: v}) for s, v in both])


def match_input(
    name: str, source: Part, test: Part, problems: Problems, notes: list[str]
) -> tuple[Part, Part]:
    """Both parts with that input in one form. What prevents it is added to `problems`."""
    if name in _MATCHERS:
        matched = _MATCHERS[name](source, test)
    elif harmonise := name in MODALITIES and MODALITIES[name].harmonise:
        matched = harmonise([*source.column(name), *test.column(name)])
    else:
        return source, test
    samples, count = [*source.samples, *test.samples], len(source.samples)
    origins = defaultdict(list)
    for position, cause in matched.mismatches:
        origins[cause].append(samples[position].origin)
    for cause, found in origins.items():
        others = f" (and {plural(len(found) - 1, 'other')})" * (len(found) > 1)
        problems.add(f"{min(found)}{others} {cause}")
    notes += filter(None, [matched.summary])
    values = matched.values
    return source.with_column(name, values[:count]), test.with_column(name, values[count:])


def _match_features(source: Part, test: Part) -> Harmonised:
    ours, theirs = source.column("features"), test.column("features")
    if len(ours[0]) != len(theirs[0]):
        counts = f"{plural(len(ours[0]), 'feature')}, and {test.name} has {len(theirs[0])}"
        raise BenchError(f"{source.name} has {counts}")
    return Harmonised([*ours, *theirs], "", [])


def _match_eeg(source: Part, test: Part) -> Harmonised:
    originals: list[Signal] = [*source.column("eeg"), *test.column("eeg")]
    channels, rate = _common_channels(source, test), min(signal.rate for signal in originals)
    made: dict[Signal, Recording] = {}
    recordings, summary, mismatches = eeg_study.harmonise(
        [_as_recording(signal, channels, made).resampled(rate) for signal in originals]
    )
    bandwidth = min((each.bandwidth for each in recordings if each.bandwidth), default=None)
    signals = []
    for original, recording in zip(originals, recordings, strict=True):
        signal = recording.band_limited(bandwidth) if bandwidth else recording
        if signal is not original:
            # A filter's last bits differ between machines, and a board's fingerprint must not.
            signal.digest = digest(original.digest, channels, rate, bandwidth)
        signals.append(signal)
    others = {name for signal in originals for name in _names(signal.channels)} - {*channels}
    summary = summary.replace(" Channels: .", "")
    summary += f" Not in both corpora: {listed(sorted(others))}." * bool(channels and others)
    return Harmonised(signals, summary, mismatches)


def _common_channels(source: Part, test: Part) -> tuple[str, ...]:
    """In the source's order. Empty if the channels have no names, and match by position."""
    ours, theirs = (_channels(part.column("eeg")) for part in (source, test))
    if ours and theirs:
        if common := tuple(name for name in ours if name in theirs):
            return common
    else:
        counts = {len(signal.values) for part in (source, test) for signal in part.column("eeg")}
        if counts == {1} or (len(counts) == 1 and ours == theirs):
            return ()
    has = [
        f"{part.name} has "
        + (listed(names) or plural(len(part.column("eeg")[0].values), "unnamed channel"))
        for part, names in ((source, ours), (test, theirs))
    ]
    advice = "" if ours and theirs else ". For one unnamed channel, choose one with --eeg-channels"
    raise BenchError(f"they have no channel in common: {'; '.join(has)}{advice}")


def _names(channels: Sequence[str]) -> list[str]:
    return common_names(channels, channels)


def _channels(signals: Sequence[Signal]) -> list[str]:
    """Those that all the signals have."""
    first, *others = map(_names, dict.fromkeys(signal.channels for signal in signals))
    return [name for name in first if all(name in other for other in others)]


def _as_recording(
    signal: Signal, channels: tuple[str, ...], made: dict[Signal, Recording]
) -> Recording:
    """With only those channels. A `Recording` can be resampled, and waits on disk if it is long."""
    if isinstance(signal, Recording) and signal.channels == channels:
        return signal
    if isinstance(signal, Recording) and signal._cut_from:  # filtered as a part of its whole
        whole, start, end = signal._cut_from
        return _as_recording(whole, channels, made).excerpt(start, end)
    if signal in made:
        return made[signal]
    own = _names(signal.channels)
    read = partial(_rows, signal, [*map(own.index, channels)] or slice(None))
    if isinstance(signal, Recording):
        acquisition = replace(signal.acquisition, rate=signal.rate, channels=channels)
    else:
        traits = {"filters": "unknown"}
        acquisition = Acquisition(signal.rate, channels, (), "known", traits, signal.synthetic)
    recording = made[signal] = Recording(read(), acquisition, read)
    recording.bandwidth = signal.bandwidth
    return recording


def _rows(signal: Signal, rows: list[int] | slice) -> np.ndarray:
    return signal.values[rows]


# For the inputs that need more than their modality's `harmonise`.
_MATCHERS: dict[str, Callable[[Part, Part], Harmonised]] = {
    "eeg": _match_eeg,
    "features": _match_features,
}
