"""A stand-in for USoMS-e: three stories a speaker, with the test labels in a table of their own."""

from itertools import count, product
from pathlib import Path

import numpy as np

from ..planting import apparent_class, post, write_lines, write_voice
from .labels import CODES, WITHHELD

SPEAKERS = {"train": 12, "devel": 6, "test": 6}
CHUNK_SECONDS = 0.4
HEADER = "filename_audio,filename_text,partition,V_cat,A_cat"


def write(folder: Path) -> None:
    random = np.random.default_rng(0)
    root, codes = folder / "ComParE2020_Elderly", list(CODES)
    released, withheld = [HEADER], [HEADER]
    for partition, speakers in SPEAKERS.items():
        chunks = (f"{partition}_{number:04}.wav" for number in count(9001))
        for speaker, valence in product(range(speakers), range(len(codes))):
            arousal = (speaker + valence) % len(codes)
            story = f"{partition[:2].upper()}XX{speaker:04}_st{valence + 1}.txt"
            manual = " ".join(post(random, shown) for shown in _signals(random, valence, arousal))
            write_lines(root / "transcription/manual" / story, [manual])
            machine = manual.lower().replace(".", "").split()[1:]
            write_lines(root / "transcription/automatic" / story, [" ".join(machine)])
            for shown, chunk in zip(_signals(random, valence, arousal), chunks, strict=False):
                write_voice(root / "wav" / chunk, random, shown, CHUNK_SECONDS)
                row, labels = f"{chunk},{story},{partition}", f"{codes[valence]},{codes[arousal]}"
                if partition == "test":
                    withheld.append(f"{row},{labels}")
                    labels = f"{WITHHELD},{WITHHELD}"
                released.append(f"{row},{labels}")
    write_lines(root / "lab/labels.csv", released)
    write_lines(root / "lab/labels_test.csv", withheld)


def _signals(random: np.random.Generator, valence: int, arousal: int) -> list[int]:
    """A story's first half shows its valence, and its second its arousal, by other signals."""
    levels = len(CODES)
    return [
        apparent_class(random, valence, levels),
        levels + apparent_class(random, arousal, levels),
    ]
