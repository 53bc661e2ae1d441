"""Reading a user's EEG file: EDF, BDF, FIF, EEGLAB, BrainVision or plain text."""

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from ..errors import BenchError
from .eeg import signal_digest
from .eeg_channels import channel_key, choose_channels
from .eeg_clock import sampling_rate
from .eeg_formats import NO_FILTERS, RATE_DECIMALS, READERS, Contents, mne_errors
from .eeg_interpolation import interpolate
from .eeg_recording import Acquisition, Recording, check_size
from .eeg_text import read_table

SUFFIXES = (*READERS, ".txt", ".csv", ".tsv")


def read_eeg(
    path: Path,
    channels: Sequence[str] = (),
    rate: float | None = None,
    encoding: str | None = None,
    *,
    bad: Collection[str] = (),
    traits: Mapping[str, str | float] | None = None,
) -> Recording:
    """The named channels, by default all EEG ones. The caller adds the file's name to an error.

    A file that states its rate is resampled to `rate`. Other plain text is taken to be at it.
    The `bad` channels are interpolated. `traits` are added to those that the file states.
    """
    rate = rate and round(rate, RATE_DECIMALS)
    parse = partial(_parse, path.absolute(), channels, rate, encoding)
    if bad:
        parse = partial(_interpolated, parse, bad)
    values, acquisition = parse()
    acquisition = replace(acquisition, traits={**acquisition.traits, **(traits or {})})
    digest = signal_digest(values, float(acquisition.rate))
    recording = Recording(values, acquisition, partial(_reread, parse, digest))
    recording.digest = digest
    del values  # resampling needs the room
    return recording.resampled(rate or recording.rate)


def _reread(parse: Callable[[], Contents], digest: str) -> np.ndarray:
    with suppress(BenchError):  # its message could show a model the path
        values, acquisition = parse()
        if signal_digest(values, float(acquisition.rate)) == digest:
            return values
    raise BenchError(
        "A recording has changed, or has gone, since its corpus was read. Run the command again."
    )


def _interpolated(parse: Callable[[], Contents], bad: Collection[str]) -> Contents:
    values, acquisition = parse()
    with mne_errors():
        interpolate(values, acquisition.channels, bad)
    return values, acquisition


def _parse(
    path: Path, channels: Sequence[str], rate: float | None, encoding: str | None
) -> Contents:
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if suffix not in SUFFIXES:
        raise BenchError(f"is of no format that is read. Those are {', '.join(SUFFIXES)}")
    if not path.is_file():
        raise BenchError("does not exist")
    if suffix not in READERS:
        return _text(path, channels, rate, encoding)
    with mne_errors():
        return READERS[suffix](path, channels)


def _text(path: Path, wanted: Sequence[str], rate: float | None, encoding: str | None) -> Contents:
    table = read_table(path, encoding)
    types = {name: "misc" if name in table.counters else "eeg" for name in table.columns}
    names = choose_channels(types, wanted)
    if repeated := [name for name in names if table.names.count(name) > 1]:
        raise BenchError(f"names a channel twice: {', '.join(repeated)}")
    check_size(sum(len(table.columns[name]) for name in names))
    clocks = [(name, times) for name, times in table.clocks if name not in names]
    acquisition = Acquisition(
        rate=table.stated_rate or sampling_rate(clocks, rate),
        channels=tuple(map(channel_key, names)),
        unit="unstated",
        left_out=tuple(channel_key(name) for name in table.names if name not in names),
        traits={"format": "plain text", "filters": NO_FILTERS},
        synthetic=table.synthetic,
    )
    return np.array([table.columns[name] for name in names]), acquisition
