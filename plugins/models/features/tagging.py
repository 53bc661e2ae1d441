"""A text's words and sentence ends, and for English their parts of speech and lemmas."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from harness import UnavailableError, cached_features

from .words import normalised

# Contractions are split as in the Penn Treebank: "didn't" is "did" and "n't".
TOKEN = re.compile(r"\w+?(?=n't\b)|n't\b|(?<=\w)'(?:s|m|d|re|ve|ll)\b|\w+(?:-\w+)*|[.!?]", re.I)
WORDNET_CLASSES = {"NN": "n", "VB": "v", "JJ": "a", "RB": "r"}  # by a Penn tag's start


class Token(NamedTuple):
    word: str  # in lower case, as the lemma is
    part_of_speech: str = ""  # WordNet's n, v, a or r; empty for any other
    lemma: str = ""


def plain_tokens(text: str) -> list[Token]:
    return [Token(word.lower()) for word in _words(text)]


def tagged_tokens(texts: Sequence[str]) -> list[list[Token]]:
    return [[Token(*row) for row in cached.tolist()] for cached in cached_features(tags, texts)]


def tags(text: str) -> np.ndarray:
    """(tokens, 3). The tagger sees the capitals, which it relies on."""
    tagger = english_tagger()
    from spacy.tokens import Doc

    rows = [
        (token.lower_, WORDNET_CLASSES.get(token.tag_[:2], ""), token.lemma_.lower())
        for token in tagger(Doc(tagger.vocab, _words(text)))
    ]
    return np.array(rows, dtype=str).reshape(-1, 3)


@cache
def english_tagger() -> Any:
    try:
        import en_core_web_sm  # not `spacy.load`: an import puts its version in a result's key
    except ImportError as error:
        raise UnavailableError(
            "Parts of speech and lemmas need spaCy's English pipeline. Run `pip install "
            "'bench-harness[analysis]'` and `python -m spacy download en_core_web_sm`, or do "
            "without: `--set part_of_speech=false --set lemmas=never`."
        ) from error
    return en_core_web_sm.load(exclude=["parser", "senter", "ner"])


def _words(text: str) -> list[str]:
    return TOKEN.findall(normalised(text))
