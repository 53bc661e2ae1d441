"""The features of Martinc and Pollak 2020 that need neither audio nor a parser."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np
from sklearn.pipeline import FeatureUnion, make_pipeline, make_union
from sklearn.preprocessing import FunctionTransformer, MinMaxScaler

from .words import WORD, WordTfidf

SUFFIX = 3  # letters
HARD_WORD = 3  # syllables


class CharacterTfidf(WordTfidf):
    def vectoriser(self) -> FeatureUnion:
        return make_union(
            self.tfidf(analyzer="char", ngram_range=(4, 4)),
            self.tfidf(analyzer=suffixes),
            # From 0 to 1, like the TF-IDF weights beside them.
            make_pipeline(FunctionTransformer(readability), MinMaxScaler(clip=True)),
        )


def suffixes(text: str) -> list[str]:
    return [word[-SUFFIX:] for word in _words(text) if len(word) > SUFFIX]


def readability(texts: Sequence[str]) -> np.ndarray:
    return np.array([[gunning_fog(text), len(set(_words(text)))] for text in texts])


def gunning_fog(text: str) -> float:
    if not (words := _words(text)):
        return 0
    sentences = sum(bool(_words(sentence)) for sentence in re.split(r"[.?!]", text))
    hard = sum(_syllables(word) >= HARD_WORD for word in words)
    return 0.4 * (len(words) / sentences + 100 * hard / len(words))


def _words(text: str) -> list[str]:
    return re.findall(WORD, text.lower())


def _syllables(word: str) -> int:
    return len(re.findall("[aeiouy]+", unicodedata.normalize("NFD", word)))  # à counts as a
