"""Scores: pure functions of a run's stored predictions."""

import logging
import math
from collections.abc import Iterable, Sequence

import numpy as np

from ..specs.base import Frozen
from ..specs.metric import MetricSpec
from ..specs.task import Target
from .hard_labels import scorable
from .predictions import Predictions
from .run import Run
from .scorer import Scorer

log = logging.getLogger(__name__)

# What tables show beside a task's main metric, where they apply.
HEADLINE = ("accuracy", "f1", "f1_macro", "auroc", "ece", "rmse", "mae")


class Score(Frozen):
    """A seed's predictions of all folds are scored together. Deviations have ddof 0."""

    mean: float  # over seeds
    std: float | None  # None for one seed
    per_seed: list[float]
    # Over every seed's folds, each scored alone, as papers print cross-validation.
    fold_mean: float | None  # None if some fold's samples cannot define the score
    fold_std: float | None  # also None for one fold

    def format(self, metric: MetricSpec) -> str:
        """Mean ± deviation over seeds, as tables print it."""
        return " ± ".join(
            metric.format(value) for value in (self.mean, self.std) if value is not None
        )


def score_run(
    run: Run,
    metrics: Iterable[MetricSpec],
    seeds: Sequence[int] | None = None,
    folds: Sequence[int] | None = None,
) -> dict[str, Score]:
    """The scores over all seeds and folds, or the given ones. With a unit missing, none."""
    seeds, folds, metrics = seeds or run.seeds, folds or run.folds, scorable(run.record, metrics)
    if not run.has(seeds, folds):
        return {}
    scorers = _scorers(run.record.target, metrics)
    known: dict[tuple[bytes, ...], dict[str, float]] = {}

    def scored(seed: int, part: Sequence[int]) -> dict[str, float]:
        """Once for all seeds that predict the same, as a deterministic model's do."""
        predictions = run.predictions(seed, part)
        if (key := (predictions.folds.tobytes(), predictions.output.tobytes())) not in known:
            known[key] = _apply(scorers, predictions)
        return known[key]

    by_seed = [scored(seed, folds) for seed in seeds]
    for scorer in scorers:
        if scorer.error:
            log.warning("%s has no %s: %s", run.record.name, scorer.metric.name, scorer.error)
    by_fold = [scored(seed, [fold]) for seed in seeds for fold in folds]
    scores = {}
    for name in by_seed[0]:
        if any(name not in values for values in by_seed):
            continue  # such as the precision of an absent class that only some seeds predict
        per_seed = [values[name] for values in by_seed]
        per_fold = [values.get(name, math.nan) for values in by_fold]
        in_every_fold = not np.isnan(per_fold).any()
        scores[name] = Score(
            mean=float(np.mean(per_seed)),
            std=float(np.std(per_seed)) if len(seeds) > 1 else None,
            per_seed=per_seed,
            fold_mean=float(np.mean(per_fold)) if in_every_fold else None,
            fold_std=float(np.std(per_fold)) if in_every_fold and len(folds) > 1 else None,
        )
    return scores


def score_samples(
    run: Run,
    metrics: Iterable[MetricSpec],
    seeds: Sequence[int] | None = None,
    folds: Sequence[int] | None = None,
) -> dict[str, Score]:
    """The samples' scores, which stand beside those of people. None unless people are scored."""
    return score_run(run.by_sample, metrics, seeds, folds) if run.record.n_people else {}


def score(predictions: Predictions, metrics: Iterable[MetricSpec]) -> dict[str, float]:
    """The metrics that apply to the target, leaving out what these samples cannot define."""
    return _apply(_scorers(predictions.target, metrics), predictions)


def _scorers(target: Target, metrics: Iterable[MetricSpec]) -> list[Scorer]:
    return [Scorer(metric) for metric in metrics if metric.applies_to(target)]


def _apply(scorers: Iterable[Scorer], predictions: Predictions) -> dict[str, float]:
    return {name: value for each in scorers for name, value in each.by_name(predictions).items()}
