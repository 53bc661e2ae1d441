"""A corpus's texts, arranged so that a test counts each author once."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
import regex
from scipy.sparse import csr_array

from ..io.words import UNSPACED, split_words
from ..specs.task import Target

PAIR = regex.compile(f"(?:{UNSPACED.pattern}){{2}}", regex.V1)
OTHERS = "the others"


class Contrast(NamedTuple):
    """Class `a` against `b`, which is the other class or all the others."""

    a: str
    b: str
    in_a: np.ndarray  # (observations,)


class Texts:
    """An observation is the texts that share a group and a class. Tests see their mean."""

    def __init__(
        self, texts: Sequence[str], target: Target, labels: np.ndarray, groups: np.ndarray
    ) -> None:
        self.texts = texts
        self.target = target
        keys = np.unique(groups, return_inverse=True)[1] * target.width + labels
        distinct, self.observation_of = np.unique(keys, return_inverse=True)
        self.labels = distinct % target.width  # (observations,)
        cells = self.observation_of, np.arange(len(texts))
        self._members = csr_array((np.ones(len(texts)), cells))  # (observations, texts)

    @cached_property
    def words(self) -> list[list[str]]:
        """Each text's words, in lower case. A contraction is one word, and a hyphen splits two."""
        return [split_words(plain_apostrophes(text).lower()) for text in self.texts]

    @cached_property
    def pairs(self) -> list[list[str]]:
        """Each text's pairs of adjacent characters in scripts without spaces: most words there."""
        return [
            [] if text.isascii() else PAIR.findall(text, overlapped=True) for text in self.texts
        ]

    @cached_property
    def contrasts(self) -> list[Contrast]:
        """The positive class against the other or, of more classes, each against the rest."""
        classes = self.target.classes
        if len(classes) == 2:
            a = classes.index(self.target.positive or classes[1])
            return [Contrast(classes[a], classes[1 - a], self.labels == a)]
        return [Contrast(name, OTHERS, self.labels == a) for a, name in enumerate(classes)]

    def sums(self, values: csr_array) -> csr_array:
        """From (texts, features) to (observations, features)."""
        return self._members @ values

    def means(self, values: csr_array) -> csr_array:
        return csr_array(self.sums(values) / self._members.sum(axis=1)[:, None])


def plain_apostrophes(text: str) -> str:
    """Normalise apostrophes, whose shape depends on the keyboard and not on the author."""
    return text.replace("’", "'")
