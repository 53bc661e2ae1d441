"""One row's scores under one metric, with how far they move with the seed and the test set."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...digests import digest
from ...specs.metric import MetricSpec
from ...specs.task import Target
from ..predictions import Predictions
from ..scorer import Scorer
from .confusions import scores_by_confusion
from .estimate import Estimate, Interval, Noise
from .intervals import error_interval, share_interval
from .seeds import SeedVariance, interaction_variance

MAX_BLOCKS = 100


@dataclass(frozen=True, eq=False)
class Jackknife:
    """Each seed's score, with one block of test groups, or one fold, left out in turn."""

    by_group: np.ndarray  # (seeds, blocks)
    by_fold: np.ndarray | None  # (seeds, folds); None if there is one of either
    step: float  # the most that one sample moves the score: 1 / n for accuracy
    n_groups: int
    test_set: str  # a digest: only rows that share it can be paired

    @cached_property
    def scores(self) -> np.ndarray:
        """(blocks,): the mean over seeds."""
        return self.by_group.mean(axis=0)


@dataclass(frozen=True, eq=False)
class Evidence:
    """What a comparison knows of one row, under one metric.

    Parameters
    ----------
    metric
        The metric of all the scores.
    per_seed
        (seeds,) scores.
    jackknife
        None without predictions, or with too few test groups.
    deterministic
        Whether the model is known to give the same with any seed.
    per_fold
        (seeds, folds) scores, NaN where a fold defines none. None for a single split.
    design_effect
        That of the rows which this one is being compared among.
    error
        What the metric raised, if that left a seed without a score.

    Examples
    --------
    >>> def lead(a: Evidence, b: Evidence, comparisons: int) -> float:
    ...     return a.mean - b.mean
    """

    metric: MetricSpec
    per_seed: np.ndarray
    jackknife: Jackknife | None = None
    deterministic: bool = False
    per_fold: np.ndarray | None = None
    design_effect: float = math.inf
    error: str | None = None

    @staticmethod
    def of(by_seed: Sequence[Predictions], metric: MetricSpec, folds: str = "") -> "Evidence":
        """From each seed's predictions of the same samples. `folds` is the digest of the split."""
        groups, group_of = np.unique(by_seed[0].groups, return_inverse=True)
        numbers, fold_of = np.unique(by_seed[0].folds, return_inverse=True)
        # Numbered, since the jackknife would copy their long names a hundred times a seed.
        by_seed, scorer = [replace(seed, groups=group_of) for seed in by_seed], Scorer(metric)

        def scores(part_of: np.ndarray, *, left_out: bool) -> np.ndarray:
            """(seeds, parts): of each part alone, or of all but that part."""
            truth = by_seed[0].truth
            counted = scores_by_confusion(by_seed, metric, truth, part_of, left_out=left_out)
            if counted is not None:
                return counted.T
            keep = np.not_equal if left_out else np.equal
            kept = (np.flatnonzero(keep(part_of, part)) for part in range(part_of.max() + 1))
            return np.array([[scorer(seed.take(rows)) for seed in by_seed] for rows in kept]).T

        evidence = Evidence(metric, np.array(list(map(scorer, by_seed))), error=scorer.error)
        if len(numbers) > 1:
            evidence = replace(evidence, per_fold=scores(fold_of, left_out=False))
        if len(groups) < 2:
            return evidence
        # Groups are named by hashes, so dealing them out in order is as good as at random.
        by_group, by_fold = scores(group_of % MAX_BLOCKS, left_out=True), None
        if not np.isfinite(by_group).all():
            return evidence
        if len(numbers) > 1 and len(by_seed) > 1:
            by_fold = scores(fold_of % MAX_BLOCKS, left_out=True)
        test_set = digest(folds, by_seed[0].truth.tolist(), group_of.tolist())
        jackknife = Jackknife(by_group, by_fold, _step(by_seed[0], scorer), len(groups), test_set)
        return replace(evidence, jackknife=jackknife)

    @cached_property
    def mean(self) -> float:
        return float(self.per_seed.mean())

    @cached_property
    def seed_variance(self) -> SeedVariance | None:
        """None for one seed, which cannot show it."""
        if (seeds := len(self.per_seed)) < 2:
            return None
        left_out = (self.jackknife.by_group, self.jackknife.by_fold) if self.jackknife else ()
        defined = (each for each in left_out if each is not None and np.isfinite(each).all())
        observed = float(self.per_seed.var(ddof=1))
        return SeedVariance(seeds, observed, *map(interaction_variance, defined))

    @cached_property
    def seed_noise(self) -> Noise | None:
        """Zero for a deterministic model, however often it is repeated."""
        if self.seed_variance:
            return self.seed_variance.of_mean(self.design_effect)
        return Noise(0, math.inf) if self.deterministic else None

    @cached_property
    def test_noise(self) -> Noise | None:
        return _jackknife_noise(self.jackknife.scores) if self.jackknife else None

    def interval(self) -> Interval | None:
        """The 95% interval of the mean score. With one seed it covers the test set alone."""
        if not (self.jackknife and self.test_noise):
            return None
        noises = [self.test_noise]
        if seeds := self.seed_variance:
            noises.append(Noise(seeds.observed / seeds.seeds, seeds.seeds - 1))
        estimate = Estimate(self.mean, tuple(noises))
        if self.metric.percent and 0 <= self.mean <= 1:
            return share_interval(estimate, 1 / self.jackknife.step, self.jackknife.n_groups)
        if not self.metric.higher_is_better and self.jackknife.by_group.min() > 0:
            return error_interval(estimate)
        return estimate.interval()

    def unpaired_because(self, other: "Evidence") -> str | None:
        if not (self.seed_noise and other.seed_noise):
            return "one seed cannot show how much a score varies; run two or more"
        if not (self.jackknife and other.jackknife):
            return "there are too few test groups for this metric"
        if self.jackknife.test_set != other.jackknife.test_set:
            return "their folds differ"
        return None

    def minus(self, other: "Evidence") -> Estimate | None:
        """The paired difference of the mean scores, if the two can be paired."""
        if self.unpaired_because(other):
            return None
        assert self.jackknife and other.jackknife and self.seed_noise and other.seed_noise  # noqa: PT018
        noises = [_jackknife_noise(self.jackknife.scores - other.jackknife.scores)]
        # One more disagreement each way, or a handful that fall one way would look certain.
        noises.append(Noise(2 * max(self.jackknife.step, other.jackknife.step) ** 2, math.inf))
        return Estimate(self.mean - other.mean, (*noises, self.seed_noise, other.seed_noise))


def has_steps(metric: MetricSpec, target: Target) -> bool:
    """Whether one sample moves the score by a bounded step, as it does not move an error."""
    return metric.percent or bool(target.classes and metric.higher_is_better)


def _step(predictions: Predictions, scorer: Scorer) -> float:
    """How far the score moves as one sample goes from wrong to right, at most over classes.

    Under UAR, a sample of a rare class weighs far more than 1 / n.
    """
    metric, width = scorer.metric, predictions.target.width
    steps = [1 / len(predictions) if metric.percent else 0.0]
    if predictions.target.classes and has_steps(metric, predictions.target):
        for class_, row in zip(*np.unique(predictions.truth, return_index=True), strict=True):
            outputs = [predictions.output.copy() for _ in range(2)]
            outputs[0][row], outputs[1][row] = np.eye(width)[[class_, (class_ + 1) % width]]
            right, wrong = (scorer(replace(predictions, output=output)) for output in outputs)
            steps.append(float(abs(right - wrong)))
    return float(np.nanmax(steps))


def _jackknife_noise(left_out: np.ndarray) -> Noise:
    freedom = len(left_out) - 1
    return Noise(freedom * float(left_out.var()), freedom)
