"""What the loaders of EEG corpora share."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from harness import SYNTHETIC_MARK, BenchError, Sample, Signal

# The 10-20 system, spelt and ordered as a manifest's channels are.
SCALP_CHANNELS = (
    *("c3", "c4", "cz", "f3", "f4", "f7", "f8", "fp1", "fp2", "fz"),
    *("o1", "o2", "p3", "p4", "pz", "t3", "t4", "t5", "t6"),
)
RESTING_SECONDS = 60  # how much of each recording a task reads


@contextmanager
def parsing(file_format: str) -> Iterator[None]:
    """The libraries may raise any exception for a damaged file."""
    try:
        yield
    except (BenchError, MemoryError):
        raise
    except Exception as error:
        raise BenchError(f"is damaged, or is not the corpus's {file_format} ({error})") from error


def read_mat(path: Path) -> tuple[dict[str, Any], bool]:
    """A MATLAB file's variables, and whether it comes from a stand-in."""
    from scipy.io import loadmat

    with path.open("rb") as file:
        variables = loadmat(file, squeeze_me=True)
    return variables, SYNTHETIC_MARK in str(variables.get("comments"))


def first_minute(
    values: ArrayLike, rate: int, channels: Sequence[str], *, synthetic: bool
) -> Signal:
    """In single precision, so that no reader's last bit changes the fingerprint."""
    minute = np.asarray(values, np.float32)[:, : RESTING_SECONDS * rate]
    signal = Signal(minute, rate, synthetic=synthetic, channels=channels)
    if round(signal.duration) < RESTING_SECONDS and not synthetic:
        raise BenchError(f"lasts {signal.duration:.1f} s, and {RESTING_SECONDS} s are needed")
    return signal


def recording_date(day: date) -> Mapping[str, float]:
    """For `Sample.recording`."""
    return {"recording date": day.toordinal() - date(1970, 1, 1).toordinal()}


def without_copies(samples: Iterable[Sample]) -> list[Sample]:
    """The first of each set of samples that have the same signal and label."""
    first: dict[object, Sample] = {}
    for sample in samples:
        first.setdefault((sample.inputs["eeg"].digest, sample.target), sample)
    return list(first.values())


def in_windows(samples: list[Sample], seconds: int | None) -> list[Sample]:
    """Each recording's whole windows as samples of their own or, with no length, the recordings."""
    if seconds is None:
        return samples
    return [
        replace(
            sample,
            inputs={"eeg": sample.inputs["eeg"].excerpt(start, start + seconds)},
            origin=f"{sample.origin}, from {start} s",
            name=f"{sample.name}, from {start} s",
        )
        for sample in samples
        for start in range(0, int(sample.inputs["eeg"].duration) - seconds + 1, seconds)
    ]
