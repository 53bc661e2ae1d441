"""The inputs of the text branch and the acoustic branch."""

import re
from difflib import SequenceMatcher

import numpy as np

from ...features.words import words_of
from ...segments import segment_starts

PAUSE = re.compile(r"\([\d.:]+\)")  # such as (..) and (1.5)


def marked_words(spoken: str, text: str, any_script: bool = False) -> tuple[list[str], np.ndarray]:
    """The words as spoken, and 1 for each that the clean `text` leaves out."""
    words = words_of(PAUSE.sub(" ", spoken), any_script)
    # Matched from the end: when a word is repeated, the first one is the disfluency.
    matcher = SequenceMatcher(None, words[::-1], words_of(text, any_script)[::-1], autojunk=False)
    disfluent = np.ones(len(words))
    for start, _, size in matcher.get_matching_blocks():
        disfluent[start : start + size] = 0
    return words, disfluent[::-1]


def window_statistics(frames: np.ndarray, length: int) -> np.ndarray:
    """(time, descriptors) to (windows, 7 × descriptors). A constant has no skewness or kurtosis."""
    starts = segment_starts(len(frames), length)
    windows = np.stack([frames[start : start + length] for start in starts], axis=1).astype(float)
    mean, deviation = windows.mean(axis=0), windows.std(axis=0)
    z = (windows - mean) / np.where(deviation > 0, deviation, 1)
    extremes = np.quantile(windows, [0, 0.5, 1], axis=0)
    return np.hstack([mean, deviation, *extremes, (z**3).mean(axis=0), (z**4).mean(axis=0)])
