"""How a prediction changes when part of its input is removed. It works for any model."""

from collections.abc import Mapping
from itertools import combinations
from math import comb

from ..saved.inputs import Values
from .lime import keep_words
from .signals import Waveform
from .subject import Subject


def band_effects(subject: Subject, name: str, waves: Waveform) -> dict[str, float]:
    """How far the score falls when a frequency band is taken out of the input `name`."""
    whole, *rest = subject.scores([{}, *({name: waves.without(band)} for band in waves.bands)])
    return {str(band): float(whole - score) for band, score in zip(waves.bands, rest, strict=True)}


def modality_effects(subject: Subject, recordings: Mapping[str, Waveform]) -> dict[str, float]:
    """Each modality's exact Shapley value, against a text without words and noise for a signal.

    They add up to the score, less that of the sample with every modality blank.
    """
    blanks: dict[str, Values] = {"text": keep_words(subject, ())} if subject.text_name else {}
    blanks |= {name: {name: waves.noise()} for name, waves in recordings.items()}
    if (count := len(blanks)) < 2:
        return {}
    coalitions = [frozenset(c) for size in range(count + 1) for c in combinations(blanks, size)]
    changes = [
        {key: value for name in blanks.keys() - kept for key, value in blanks[name].items()}
        for kept in coalitions
    ]
    score = dict(zip(coalitions, subject.scores(changes).tolist(), strict=True))
    return {
        name: sum(
            (score[others | {name}] - score[others]) / (count * comb(count - 1, len(others)))
            for others in coalitions
            if name not in others
        )
        for name in blanks
    }
