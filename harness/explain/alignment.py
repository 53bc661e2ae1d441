"""Mapping tokens to words, and an image's rows to frequencies, by altering the input."""

from collections.abc import Mapping
from difflib import SequenceMatcher
from itertools import takewhile
from operator import eq

import numpy as np

from .signals import Waveform
from .subject import Subject
from .trace import Trace, trace


def word_owners(subject: Subject, original: Trace) -> dict[str, np.ndarray]:
    """For each column of tokens, (words, tokens): each word's share of each token.

    A word owns the tokens that change when it is replaced. The start and end tokens belong
    to no word, a pair of words shares its bigram, and a word past the last token owns none.
    """
    tokens = {name: r.source[0].tolist() for name, r in original.routes.items() if r.is_tokens}
    owners = {name: np.zeros((len(subject.words), len(ids))) for name, ids in tokens.items()}
    for number, word in enumerate(subject.words if tokens else ()):
        letter = "y" if word[0].casefold().startswith("x") else "x"
        text = subject.text[: word.start()] + letter + subject.text[word.end() :]
        altered = trace(subject, {str(subject.text_name): text})
        for name, ids in tokens.items():
            # An encoder that did not run again had the same text as before.
            if altered and (route := altered.routes[name]).is_tokens:
                owners[name][number, _changed(ids, route.source[0].tolist())] = 1
    return {name: of / np.maximum(of.sum(axis=0), 1) for name, of in owners.items() if of.any()}


def _changed(before: list[int], after: list[int]) -> list[int]:
    """The positions of `before` that `after` lacks."""
    same = sum(takewhile(bool, map(eq, before, after)))
    matcher = SequenceMatcher(None, before[same:], after[same:], autojunk=False)
    edits = (edit for edit in matcher.get_opcodes() if edit[0] != "equal")
    return [same + position for _, start, stop, _, _ in edits for position in range(start, stop)]


def band_rows(
    subject: Subject, name: str, waves: Waveform, original: Trace
) -> Mapping[str, list[int]]:
    """For each image that is a spectrogram, the row at which each band but the first starts.

    A pure tone is brightest in the row of its frequency. If higher tones do not give higher rows,
    as in an image of MFCCs, the rows are not frequencies.
    """
    rows: dict[str, list[int]] = {c: [] for c, route in original.routes.items() if route.is_image}
    for band in waves.bands[1:] if rows else ():
        altered = trace(subject, {name: waves.tone(band.low)})
        for column, found in rows.items():
            seen = altered and altered.routes[column].is_image and altered.routes[column]
            found.append(int(seen.source[0, 0].mean(dim=1).argmax()) if seen else 0)
    return {c: found for c, found in rows.items() if len(found) > 1 and min(np.diff(found)) > 0}
