"""A stand-in for ds004504: ten people a group, each with four chunks of 3 s."""

from pathlib import Path

import numpy as np
from scipy.io import savemat

from harness import SYNTHETIC_MARK

from ..eeg import SCALP_CHANNELS
from ..planting import apparent_class, eeg, write_table
from .loader import CHUNKS, GROUPS, RATE

PEOPLE = 30
STEP = 3 * RATE


def write(folder: Path) -> None:
    random = np.random.default_rng(0)
    channels = np.array([(name.capitalize(),) for name in SCALP_CHANNELS], [("labels", object)])
    rows: list[list[object]] = [["participant_id", "Gender", "Age", "Group"]]
    for number in range(PEOPLE):
        person, group = f"sub-{901 + number}", number % len(GROUPS)
        rows.append([person, "FM"[number % 2], random.integers(55, 80), [*GROUPS][group]])
        shown = apparent_class(random, group, len(GROUPS))
        values = eeg(random, shown, len(channels), CHUNKS * STEP + 1, RATE).astype(np.float32)
        for chunk in range(CHUNKS):
            part = folder / "model-data" / ("train" if (number + chunk) % 5 else "test")
            part.mkdir(parents=True, exist_ok=True)
            data = values[:, chunk * STEP : (chunk + 1) * STEP + 1]
            savemat(
                part / f"{person}_eeg_chunk_{chunk}.set",
                {"data": data, "srate": RATE, "chanlocs": channels, "comments": SYNTHETIC_MARK},
            )
    write_table(folder / "participants.tsv", rows, "\t")
