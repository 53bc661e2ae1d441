"""The features of Martinc and Pollak 2020 that need neither audio nor a parser."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np
from sklearn.pipeline import FeatureUnion, make_pipeline, make_union
from sklearn.preprocessing import FunctionTransformer, MinMaxScaler

from harness import Examples, split_sentences

from ...features.words import needs_any_script, spaced, words_of
from .words import WORD, WordTfidf

SUFFIX = 3  # letters
HARD_WORD = 3  # syllables


class CharacterTfidf(WordTfidf):
    needs_validation = False
    any_script = False
    shortest_ngram = 4

    def fit(self, train: Examples, validation: Examples) -> None:
        texts = [*train.text, *validation.text]
        # Korean, whose letters are syllables, may have no word that is longer than a suffix.
        self.any_script = needs_any_script(texts) or not any(map(suffixes, texts))
        # Without spaces, most words have one or two characters.
        if self.any_script and any(spaced(text) != text for text in texts):
            self.shortest_ngram = 1
        super().fit(train, validation)

    def vectoriser(self) -> FeatureUnion:
        measures = any_readability if self.any_script else readability
        return make_union(
            self.tfidf(analyzer="char", ngram_range=(self.shortest_ngram, 4)),
            self.tfidf(analyzer=endings if self.any_script else suffixes),
            # From 0 to 1, like the TF-IDF weights beside them.
            make_pipeline(FunctionTransformer(measures), MinMaxScaler(clip=True)),
        )


def endings(text: str) -> list[str]:
    """In any script. A short word is its own ending."""
    return [word[-SUFFIX:] for word in words_of(text, any_script=True)]


def any_readability(texts: Sequence[str]) -> np.ndarray:
    """In any script: the words of a sentence, as the fog index has them, and the unique words."""
    words = [words_of(text, any_script=True) for text in texts]
    sentences = [len(split_sentences(text)) or 1 for text in texts]
    return np.array(
        [[len(own) / n, len(set(own))] for own, n in zip(words, sentences, strict=True)]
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
