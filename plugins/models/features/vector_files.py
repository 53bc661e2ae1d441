"""Word vectors as they are published: word2vec's or fastText's, text or binary, gzipped or not."""

import gzip
import re
import struct
from codecs import BOM_UTF8
from collections.abc import Iterator, Sequence
from io import BufferedIOBase
from itertools import islice
from pathlib import Path
from typing import Any
from unicodedata import normalize

import numpy as np

from harness import BenchError

FASTTEXT_MARK = struct.pack("<i", 793712314)
BINARY = re.compile(rb"[\x00-\x08]")  # bytes that packed numbers have, and text has not
# RusVectores' words carry their universal part of speech, as in "кот_NOUN".
PART_OF_SPEECH = re.compile(
    "_(ADJ|ADP|ADV|AUX|CCONJ|DET|INTJ|NOUN|NUM|PART|PRON|PROPN|SCONJ|SYM|VERB|X)$"
)
ADVICE = (
    "Give the unpacked .bin, .vec or .txt file of a word2vec or fastText model, in UTF-8. gensim's "
    "own .model files are pickles, which can run code, and are not read."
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

    def __contains__(self, word: str) -> bool:
        """Whether it is listed, and so has no vector that is merely made of its n-grams."""
        return _plain(word) in self.entries

    def of(self, words: Sequence[str]) -> list[np.ndarray]:
        listed = self.vectors.key_to_index
        entries = (w if w in listed else self.entries.get(_plain(w), w) for w in words)
        return [self.vectors[entry] for entry in entries if entry in self.vectors]


def _read(path: Path) -> Any:
    from gensim.models import KeyedVectors
    from gensim.models.fasttext import load_facebook_vectors

    with _open(path) as file:
        start = file.read(4096)
    if start.startswith(FASTTEXT_MARK):
        return load_facebook_vectors(str(path))
    # Detected by content: text in a .bin file would otherwise be read as valid numbers.
    if BINARY.search(start):  # word2vec cuts long words mid-letter
        return KeyedVectors.load_word2vec_format(str(path), binary=True, unicode_errors="replace")

    # gensim's reader of text spreads a lone number over a vector, and stops at the header's count.
    count, width, has_header = _sizes(path)
    vectors = KeyedVectors(width, count)
    for number, (word, *numbers) in islice(_lines(path), has_header, None):
        try:
            entry, vector = word.decode(), np.array(numbers, dtype="f4").reshape(width)
        except ValueError as error:
            raise ValueError(f"line {number} is not a word and {width} numbers") from error
        if entry not in vectors:
            vectors.add_vector(entry, vector)
    return vectors


def _sizes(path: Path) -> tuple[int, int, bool]:
    """How many words a text file has, how wide they are, and whether its first line says so."""
    lines = _lines(path)
    _, first = next(lines, (0, []))
    rest = sum(1 for _ in lines)
    has_header = len(first) == 2 and all(map(bytes.isdigit, first))
    count, width = map(int, first) if has_header else (1 + rest, len(first) - 1)
    if width < 2:
        raise ValueError("it does not begin with a word and several numbers, with spaces between")
    if has_header and count != rest:
        raise ValueError(f"its first line announces {count} words, but {rest} follow")
    return count, width, has_header


def _lines(path: Path) -> Iterator[tuple[int, list[bytes]]]:
    """Numbered, and split as bytes: a no-break space is one of fastText's words."""
    with _open(path) as file:
        for number, line in enumerate(file, start=1):
            if cells := (line.removeprefix(BOM_UTF8) if number == 1 else line).split():
                yield number, cells


def _open(path: Path) -> BufferedIOBase:
    return gzip.open(path) if path.suffix == ".gz" else path.open("rb")


def _plain(word: str) -> str:
    word = normalize("NFC", word).lower()
    return word.replace("ё", "е")  # noqa: RUF001 (Russian is written with either)
