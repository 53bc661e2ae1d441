"""A stand-in for RAVDESS: six actors, and two takes of each emotion from each."""

from itertools import product
from pathlib import Path

import numpy as np

from ..planting import apparent_class, write_voice
from . import EMOTIONS


def write(folder: Path) -> None:
    random = np.random.default_rng(0)
    for actor, emotion, take in product(range(91, 97), range(len(EMOTIONS)), (1, 2)):
        shown = apparent_class(random, emotion, len(EMOTIONS))
        name = f"03-01-0{emotion + 1}-0{2 if emotion else 1}-01-0{take}-{actor}.wav"
        write_voice(folder / f"Actor_{actor}" / name, random, shown, random.uniform(0.8, 1.2))
