"""scikit-learn pieces that several models share."""

from collections.abc import Iterable

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.compose import TransformedTargetRegressor
from sklearn.preprocessing import StandardScaler


def on_standardised_targets(regressor: BaseEstimator) -> TransformedTargetRegressor:
    """`regressor` on z-scored targets, so that its settings do not depend on the target's unit."""
    return TransformedTargetRegressor(regressor, transformer=StandardScaler())


def frame_scaler(recordings: Iterable[np.ndarray]) -> StandardScaler:
    """A scaler fitted on all the frames, with only one recording in memory at a time."""
    scaler = StandardScaler()
    for frames in recordings:
        scaler.partial_fit(frames)
    return scaler
