"""Precomputed features. A manifest has them in many columns, which `manifest.features` reads."""

import numpy as np

from .modality import Modality

FEATURES = Modality(
    name="features",
    value_type=np.ndarray,
    synthesise=lambda random, level: random.normal(level, 0.5, 6),
)
