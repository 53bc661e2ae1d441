"""The vectors that an embedding layer starts from."""

from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np

from harness import BenchError, Checkpoint

from ...backbones.text import TextEncoder, word_pieces


def starting_vectors(terms: Sequence[str], source: Checkpoint) -> np.ndarray:
    """(terms, width). An n-gram, and a word that the source lacks, starts from zero."""
    words = [term for term in terms if " " not in term]
    path = Path(source.location)
    found = read_vectors(path, set(words)) if path.is_file() else _from_encoder(source, words)
    if not found:
        raise BenchError(f"{source.location} has a vector for no word of the training texts.")
    zero = np.zeros_like(next(iter(found.values())))
    return np.stack([found.get(term, zero) for term in terms])


def read_vectors(path: Path, words: Collection[str]) -> dict[str, np.ndarray]:
    """The vectors of `words` in a GloVe-style file: a word and its numbers on each line."""
    found: dict[str, np.ndarray] = {}
    width = 0
    try:
        with path.open(encoding="utf-8-sig") as lines:  # too large to read whole
            for number, line in enumerate(lines, start=1):
                word, _, numbers = line.partition(" ")
                is_header = number == 1 and line.replace(" ", "").strip().isdigit()  # word2vec's
                if word in words and word not in found and not is_header:
                    found[word] = vector = np.array(numbers.split(), dtype="f4")
                    width = width or len(vector)
                    if len(vector) != width or not width or not np.isfinite(vector).all():
                        raise ValueError(f"line {number} is not a word and {width} finite numbers")
    except ValueError as error:  # which a UnicodeDecodeError is too
        raise BenchError(f"{path} is no UTF-8 text file of word vectors: {error}.") from error
    return found


def _from_encoder(checkpoint: Checkpoint, words: Sequence[str]) -> dict[str, np.ndarray]:
    table = TextEncoder(checkpoint).model.get_input_embeddings().weight.detach().numpy()
    pieces = word_pieces(words, checkpoint)
    return {word: table[row].mean(axis=0) for word, row in zip(words, pieces, strict=True) if row}
