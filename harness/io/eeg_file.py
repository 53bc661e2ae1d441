"""Reading a user's EEG file: EDF, BDF, FIF, EEGLAB, BrainVision or plain text."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ..errors import BenchError
from .eeg import Acquisition, FileSignal, check_size
from .eeg_channels import channel_key as channel_key
from .eeg_channels import choose_channels
from .eeg_clock import sampling_rate
from .eeg_formats import NO_FILTERS, RATE_DECIMALS, READERS, mne_errors
from .eeg_text import read_table

SUFFIXES = (*READERS, ".txt", ".csv", ".tsv")


def read_eeg(
    path: Path, channels: Sequence[str] = (), rate: float | None = None, encoding: str | None = None
) -> FileSignal:
    """The named channels, by default all EEG ones. The caller adds the file's name to an error.

    A file that states its rate is resampled to `rate`. Other plain text is taken to be at it.
    """
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if suffix not in SUFFIXES:
        raise BenchError(f"is of no format that is read. Those are {', '.join(SUFFIXES)}")
    if not path.is_file():
        raise BenchError("does not exist")
    rate = rate and round(rate, RATE_DECIMALS)
    if suffix in READERS:
        with mne_errors():
            signal = READERS[suffix](path, channels)
    else:
        signal = _text(path, channels, rate, encoding)
    return signal.resampled(rate or signal.rate)


def _text(
    path: Path, wanted: Sequence[str], rate: float | None, encoding: str | None
) -> FileSignal:
    table = read_table(path, encoding)
    types = {name: "misc" if name in table.counters else "eeg" for name in table.columns}
    names = choose_channels(types, wanted)
    if repeated := [name for name in names if table.names.count(name) > 1]:
        raise BenchError(f"names a channel twice: {', '.join(repeated)}")
    check_size(sum(len(table.columns[name]) for name in names))
    clocks = [(name, times) for name, times in table.clocks if name not in names]
    acquisition = Acquisition(
        rate=table.stated_rate or sampling_rate(clocks, rate),
        unit="unstated",
        left_out=tuple(channel_key(name) for name in table.names if name not in names),
        traits={"format": "plain text", "filters": NO_FILTERS},
    )
    values = np.array([table.columns[name] for name in names])
    channels = [*map(channel_key, names)]
    return FileSignal(
        values, acquisition.rate, acquisition, synthetic=table.synthetic, channels=channels
    )
