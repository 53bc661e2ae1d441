"""A shortcut for scoring thousands of variants of the same predictions.

Most main metrics read only the confusion matrix. NumPy counts those of all variants at once, and
the metric is called once for each different matrix. Any other metric is scored the long way.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NoReturn, cast

import numpy as np

from ...specs.metric import MetricSpec
from ...specs.task import Target
from ..predictions import Predictions
from ..scorer import Scorer


class _ReadsSamples(BaseException):
    """Not an `Exception`, so that no metric can catch it and go on."""


@dataclass(frozen=True)
class _Counts:
    """Stands in for `Predictions`, as long as a metric asks for no more than this."""

    target: Target
    confusion: np.ndarray

    def __len__(self) -> int:
        return int(self.confusion.sum())

    def __getattr__(self, name: str) -> NoReturn:
        raise _ReadsSamples


def scores_by_confusion(
    by_seed: Sequence[Predictions],
    metric: MetricSpec,
    truth: np.ndarray,
    variant: np.ndarray,
    *,
    left_out: bool = False,
) -> np.ndarray | None:
    """(variants, seeds), or None if the metric needs the samples themselves.

    `truth` is (..., samples), and `variant` numbers the variant that each of its labels is in.
    With `left_out`, a variant is all the samples but those.
    """
    target, width, scorer = by_seed[0].target, by_seed[0].target.width, Scorer(metric)
    if not target.classes or width**2 > len(by_seed[0]):  # more cells than samples
        return None
    known: dict[bytes, float] = {}

    def score(confusion: np.ndarray) -> float:
        if (key := confusion.tobytes()) not in known:
            known[key] = float(scorer(cast(Predictions, _Counts(target, confusion))))
        return known[key]

    def scores(seed: Predictions) -> list[float]:
        cells = np.bincount((rows + seed.predicted).ravel(), minlength=n_variants * width**2)
        confusions = cells.reshape(n_variants, width, width)
        return list(map(score, seed.confusion - confusions if left_out else confusions))

    try:
        score(by_seed[0].confusion)  # before anything is counted in vain
        n_variants, rows = variant.max() + 1, np.multiply(truth, width, dtype=int)
        rows += variant * width**2
        distinct = {seed.predicted.tobytes(): seed for seed in by_seed}
        columns = {key: scores(seed) for key, seed in distinct.items()}
    except _ReadsSamples:
        return None
    table = np.stack([columns[seed.predicted.tobytes()] for seed in by_seed], axis=1)
    return None if scorer.error else table
