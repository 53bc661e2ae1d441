"""A stand-in for the Delhi corpus: ten segments a state, and a copy of the last."""

from pathlib import Path

import numpy as np
from scipy.io import savemat

from harness import SYNTHETIC_MARK

from ..planting import apparent_class, eeg
from . import COUNTS
from .loader import LENGTH, RATE


def write(folder: Path) -> None:
    random = np.random.default_rng(0)
    for label, state in enumerate(COUNTS):
        (folder / state).mkdir()
        shown = [apparent_class(random, label, len(COUNTS)) for _ in range(10)]
        segments = [eeg(random, each, 1, LENGTH, RATE).T.astype(np.int16) for each in shown]
        for number, values in enumerate([*segments, segments[-1]], start=1):
            savemat(
                folder / state / f"{state}{number}.mat", {state: values, "comments": SYNTHETIC_MARK}
            )
