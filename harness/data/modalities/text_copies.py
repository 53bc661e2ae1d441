"""Telling copies of a text from stock phrases, which many people say."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from zlib import crc32

import numpy as np

from ...io.words import split_words

_LONGEST_STOCK_PHRASE = 9  # words
_RARE_WORDS = 4  # a stock phrase says no more than this many words that occur nowhere else

_ADDED_BY_SHARING = re.compile(r"^\s*rt\b|@\w+|https?://\S+|['’\u02bc]")
_SHINGLE = 3  # words in a row
_SHARED = 0.7, 0.5  # the share of shingles that near copies have in common: of the shorter, longer
_HASHES, _AGREEING = 32, 6  # in a signature; and how many make two texts worth comparing


def wording(text: str) -> str:
    """Its words, without case, punctuation, links and mentions; or its symbols, if it has none."""
    plain = unicodedata.normalize("NFKC", text).casefold()
    return " ".join(split_words(_ADDED_BY_SHARING.sub("", plain)) or plain.split())


def stock_phrases(wordings: Sequence[str]) -> list[bool]:
    """Whether each is short, and of words that are common among these."""
    count, texts_with = len(wordings), Counter(w for each in wordings for w in {*each.split()})
    return [
        len(words) <= _LONGEST_STOCK_PHRASE
        and math.prod(count / texts_with[word] for word in words) <= count**_RARE_WORDS
        for words in map(str.split, wordings)
    ]


def near_copies(wordings: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Pairs that share most of their wording, found by MinHash in near-linear time."""
    shingles = [_shingles(each.split()) for each in wordings]
    for one, other in _candidates(shingles):
        shared = len(np.intersect1d(shingles[one], shingles[other], assume_unique=True))
        sizes = sorted([len(shingles[one]), len(shingles[other])])
        if all(shared >= share * size for share, size in zip(_SHARED, sizes, strict=True)):
            yield one, other


def _shingles(words: Sequence[str]) -> np.ndarray:
    runs = zip(*(words[start:] for start in range(min(_SHINGLE, len(words)))), strict=False)
    return np.fromiter({crc32(" ".join(run).encode()) for run in runs}, np.uint32)


def _candidates(shingles: Sequence[np.ndarray]) -> set[tuple[int, int]]:
    """Texts whose signatures are neighbours when sorted, from each of several starting places."""
    every, starts = np.concatenate(shingles), np.cumsum([0, *map(len, shingles[:-1])])
    multipliers = [np.uint32(crc32(bytes([number])) | 1) for number in range(_HASHES)]
    signatures = np.array([np.minimum.reduceat(every * each, starts) for each in multipliers])
    pairs: set[tuple[int, int]] = set()
    for start in range(_HASHES):
        order = np.lexsort(np.roll(signatures, start, axis=0)[-4:])
        alike = (signatures[:, order[:-1]] == signatures[:, order[1:]]).sum(axis=0) >= _AGREEING
        pairs.update(zip(order[:-1][alike].tolist(), order[1:][alike].tolist(), strict=True))
    return pairs
