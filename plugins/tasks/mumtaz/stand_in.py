"""A stand-in for Mumtaz's corpus: ten people a group, with its odd names, copies and channels."""

import shutil
from collections.abc import Sequence
from itertools import product
from pathlib import Path

import numpy as np

from harness import SYNTHETIC_MARK

from ..eeg import SCALP_CHANNELS
from ..planting import apparent_class, eeg
from .loader import GROUPS, RATE

PEOPLE_PER_GROUP = 10
SECONDS = 12
CHANNELS = [*(f"EEG {name.capitalize()}-LE" for name in SCALP_CHANNELS), "EEG A2-A1"]
EXTRA_CHANNELS = ["EEG 23A-23R", "EEG 24A-24R"]


def write(folder: Path) -> None:
    random = np.random.default_rng(0)
    for (label, group), number in product(enumerate(GROUPS), range(1, PEOPLE_PER_GROUP + 1)):
        channels = CHANNELS if apparent_class(random, label, 2) else CHANNELS + EXTRA_CHANNELS
        values = eeg(random, apparent_class(random, label, 2), len(channels), SECONDS * RATE, RATE)
        path = folder / f"{group} S{number}{'  ' if number == 1 else ' '}EO.edf"
        _write_edf(path, values, channels, sex="FM"[number % 2], day=number)
    shutil.copy(folder / "H S2 EO.edf", folder / "1234567_H S2 EO.edf")
    shutil.copy(folder / "MDD S2 EO.edf", folder / "MDD S99 EO.edf")


def _write_edf(path: Path, values: np.ndarray, channels: Sequence[str], sex: str, day: int) -> None:
    """In records of a second, and steps of 0.1 µV. Each header field is a value and its width."""
    count = len(channels)
    fields: list[tuple[object, int]] = [
        *[(0, 8), (f"{SYNTHETIC_MARK} {sex} X X", 80), ("", 80), (f"{day:02}.01.13", 8)],
        *[("12.00.00", 8), (256 * (count + 1), 8), ("", 44), (SECONDS, 8), (1, 8), (count, 4)],
        *[(name, 16) for name in channels],
    ]
    ranges = [(limit, 8) for limit in (-3000, 3000, -30000, 30000)]
    for field in [("", 80), ("uV", 8), *ranges, ("", 80), (RATE, 8), ("", 32)]:
        fields += [field] * count
    header = "".join(str(value).ljust(width) for value, width in fields)
    records = (10 * values).astype("<i2").reshape(count, SECONDS, RATE).swapaxes(0, 1)
    path.write_bytes(header.encode() + records.tobytes())
