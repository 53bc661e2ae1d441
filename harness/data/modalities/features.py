"""Precomputed features. A manifest has them in many columns, which `manifest.features` reads."""

from collections.abc import Sequence

import numpy as np

from .modality import Modality

_FEW = 30


def _may_recur(rows: Sequence[np.ndarray]) -> list[bool]:
    """A few whole or half numbers do, such as a questionnaire's answers or counts of words."""
    return [
        len(row) < 3 or bool(np.count_nonzero(row) <= _FEW and not (row % 0.5).any())
        for row in rows
    ]


FEATURES = Modality(
    name="features",
    value_type=np.ndarray,
    synthesise=lambda random, level: random.normal(level, 0.5, 6),
    may_recur=_may_recur,
)
