"""How far two classes share their words (Ilias 2024, sections 5.7.2 and 5.7.3)."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.special import rel_entr

from ..errors import UnavailableError
from .counts import Counts
from .texts import Texts

SMOOTHING = 0.2  # the weight of the whole corpus in each class's distribution
SHUFFLES = 20


class Overlap(NamedTuple):
    a: str
    b: str
    words_a: int  # different ones
    words_b: int
    jaccard: float
    kl_a_b: float  # KL(a || b), in nats
    kl_b_a: float
    # With the classes shuffled. All three measures depend on the amount of text.
    jaccard_by_chance: float
    kl_a_b_by_chance: float
    kl_b_a_by_chance: float


def overlaps(texts: Texts, words: Counts) -> list[Overlap]:
    counts = texts.sums(words.matrix)
    worded = counts.sum(axis=1) > 0  # or a shuffle might leave one side without a word
    counts = counts[worded]
    random = np.random.default_rng(0)
    rows = []
    for a, b, in_a in texts.contrasts:
        in_a = in_a[worded]
        if in_a.all() or not in_a.any():
            raise UnavailableError(f"The texts of {b if in_a.any() else a} have no words.")
        words_a, words_b = (int(np.count_nonzero(side @ counts)) for side in (in_a, ~in_a))
        shuffled = [_measures(counts, random.permutation(in_a)) for _ in range(SHUFFLES)]
        by_chance = np.mean(shuffled, axis=0).tolist()
        rows.append(Overlap(a, b, words_a, words_b, *_measures(counts, in_a), *by_chance))
    return rows


def jaccard(a: np.ndarray, b: np.ndarray) -> float:
    """Of the words that either count has, the share that both have."""
    return float(np.sum((a > 0) & (b > 0)) / np.sum((a > 0) | (b > 0)))


def smoothed_kl(a: np.ndarray, b: np.ndarray) -> float:
    """KL(a || b) of two counts of words, after Jelinek-Mercer smoothing."""
    corpus = (a + b) / (a + b).sum()
    p, q = ((1 - SMOOTHING) * counts / counts.sum() + SMOOTHING * corpus for counts in (a, b))
    return float(rel_entr(p, q).sum())


def _measures(counts: csr_array, in_a: np.ndarray) -> tuple[float, float, float]:
    a, b = in_a @ counts, ~in_a @ counts
    return jaccard(a, b), smoothed_kl(a, b), smoothed_kl(b, a)
