"""Scores: pure functions of a run's stored predictions."""

import math
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from ..external.hard_labels import scorable
from ..specs.base import Frozen, load
from ..specs.metric import MetricSpec
from ..specs.task import Target
from .predictions import Predictions
from .run import Run

# What tables show beside a task's main metric, where they apply.
HEADLINE = ("accuracy", "f1", "f1_macro", "auroc", "ece", "rmse", "mae")


class Score(Frozen):
    """A seed's predictions are pooled over its folds and scored once. Deviations have ddof 0."""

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
    if any((seed, fold) not in run.units for seed in seeds for fold in folds):
        return {}
    scored = _scorer(run.record.target, metrics)
    by_seed = [scored(run.predictions(seed, folds)) for seed in seeds]
    by_fold = [scored(run.predictions(seed, [fold])) for seed in seeds for fold in folds]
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


def score(predictions: Predictions, metrics: Iterable[MetricSpec]) -> dict[str, float]:
    """The metrics that apply to the target, leaving out what these samples cannot define."""
    return _scorer(predictions.target, metrics)(predictions)


def _scorer(
    target: Target, metrics: Iterable[MetricSpec]
) -> Callable[[Predictions], dict[str, float]]:
    """The functions are looked up once, as a grid has thousands of folds to score."""
    functions = [(metric, load(metric.function)) for metric in metrics if metric.applies_to(target)]

    def scored(predictions: Predictions) -> dict[str, float]:
        values: dict[str, float] = {}
        for metric, function in functions:
            if metric.per_class:
                names = [f"{metric.name}:{name}" for name in target.classes]
                values |= dict(zip(names, function(predictions), strict=True))
            else:
                values[metric.name] = function(predictions)
        return {name: float(value) for name, value in values.items() if not math.isnan(value)}

    return scored
