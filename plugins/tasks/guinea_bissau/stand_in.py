"""A stand-in for Guinea-Bissau: ten people a class, and two controls who began with open eyes."""

from pathlib import Path

import numpy as np
import pandas

from harness import SYNTHETIC_MARK

from ..planting import apparent_class, eeg, write_table
from . import COUNTS, TABLE_NAME
from .loader import CHANNELS, RATE

CLOSED, OPEN = "closed-3min-then-open-2min", "open-3min-then-closed-2min"
PEOPLE = [(0, CLOSED), (1, CLOSED)] * 10 + [(0, OPEN)] * 2
SECONDS = 12


def write(folder: Path) -> None:
    random = np.random.default_rng(0)
    (signals := folder / "EEGs_Guinea-Bissau").mkdir()
    rows: list[list[object]] = [
        ["subject.id", "Group", "Eyes.condition", "recordedPeriod", "startTime"]
    ]
    for person, (label, eyes) in enumerate(PEOPLE, start=901):
        start = f"{26 + apparent_class(random, label, 2)}/5/2020 12:00"
        rows.append([person, [*COUNTS][label].capitalize(), eyes, SECONDS, start])
        values = eeg(random, apparent_class(random, label, 2), len(CHANNELS), SECONDS * RATE, RATE)
        table = pandas.DataFrame(4000 + values.T.astype(int), columns=[*map(str.upper, CHANNELS)])
        table.assign(**{SYNTHETIC_MARK: 0}).to_csv(signals / f"signal-{person}.csv.gz")
    write_table(folder / TABLE_NAME, rows, ",")
