"""Word vectors as they are published: word2vec's or fastText's, text or binary, gzipped or not."""

import gzip
import re
import struct
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from harness import BenchError

FASTTEXT_MARK = struct.pack("<i", 793712314)
HEADER = re.compile(rb"(\xef\xbb\xbf)?\d+ +\d+\s*")  # the number of words, and the width
# RusVectores' words carry their universal part of speech, as in "кот_NOUN".
PART_OF_SPEECH = re.compile(
    "_(ADJ|ADP|ADV|AUX|CCONJ|DET|INTJ|NOUN|NUM|PART|PRON|PROPN|SCONJ|SYM|VERB|X)$"
)
ADVICE = (
    "Give the unpacked .bin, .vec or .txt file of a word2vec or fastText model. gensim's own "
    ".model files are pickles, which can run code, and are not read."
)


class VectorFile:
    """A word is looked up as it is written, then whatever its case and part of speech.

    The commonest of several such entries counts. Only a binary fastText model has a vector for a
    word that it never saw: that of its character n-grams.
    """

    def __init__(self, path: Path) -> None:
        try:
            self.vectors = _read(path)
        except (ValueError, TypeError, EOFError, OSError, AssertionError, struct.error) as error:
            raise BenchError(f"{path} is no file of word vectors ({error}). {ADVICE}") from error
        if not (self.vectors.vectors.size and np.isfinite(self.vectors.vectors).all()):
            raise BenchError(f"{path} does not give each word finite numbers. {ADVICE}")
        self.width: int = self.vectors.vector_size
        commonest_last = reversed(self.vectors.key_to_index)
        self.entries = {_plain(PART_OF_SPEECH.sub("", entry)): entry for entry in commonest_last}

    def of(self, words: Sequence[str]) -> list[np.ndarray]:
        listed = self.vectors.key_to_index
        entries = (w if w in listed else self.entries.get(_plain(w), w) for w in words)
        return [self.vectors[entry] for entry in entries if entry in self.vectors]


def _read(path: Path) -> Any:
    from gensim.models import KeyedVectors
    from gensim.models.fasttext import load_facebook_vectors

    with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
        first_line = file.readline(100)
    if first_line.startswith(FASTTEXT_MARK):
        return load_facebook_vectors(str(path))
    binary = ".bin" in (suffix.lower() for suffix in path.suffixes)
    return KeyedVectors.load_word2vec_format(
        str(path),
        binary=binary,
        no_header=not (binary or HEADER.fullmatch(first_line)),
        encoding="utf-8-sig",
        unicode_errors="replace" if binary else "strict",  # word2vec cuts long words mid-letter
    )


def _plain(word: str) -> str:
    return word.lower().replace("ё", "е")  # noqa: RUF001 (Russian is written with either)
