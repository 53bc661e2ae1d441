"""The EEG formats that mne reads, with the checks for truncation that it lacks."""

import re
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import BenchError
from .edf_header import microvolts_per_unit
from .eeg_channels import channel_key, choose_channels
from .eeg_recording import Acquisition, check_size

RATE_DECIMALS = 3  # FIF keeps the rate in single precision
NO_FILTERS = "none stated"

_DAMAGE_WARNINGS = "Invalid tag|FIF tag directory missing|FIF raw buffer could not be read"
_MICROVOLTS_PER_VOLT = 1e6
_BYTES_PER_VALUE = {"short": 2, "int": 4, "single": 4}
_EPOCH = date(1970, 1, 1)
_EARLIEST_DATE = date(1985, 1, 2)  # anonymised files have EDF's first day, or one before it

# By channel, the factor from mne's values to microvolts, or None if the unit is not a voltage.
Scales = Mapping[str, float | None]
Contents = tuple[np.ndarray, Acquisition]  # with the values, (channels, time)


def _edf(path: Path, wanted: Sequence[str]) -> Contents:
    import mne

    is_bdf = path.suffix.lower() == ".bdf"

    def open_raw(include: list[str] | None) -> Any:
        reader = mne.io.read_raw_bdf if is_bdf else mne.io.read_raw_edf
        # Annotations are not used, and any bytes are valid Latin-1.
        return reader(
            path, include=include, infer_types=True, exclude_after_unique=True, encoding="latin1"
        )

    factors = microvolts_per_unit(path)
    raw = open_raw(None)
    scales = dict(zip(raw.ch_names, factors, strict=True))
    names = choose_channels(_types(raw), wanted)
    # Reopened, as mne resamples every channel that it opens to the fastest one's rate.
    return _contents("BDF" if is_bdf else "EDF", open_raw(names), names, scales)


def _fif(path: Path, wanted: Sequence[str]) -> Contents:
    import mne

    raw = mne.io.read_raw_fif(path)
    volt = mne.io.constants.FIFF.FIFF_UNIT_V
    scales = {
        channel["ch_name"]: _MICROVOLTS_PER_VOLT if channel["unit"] == volt else None
        for channel in raw.info["chs"]
    }
    return _contents("FIF", raw, choose_channels(_types(raw), wanted), scales)


def _eeglab(path: Path, wanted: Sequence[str]) -> Contents:
    import mne

    try:
        raw = mne.io.read_raw_eeglab(path)
    except TypeError as error:
        if "number of trials" not in str(error):
            raise
        raise BenchError("is cut into epochs: give the continuous recording") from error
    scales = dict.fromkeys(raw.ch_names, _MICROVOLTS_PER_VOLT)
    return _contents("EEGLAB", raw, choose_channels(_types(raw), wanted), scales)


def _brainvision(path: Path, wanted: Sequence[str]) -> Contents:
    import mne

    warnings.filterwarnings("error", "Omitted .* outside data range")  # markers after the end
    raw = mne.io.read_raw_brainvision(path)
    header = path.read_text("latin-1")
    stated = re.search(r"^DataPoints *= *(\d+)", header, re.MULTILINE | re.IGNORECASE)
    if stated and raw.n_times < int(stated[1]):
        raise BenchError(f"is truncated: it holds {raw.n_times} of its {stated[1]} time points")
    point = len(raw.ch_names) * _BYTES_PER_VALUE[raw.orig_format]
    if "DataFormat=ASCII" not in header and Path(raw.filenames[0]).stat().st_size % point:
        raise BenchError("is truncated: its data end in the middle of a time point")
    # The format has no types, and mne calls a channel "misc" merely for having no position.
    scales = {
        name: _MICROVOLTS_PER_VOLT if unit.endswith("V") else None
        for name, unit in raw._orig_units.items()
    }
    types = {name: "eeg" if scale else "misc" for name, scale in scales.items()}
    return _contents("BrainVision", raw, choose_channels(types, wanted), scales)


READERS: dict[str, Callable[[Path, Sequence[str]], Contents]] = {
    ".edf": _edf,
    ".bdf": _edf,
    ".fif": _fif,
    ".set": _eeglab,
    ".vhdr": _brainvision,
}


def _types(raw: Any) -> dict[str, str]:
    return dict(zip(raw.ch_names, raw.get_channel_types(), strict=True))


def _contents(file_format: str, raw: Any, names: Sequence[str], scales: Scales) -> Contents:
    """`scales` has all the file's channels, and `names` those to read."""
    check_size(len(names) * int(raw.n_times))
    values = raw.get_data([raw.ch_names.index(name) for name in names])
    values *= np.array([scales[name] or 1 for name in names])[:, None]
    acquisition = Acquisition(
        rate=round(raw.info["sfreq"], RATE_DECIMALS),
        channels=tuple(map(channel_key, names)),
        unit="known" if all(scales[name] for name in names) else "blank",
        left_out=tuple(channel_key(name) for name in scales if name not in names),
        traits={"format": file_format, **_stated_traits(raw.info)},
    )
    return values, acquisition


def _stated_traits(info: Any) -> dict[str, str | float]:
    filters = []  # where a file states none, mne gives 0 Hz and half the rate
    if info["highpass"] > 0:
        filters.append(f"high-pass {info['highpass']:g} Hz")
    if info["lowpass"] < info["sfreq"] / 2:
        filters.append(f"low-pass {info['lowpass']:g} Hz")
    traits: dict[str, str | float] = {"filters": " and ".join(filters) or NO_FILTERS}
    if (start := info["meas_date"]) and start.date() >= _EARLIEST_DATE:
        traits["recording date"] = (start.date() - _EPOCH).days
    return traits


@contextmanager
def mne_errors() -> Iterator[None]:
    """mne only warns of a truncated file, and may raise any exception for a damaged one."""
    import mne

    with warnings.catch_warnings(action="ignore"), mne.use_log_level("warning"):
        warnings.filterwarnings("error", _DAMAGE_WARNINGS)
        try:
            yield
        except (BenchError, MemoryError):
            raise
        except FileNotFoundError as error:
            raise BenchError(f"lacks a file that belongs beside it ({error})") from error
        except Exception as error:
            raise BenchError(
                f"is truncated or damaged, or is not the recording that its name says ({error})"
            ) from error
