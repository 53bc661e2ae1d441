"""A stand-in for RAMAS: each actor shows two emotions, whose edges five raters draw differently."""

from collections import defaultdict
from itertools import product
from pathlib import Path

import numpy as np

from harness import draw_faces, write_stand_in_audio, write_stand_in_video

from ..planting import SPEECH_RATE, apparent_class, voice, write_table
from .loader import EMOTIONS

DAYS, SCENARIOS, RATERS = 4, 7, 5
SECONDS, FRAMES = 0.9, 9  # of each emotion
HEADER = ("ID", "File", "Start", "End", "emotion")


def write(folder: Path) -> None:
    random, camera = np.random.default_rng(0), np.random.default_rng(1)
    root, titles = folder / "RAMAS", list(EMOTIONS)
    tables: dict[str, list[tuple[object, ...]]] = defaultdict(list)
    for day, scenario, microphone in product(range(DAYS), range(SCENARIOS), [1, 2]):
        recording = f"{day + 1}jan_D{scenario + 1}1_{microphone}"
        emotions = [(scenario + microphone * step) % len(titles) for step in (1, 3)]
        shown = (apparent_class(random, emotion, len(titles)) for emotion in emotions)
        sound = np.concatenate([voice(random, each, SECONDS) for each in shown])
        write_stand_in_audio(root / f"Data/Audio/{recording}_mic.wav", sound, SPEECH_RATE)
        video = root / f"Data/Video_close/{recording}_Video.mp4"
        faces = [apparent_class(camera, emotion, len(titles)) for emotion in emotions]
        frames = [face for each in faces for face in draw_faces(camera, each, FRAMES)]
        write_stand_in_video(video, frames, round(FRAMES / SECONDS))
        for (half, emotion), rater in product(enumerate(emotions), range(1, RATERS + 1)):
            late, early = random.uniform(-0.05, 0.1, 2)
            start, end = half * SECONDS + late, (half + 1) * SECONDS - early
            tables[titles[emotion]].append((rater, recording, f"{start:.4f}", f"{end:.4f}"))
    # One rater alone, but four times over; and an emotion that is no class.
    tables["Sad"] += [(1, recording, start, 0.5) for start in (0.0, 0.1, 0.2, 0.3)]
    tables["Shame"] += [(rater, recording, 0.0, 0.5) for rater in range(1, RATERS + 1)]

    for number, (title, rows) in enumerate(tables.items()):
        path = root / f"Annotations_by_emotions/data_{title}.csv"
        write_table(path, [HEADER, *((*row, title) for row in rows)], separator=",;"[number % 2])
