"""Reading a user's EEG file: EDF, BDF, FIF or plain text."""

import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import BenchError
from .edf_header import microvolts_per_unit
from .eeg import Signal
from .eeg_text import read_columns

MAX_VALUES = 250_000_000  # channels × time points: 2 GB in memory

_TEXT_SUFFIXES = (".txt", ".csv", ".tsv")
SUFFIXES = (".edf", ".bdf", ".fif", *_TEXT_SUFFIXES)

_RATE_DECIMALS = 3  # FIF keeps the rate in single precision
_BRAIN_TYPES = {"eeg", "ecog", "seeg", "dbs"}
# Where a file states no type, mne takes every channel for EEG. Markers may reveal the label.
_NOT_BRAIN = re.compile(
    r"(e[ck]g|emg|[hv]?eog|resp|time|stim|trigger|marker|event|annotation).*"
    r"|status|label|class|target|y|index|sample|epoch|subject|id"
)
_DAMAGE_WARNINGS = "Invalid tag|FIF tag directory missing|FIF raw buffer could not be read"


def read_eeg(
    path: Path, channels: Sequence[str] = (), rate: float | None = None, encoding: str | None = None
) -> Signal:
    """The named channels, by default all EEG ones. The caller adds the file's name to an error.

    Plain text is taken to be at `rate`. Other formats state their own, and are resampled to it.
    """
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if suffix not in SUFFIXES:
        raise BenchError(f"is of no format that is read. Those are {', '.join(SUFFIXES)}")
    if not path.is_file():
        raise BenchError("does not exist")
    rate = rate and round(rate, _RATE_DECIMALS)
    if suffix in _TEXT_SUFFIXES:
        signal = _text(path, channels, rate, encoding)
    else:
        signal = (_fif if suffix == ".fif" else _edf)(path, channels, rate)
    return signal


def _text(path: Path, wanted: Sequence[str], rate: float | None, encoding: str | None) -> Signal:
    if rate is None:
        raise BenchError("is plain text, which states no sampling rate: give it with --eeg-rate")
    columns, synthetic = read_columns(path, encoding)
    names = _choose_channels(dict.fromkeys(columns, "eeg"), wanted)
    _check_size(sum(len(columns[name]) for name in names))
    values = [columns[name] for name in names]
    return Signal(values, rate, synthetic=synthetic, channels=[*map(channel_key, names)])


def _edf(path: Path, wanted: Sequence[str], rate: float | None) -> Signal:
    import mne

    def open_raw(include: list[str] | None) -> Any:
        reader = mne.io.read_raw_bdf if path.suffix.lower() == ".bdf" else mne.io.read_raw_edf
        # Annotations are not used, and any bytes are valid Latin-1.
        return reader(
            path, include=include, infer_types=True, exclude_after_unique=True, encoding="latin1"
        )

    with _mne_errors():
        scales = microvolts_per_unit(path)
        raw = open_raw(None)
        scale_of = dict(zip(raw.ch_names, scales, strict=True))
        names = _choose_channels(_channel_types(raw), wanted)
        # Reopened, as mne resamples every channel that it opens to the fastest one's rate.
        return _load(open_raw(names), {name: scale_of[name] for name in names}, rate)


def _fif(path: Path, wanted: Sequence[str], rate: float | None) -> Signal:
    import mne

    with _mne_errors():
        raw = mne.io.read_raw_fif(path)
        volt = mne.io.constants.FIFF.FIFF_UNIT_V
        in_volts = {channel["ch_name"] for channel in raw.info["chs"] if channel["unit"] == volt}
        names = _choose_channels(_channel_types(raw), wanted)
        return _load(raw, {name: 1e6 if name in in_volts else 1 for name in names}, rate)


def _load(raw: Any, scales: dict[str, float], rate: float | None) -> Signal:
    import soxr

    own_rate = round(raw.info["sfreq"], _RATE_DECIMALS)
    rate = rate or own_rate
    _check_size(len(scales) * int(raw.n_times) * max(1, rate / own_rate))
    rows = [raw.ch_names.index(name) for name in scales]
    values = raw.get_data(rows) * np.array([*scales.values()])[:, None]
    channels = [*map(channel_key, scales)]
    signal = Signal(values, own_rate, channels=channels)  # resampling would hide that it is flat
    if rate == own_rate:
        return signal
    offset = values.mean(axis=1)  # left in, it would ring at both ends
    resampled = soxr.resample(values.T - offset, own_rate, rate) + offset
    return Signal(resampled.T, rate, channels=channels)


def _channel_types(raw: Any) -> dict[str, str]:
    return dict(zip(raw.ch_names, raw.get_channel_types(), strict=True))


def _choose_channels(types: dict[str, str], wanted: Sequence[str]) -> list[str]:
    """The file's own names for the channels to read, in order of name."""
    keys = {channel_key(name) for name in wanted} or {
        channel_key(name)
        for name, kind in types.items()
        if kind in _BRAIN_TYPES and not _NOT_BRAIN.fullmatch(channel_key(name))
    }
    has = f"Its channels are {', '.join(types)}"
    if not keys:
        raise BenchError(f"has no EEG channel: name some with --eeg-channels. {has}")
    if missing := sorted(keys.difference(map(channel_key, types))):
        raise BenchError(f"has no channel {', '.join(missing)}. {has}")
    names = [name for name in types if channel_key(name) in keys]
    if len(names) > len(keys):
        raise BenchError(f"has channels whose names cannot be told apart. {has}")
    return sorted(
        names, key=lambda name: re.sub(r"\d+", lambda n: n[0].zfill(9), channel_key(name))
    )


def channel_key(channel: str) -> str:
    """One spelling for "EEG Fp1", "FP1" and "Fp1."."""
    return channel.strip(" .").lower().removeprefix("eeg ")


def _check_size(values: float) -> None:
    if values > MAX_VALUES:
        raise BenchError(
            f"is beyond the limit of {MAX_VALUES:,} values (channels × time points): "
            "cut it into parts, or choose channels with --eeg-channels"
        )


@contextmanager
def _mne_errors() -> Iterator[None]:
    """mne only warns of a truncated file, and may raise any exception for a damaged one."""
    import mne

    with warnings.catch_warnings(action="ignore"), mne.use_log_level("warning"):
        warnings.filterwarnings("error", _DAMAGE_WARNINGS)
        try:
            yield
        except (BenchError, MemoryError):
            raise
        except Exception as error:
            raise BenchError(
                f"is truncated or damaged, or is not the recording that its name says ({error})"
            ) from error
