"""Simulated boards, whose true scores are known."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri
from simulated import evidence, metric

from harness import Evidence
from harness.results.statistics.evidence import MAX_BLOCKS, Jackknife


@dataclass(frozen=True)
class World:
    """A sample is right if skill plus these normal terms is positive. Each is a deviation.

    A tuple is dealt out to the rows in turn.
    """

    samples: int = 500
    groups: int = 500
    folds: int = 10
    seeds: int = 3
    difficulty: float = 1.0  # of a sample, for every model
    quirk: float = 0.5  # of a model on a sample, whatever its seed
    speaker: float = 0.0  # of a group for every model, and again of each model on it
    jitter: float | tuple = 0.4  # of a seed on a sample
    fold_luck: float | tuple = 0.0  # of a seed on a fold
    seed_luck: float | tuple = 0.0  # of a seed on every fold
    scored_by: str = "accuracy"

    @property
    def group_of(self):
        return np.arange(self.samples) * self.groups // self.samples

    @property
    def fold_of(self):
        return np.arange(self.samples) * self.folds // self.samples

    def right(self, accuracies, random):
        """(rows, seeds, samples), for models of the given true accuracies on a new test set."""
        rows, seeds, normal = len(accuracies), self.seeds, random.standard_normal
        terms = [
            (self.difficulty, normal(self.samples)),
            (self.quirk, normal((rows, 1, self.samples))),
            (self.speaker, normal(self.groups)[self.group_of]),
            (self.speaker, normal((rows, 1, self.groups))[..., self.group_of]),
            (self.jitter, normal((rows, seeds, self.samples))),
            (self.fold_luck, normal((rows, seeds, self.folds))[..., self.fold_of]),
            (self.seed_luck, normal((rows, seeds, 1))),
        ]
        terms = [(np.resize(deviation, (rows, 1, 1)), draws) for deviation, draws in terms]
        scale = np.sqrt(sum(deviation**2 for deviation, _ in terms))
        skill = scale * ndtri(accuracies)[:, None, None]
        return skill + sum(deviation * draws for deviation, draws in terms) > 0

    def rows(self, accuracies, random):
        rows = map(self.evidence, self.right(accuracies, random))
        return {f"model{number}": row for number, row in enumerate(rows)}

    def evidence(self, right):
        """For accuracy, by sums, which is a hundred times quicker. A test holds the two equal."""
        if self.scored_by != "accuracy":
            return evidence(right, self.group_of, self.scored_by, fold_of=self.fold_of)

        def left_out(part_of):
            hits = np.array([np.bincount(part_of, seed) for seed in right])
            return (hits.sum(axis=1, keepdims=True) - hits) / (self.samples - np.bincount(part_of))

        by_fold = left_out(self.fold_of) if self.folds > 1 and len(right) > 1 else None
        by_group = left_out(self.group_of % MAX_BLOCKS)
        jackknife = Jackknife(by_group, by_fold, 1 / self.samples, self.groups, "")
        return Evidence(metric("accuracy"), right.mean(axis=1), jackknife)
