"""Which metrics can score bare labels, which are stored as if they were probabilities of 1."""

from collections.abc import Iterable

import numpy as np

from ..specs.metric import MetricSpec
from ..specs.task import Target
from .predictions import Predictions
from .records import RunRecord
from .scorer import Scorer

SAMPLES_PER_CLASS = 30


def scorable(record: RunRecord, metrics: Iterable[MetricSpec]) -> list[MetricSpec]:
    """The metrics that say something true of the run."""
    if record.external != "labels":
        return list(metrics)
    target = record.target
    return [m for m in metrics if m.applies_to(target) and not _reads_probabilities(m, target)]


def _reads_probabilities(metric: MetricSpec, target: Target) -> bool:
    """Whether the same decisions score otherwise when less sure. So no plugin has to declare it."""
    truth = np.arange(SAMPLES_PER_CLASS * target.width) % target.width
    unsure = np.random.default_rng(0).dirichlet(np.ones(target.width), len(truth))
    sure = np.eye(target.width)[unsure.argmax(axis=1)]
    groups = np.arange(len(truth)).astype(str)
    a, b = (Scorer(metric)(Predictions(target, truth, o, groups)) for o in (unsure, sure))
    return not np.array_equal(a, b, equal_nan=True)
