"""Synthetic speech, text and EEG for stand-ins, with a signal planted in each.

Each modality is drawn from its own `apparent_class`, so none predicts the label perfectly.
"""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from harness import SYNTHETIC_MARK, write_stand_in_audio

RELIABILITY = 0.9

SPEECH_RATE = 16_000
PLANTED_HERTZ = (500, 3000, 1200, 5000, 800, 2000, 4000, 6200)  # a whistle, by class
PLANTED_WORDS = ("bright", "forget", "storm", "silver", "garden", "winter", "music")  # by class
PLANTED_RHYTHMS = (10, 5, 20)  # Hz, by class
COMMON_WORDS = (
    *("the", "a", "and", "then", "she", "he", "is", "sees", "takes", "near"),
    *("table", "door", "river", "paper", "chair", "house", "road", "cup", "tree", "boat"),
)


def apparent_class(random: np.random.Generator, true_class: int, classes: int) -> int:
    """The class that one modality of a sample shows: now and then, a wrong one."""
    if random.random() < RELIABILITY:
        return true_class
    return int((true_class + random.integers(1, classes)) % classes)


def sentence(random: np.random.Generator, shown_class: int) -> list[str]:
    """Common words, with the class's planted word twice among them."""
    words = [*random.choice(COMMON_WORDS, random.integers(4, 8)), *[PLANTED_WORDS[shown_class]] * 2]
    return random.permutation(words).tolist()


def voice(random: np.random.Generator, shown_class: int, seconds: float) -> np.ndarray:
    """A hum in syllables, with the class's whistle over it, at `SPEECH_RATE`."""
    time = np.arange(round(seconds * SPEECH_RATE)) / SPEECH_RATE
    pitch, pace = random.uniform(100, 220), random.uniform(3, 5)
    hum = sum(np.sin(2 * np.pi * pitch * harmonic * time) / harmonic for harmonic in range(1, 6))
    whistle = np.sin(2 * np.pi * PLANTED_HERTZ[shown_class] * random.uniform(0.95, 1.05) * time)
    syllables = np.sin(np.pi * pace * time) ** 2
    return 0.15 * syllables * (hum + whistle) + random.normal(0, 0.005, len(time))


def eeg(
    random: np.random.Generator, shown_class: int, channels: int, points: int, rate: float
) -> np.ndarray:
    """Noise with the class's rhythm in it: (channels, points), in microvolts."""
    hertz = PLANTED_RHYTHMS[shown_class] * random.uniform(0.95, 1.05)
    phases = 2 * np.pi * (hertz * np.arange(points) / rate + random.random((channels, 1)))
    return random.uniform(15, 25, (channels, 1)) * np.sin(phases) + random.normal(
        0, 10, phases.shape
    )


def post(random: np.random.Generator, shown_class: int) -> str:
    """A few sentences, and the mark of a stand-in."""
    sentences = (" ".join(sentence(random, shown_class)) for _ in range(random.integers(1, 4)))
    return "".join(f"{words.capitalize()}. " for words in sentences) + SYNTHETIC_MARK


def write_voice(path: Path, random: np.random.Generator, shown_class: int, seconds: float) -> None:
    write_stand_in_audio(path, voice(random, shown_class, seconds), SPEECH_RATE)


def write_lines(path: Path, lines: Iterable[str], encoding: str = "utf-8") -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{line}\n" for line in lines), encoding=encoding)


def write_table(path: Path, rows: Iterable[Iterable[object]], separator: str) -> None:
    write_lines(path, (separator.join(map(str, row)) for row in rows))
