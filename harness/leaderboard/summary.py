"""From a run's predictions to what a board shows of them."""

import math
from dataclasses import replace

import numpy as np

from ..registry import built_in, installed
from ..results.predictions import Predictions
from ..results.run import Run
from ..results.scores import score_run, score_samples
from ..results.statistics.chance import Chance
from ..results.statistics.evidence import Evidence
from ..specs.metric import MetricSpec
from .board import Bin, Summary, rounded

BINS = 10
# Of a corpus that is not open, a bin with fewer samples would show single predictions.
SMALLEST_PRIVATE_BIN = 5


def board_metrics(main_metric: str) -> dict[str, MetricSpec]:
    """The built-in ones and the task's own, so that a user's plugins never change a board."""
    return built_in().metrics.specs | {main_metric: installed().metrics[main_metric]}


def gather_evidence(run: Run, metric: MetricSpec | None = None) -> Evidence:
    """Under `metric`, or the main one."""
    metric = metric or installed().metrics[run.record.main_metric]
    evidence = Evidence.of(run.by_seed(), metric, run.record.identity.folds)
    return replace(evidence, deterministic=run.record.deterministic)


def stored_evidence(run: Run, summary: Summary, metric: MetricSpec) -> Evidence:
    """Evidence from scores alone, for a row whose predictions are withheld."""
    per_fold = None
    if len(run.folds) > 1:
        is_known = summary.per_fold and metric.name == run.record.main_metric
        per_fold = np.array(summary.per_fold if is_known else [[]], dtype=float)
    score = summary.scores.get(metric.name)
    per_seed = np.array(score.per_seed if score else [np.nan])
    return Evidence(metric, per_seed, deterministic=run.record.deterministic, per_fold=per_fold)


def summarise(run: Run, evidence: Evidence, chance: Chance | None) -> Summary:
    scores = score_run(run, board_metrics(run.record.main_metric).values())
    by_sample = score_samples(run, [evidence.metric]).get(run.record.main_metric)
    pooled = Predictions.pool(run.by_seed())
    classifies = bool(run.record.target.classes)
    has_probabilities = classifies and run.record.external != "labels"
    smallest = 1 if run.record.access == "open" else SMALLEST_PRIVATE_BIN * len(run.seeds)
    return Summary(
        scores={name: rounded(score.model_dump()) for name, score in sorted(scores.items())},
        interval=rounded(evidence.interval()),
        labels=run.labels,
        n_scored=len(pooled) // len(run.seeds),
        n_groups=len(np.unique(pooled.groups)),
        confusion=pooled.confusion.tolist() if classifies else None,
        reliability=_reliability(pooled, smallest) if has_probabilities else [],
        chance=chance and rounded(chance.model_dump()),
        per_fold=_per_fold(run, evidence),
        by_sample=by_sample and rounded(by_sample.model_dump()),
    )


def _per_fold(run: Run, evidence: Evidence) -> list[list[float | None]] | None:
    fewest = min(len(set(fold.groups)) for fold in run.record.truth)
    if evidence.per_fold is None or (run.record.access != "open" and fewest < SMALLEST_PRIVATE_BIN):
        return None
    by_seed = evidence.per_fold.tolist()
    return rounded([[x if math.isfinite(x) else None for x in scores] for scores in by_seed])


def _reliability(predictions: Predictions, smallest: int) -> list[Bin]:
    confidence = predictions.output.max(axis=1)
    correct = predictions.predicted == predictions.truth
    bin_of = np.searchsorted(np.arange(1, BINS) / BINS, confidence)
    return [
        Bin(
            count=int(members.sum()),
            confidence=rounded(float(confidence[members].mean())),
            accuracy=rounded(float(correct[members].mean())),
        )
        for members in (bin_of == number for number in range(BINS))
        if members.sum() >= smallest
    ]
