"""An SVM that learns from a recording's windows, and from augmented copies of them."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, SVR

from harness import Examples, Inputs, Signal

from ...estimators import on_standardised_targets
from ...features.raw_eeg import live_windows, preprocessed
from ...windowed import Windows, labelled_windows
from ..window_estimator import WindowEstimatorModel
from .augmentation import rerecorded
from .model import FEATURES
from .params import WindowSvmParams


class WindowSvm(WindowEstimatorModel[WindowSvmParams]):
    def windows(self, inputs: Inputs, copy: int = 0) -> Windows:
        features, seconds = self.params.features.model_dump(), self.params.window_seconds
        return self.layout.cached(
            window_features, inputs.eeg, seconds=seconds, copy=copy, **features
        )

    def training_windows(self, examples: Examples) -> Examples:
        windows = super().training_windows(examples)
        for copy in range(1, self.params.augmented_copies + 1):
            windows += labelled_windows(examples, self.windows(examples, copy))
        return windows

    def classifier(self) -> BaseEstimator:
        return make_pipeline(StandardScaler(), SVC(C=self.params.c, class_weight="balanced"))

    def regressor(self) -> BaseEstimator:
        return on_standardised_targets(make_pipeline(StandardScaler(), SVR(C=self.params.c)))


def window_features(
    signal: Signal,
    steps: Mapping[str, Any],
    seconds: float | None,
    copy: int,
    kind: str,
    **settings: Any,
) -> np.ndarray:
    """(windows, features). Copy 0 is as recorded; the others are the same for every seed."""
    random = np.random.default_rng([int(signal.digest, 16), copy])
    signal = preprocessed(signal, **steps)
    windows = list(live_windows(signal, seconds))
    if copy:
        windows = [rerecorded(window, signal.rate, random) for window in windows]
    return np.stack([FEATURES[kind](Signal(window, signal.rate), **settings) for window in windows])
