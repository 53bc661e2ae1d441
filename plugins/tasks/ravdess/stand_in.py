"""Stand-ins for RAVDESS: six actors, and two takes of each emotion from each."""

from collections.abc import Iterator
from itertools import product
from pathlib import Path

import numpy as np

from harness import draw_faces, write_stand_in_video

from ..planting import SPEECH_RATE, apparent_class, voice, write_voice
from . import EMOTIONS

FRAME_RATE = 5


def write(folder: Path) -> None:
    random = np.random.default_rng(0)
    for emotion, path in _clips(folder, "03", ".wav"):
        shown = apparent_class(random, emotion, len(EMOTIONS))
        write_voice(path, random, shown, random.uniform(0.8, 1.2))


def write_videos(folder: Path) -> None:
    random = np.random.default_rng(0)
    for emotion, path in _clips(folder, "01", ".mp4"):
        heard, seen = (apparent_class(random, emotion, len(EMOTIONS)) for _ in range(2))
        frames = draw_faces(random, seen, int(random.integers(4, 7)))
        sound = voice(random, heard, len(frames) / FRAME_RATE)
        write_stand_in_video(path, frames, FRAME_RATE, sound, SPEECH_RATE)


def _clips(folder: Path, modality: str, suffix: str) -> Iterator[tuple[int, Path]]:
    """Each clip's emotion and path."""
    for actor, emotion, take in product(range(91, 97), range(len(EMOTIONS)), (1, 2)):
        name = f"{modality}-01-0{emotion + 1}-0{2 if emotion else 1}-01-0{take}-{actor}{suffix}"
        yield emotion, folder / f"Actor_{actor}" / name
