"""Arithmetic on predicted probabilities."""

import numpy as np


def floored_log(probabilities: np.ndarray) -> np.ndarray:
    """Finite even at 0, so that one certain prediction cannot turn a mean into NaN."""
    return np.log(np.maximum(probabilities, np.finfo(float).tiny))
