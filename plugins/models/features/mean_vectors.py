"""A text's mean word vector, from a word2vec or fastText file or an encoder's embedding table."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Protocol

import numpy as np

from harness import BenchError, Checkpoint, cached_features

from .vector_files import VectorFile
from .words import PLAIN_WORD, normalised, unbroken_runs

LONGEST_WORD = 12  # characters, in a script without spaces


class WordVectors(Protocol):
    width: int

    def of(self, words: Sequence[str]) -> list[np.ndarray]:
        """The vectors of those words that have one."""


def mean_vectors(texts: Sequence[str], source: Checkpoint, any_script: bool = False) -> np.ndarray:
    """(texts, width), with zeros for a text none of whose words has a vector.

    Nothing is fitted, so the vectors are cached, and `source` is read only if a text is new.
    """
    return np.stack(cached_features(mean_vector, texts, source=source, any_script=any_script))


def require_known_words(texts: Sequence[str], source: Checkpoint, any_script: bool = False) -> None:
    """Raise if most of the texts have no known word, as with vectors of another language."""
    unknown = np.count_nonzero(~mean_vectors(texts, source, any_script).any(axis=1))
    empty = sum(not PLAIN_WORD.search(text) for text in texts)
    if unknown - empty > (len(texts) - empty) / 2:
        raise BenchError(
            f"{source.location} has a vector for no word of {unknown - empty} of the {len(texts)} "
            "training texts. Are the vectors in the language of the texts?"
        )


def mean_vector(text: str, source: Checkpoint, any_script: bool = False) -> np.ndarray:
    vectors = _opened(source)
    if any_script:
        words = [word for run in unbroken_runs(normalised(text)) for word in _cut(run, vectors)]
    else:
        words = PLAIN_WORD.findall(normalised(text))
    found = vectors.of(words) if words else []
    return np.mean(found, axis=0) if found else np.zeros(vectors.width, dtype="f4")


def _cut(run: list[str], vectors: WordVectors) -> Iterator[str]:
    """Characters without spaces between them, as the longest words that a file of vectors lists."""
    if not isinstance(vectors, VectorFile):  # an encoder's tokenizer cuts them
        yield "".join(run)
        return
    start = 0
    while start < len(run):
        ends = range(min(start + LONGEST_WORD, len(run)), start + 1, -1)
        end = next((end for end in ends if "".join(run[start:end]) in vectors), start + 1)
        yield "".join(run[start:end])
        start = end


class EmbeddingTable:
    """An encoder's input embeddings. A word's vector is the mean of its pieces'."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        from ..backbones.frozen_text import frozen_encoder  # a file of vectors needs no torch

        self.checkpoint = checkpoint
        self.table = frozen_encoder(checkpoint, "cpu").model.get_input_embeddings().weight.numpy()
        self.width: int = self.table.shape[1]

    def of(self, words: Sequence[str]) -> list[np.ndarray]:
        from ..backbones.text import word_pieces

        return [self.table[row].mean(axis=0) for row in word_pieces(words, self.checkpoint) if row]


@lru_cache(maxsize=1)
def _opened(source: Checkpoint) -> WordVectors:
    path = Path(source.location)
    return VectorFile(path) if path.is_file() else EmbeddingTable(source)
