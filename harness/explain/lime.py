"""LIME for text (Ribeiro, Singh and Guestrin 2016), as in Ilias 2024, section 5.7.5."""

from collections.abc import Container
from functools import lru_cache
from itertools import pairwise

import numpy as np
from sklearn.linear_model import Ridge

from ..io.words import WORD
from ..saved.inputs import Values
from .subject import TEXTS, Subject

SAMPLES = 5000
KERNEL_WIDTH = 0.25  # in cosine distance


def lime(subject: Subject, samples: int = SAMPLES) -> dict[str, float]:
    """What each distinct word adds to the score, by a linear fit to texts with words removed."""
    terms = list(dict.fromkeys(word[0].casefold() for word in subject.words))
    random = np.random.default_rng(0)
    removed = random.integers(1, len(terms) + 1, size=samples)
    removed[0] = 0  # the text itself
    ranks = random.permuted(np.tile(np.arange(len(terms)), (samples, 1)), axis=1)
    present = ranks >= removed[:, None]  # (samples, terms)

    distinct, which = np.unique(present, axis=0, return_inverse=True)
    changes = [keep_words(subject, {terms[i] for i in np.flatnonzero(row)}) for row in distinct]
    scores = subject.scores(changes)[which.ravel()]

    distance = 1 - np.sqrt(present.mean(axis=1))
    closeness = np.exp(-0.5 * (distance / KERNEL_WIDTH) ** 2)
    weights = Ridge().fit(present, scores, sample_weight=closeness).coef_
    return dict(zip(terms, weights.tolist(), strict=True))


def keep_words(subject: Subject, kept: Container[str]) -> Values:
    """The sample's texts, without the words that are not `kept`. No model is given an empty one."""

    def cut(text: str) -> str:
        left = "".join([piece for piece, term in _pieces(text) if not term or term in kept])
        return " ".join(left.split()) or "."

    return {name: cut(subject.values[name]) for name in TEXTS if name in subject.values}


@lru_cache(maxsize=len(TEXTS))  # LIME cuts the same texts thousands of times
def _pieces(text: str) -> list[tuple[str, str | None]]:
    """Each word with its term, and what lies between words with None."""
    edges = [0, *(edge for word in WORD.finditer(text) for edge in word.span()), len(text)]
    pieces = (text[start:end] for start, end in pairwise(edges))
    return [(piece, piece.casefold() if n % 2 else None) for n, piece in enumerate(pieces)]
