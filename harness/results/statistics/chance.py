"""Whether predictions say anything about the labels."""

import hashlib
import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from scipy.special import stdtr

from ...registry import installed
from ...specs.base import Frozen
from ...specs.metric import MetricSpec
from ..predictions import Predictions
from ..run import Run
from ..scorer import Scorer
from .confusions import scores_by_confusion
from .estimate import ALPHA, SMALLEST_P
from .evidence import Evidence

# There are as many shuffles as hold BUDGET samples in all, so that large corpora stay quick.
BUDGET, FEWEST_SHUFFLES, MOST_EXCHANGES = 1_000_000, 20, 200
# In cross-validation each fold's labels train the others' models, so every pair of samples counts
# twice, and scores on data without signal vary twice as much as shuffled labels show.
CROSS_VALIDATION = 2

NOT_ABOVE = "not above chance"


class Chance(Frozen):
    """A run against chance, under one metric."""

    score: float  # what its predictions would score if they were unrelated to the labels
    p_value: float | None  # one-sided; None with too few test groups

    @property
    def not_above(self) -> bool:
        return self.p_value is not None and self.p_value >= ALPHA

    def describe(self, score: str, higher_is_better: bool) -> str:
        """In words, given the chance score as its table prints it."""
        if self.p_value is None:
            return f"{score}; too few groups to test"
        p = "p < 0.001" if self.p_value < 0.001 else f"p = {self.p_value:.3f}"
        better = "above" if higher_is_better else "below"
        return f"{'not ' * self.not_above}{better} {score} ({p})"


def chance_of_run(
    run: Run, seeds: Sequence[int] | None = None, folds: Sequence[int] | None = None
) -> Chance | None:
    """Under the main metric, over all seeds and folds or the given ones. None if one is missing."""
    if not run.has(seeds, folds):
        return None
    by_seed, metric = run.by_seed(seeds, folds), installed().metrics[run.record.main_metric]
    if all(np.array_equal(seed.output, by_seed[0].output) for seed in by_seed[1:]):
        by_seed = by_seed[:1]  # a deterministic model's seeds give the same, at a seed's cost each
    return against_chance(by_seed, Evidence.of(by_seed, metric))


def against_chance(by_seed: Sequence[Predictions], evidence: Evidence) -> Chance | None:
    """The test of each seed's predictions, of which `evidence` was made. None without a score."""
    first, metric = by_seed[0], evidence.metric
    labels, groups = tuple(first.truth.tolist()), tuple(first.groups.tolist())
    rotations, exchanges = _labellings(labels, first.truth.dtype, groups)
    unrelated = _scores(by_seed, metric, rotations)
    if not (math.isfinite(evidence.mean) and len(unrelated)):
        return None
    score = float(unrelated.mean())
    shuffled = _scores(by_seed, metric, exchanges)
    if not (evidence.test_noise and len(shuffled)):
        return Chance(score=score, p_value=None)
    lead = round(metric.sign * (evidence.mean - score), 12)
    lead /= math.sqrt(CROSS_VALIDATION if np.ptp(first.folds) else 1)
    # Exchanging labels is exact where a group has one, however few the groups or rare a class.
    # The jackknife holds whatever else ties a group's samples together. Both must agree.
    leads = metric.sign * (shuffled - shuffled.mean())
    deviation = math.sqrt(max(evidence.test_noise.variance, float(leads.var())))
    tail = stdtr(evidence.test_noise.freedom, -lead / deviation) if deviation else 0
    p = max(tail, float(np.mean(leads.round(12) >= lead)), SMALLEST_P)
    return Chance(score=score, p_value=float(f"{p:.3g}"))


def _scores(
    by_seed: Sequence[Predictions], metric: MetricSpec, labellings: np.ndarray
) -> np.ndarray:
    """The mean score over seeds, under each labelling that defines one."""
    scorer, numbers = Scorer(metric), np.arange(len(labellings))[:, None]
    table = scores_by_confusion(by_seed, metric, labellings, numbers)
    if table is None:
        table = np.array([[scorer(s.relabelled(truth)) for s in by_seed] for truth in labellings])
    scores = table.mean(axis=1)
    return scores[np.isfinite(scores)]


@lru_cache(maxsize=1)  # they are the same for every row of a board
def _labellings(
    labels: tuple[float, ...], dtype: np.dtype, groups: tuple[object, ...]
) -> tuple[np.ndarray, np.ndarray]:
    truth, count = np.array(labels, dtype), max(BUDGET // len(labels), FEWEST_SHUFFLES)
    return _rotations(truth, count), _exchanges(truth, np.array(groups), min(count, MOST_EXCHANGES))


def _rotations(truth: np.ndarray, count: int) -> np.ndarray:
    """(count, samples): shuffled labels, such that each sample meets every label in proportion."""
    labels, order = np.sort(truth), _permutations(len(truth), 1)[0]
    count = min(count, len(truth))
    shifts = np.arange(count) * len(truth) // count
    return np.tile(labels, 2)[order + shifts[:, None]]


def _exchanges(truth: np.ndarray, groups: np.ndarray, count: int) -> np.ndarray:
    """(count, samples): each group with the labels of another, stretched or thinned to its size."""
    _, group_of, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    starts, by_group = sizes.cumsum() - sizes, np.argsort(group_of, kind="stable")
    labels, place = truth[by_group], np.argsort(by_group) - starts[group_of]
    donors = _permutations(len(sizes), count).take(group_of, axis=1)
    return labels[starts[donors] + place * sizes[donors] // sizes[group_of]]


def _permutations(size: int, count: int) -> np.ndarray:
    """(count, size). Drawn from a hash, which no library upgrade can change."""
    keys = np.frombuffer(hashlib.shake_256(b"chance").digest(8 * count * size), dtype="<u8")
    return keys.reshape(count, size).argsort()
