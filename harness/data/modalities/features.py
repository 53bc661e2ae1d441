"""Precomputed features. A manifest has them in many columns, which `manifest.features` reads."""

import numpy as np

from .modality import Modality

_FEW = 30  # whole numbers, as in a questionnaire, which two people may answer alike

FEATURES = Modality(
    name="features",
    value_type=np.ndarray,
    synthesise=lambda random, level: random.normal(level, 0.5, 6),
    may_recur=lambda rows: [
        len(row) < 3 or (len(row) <= _FEW and not (row % 1).any()) for row in rows
    ],
)
