from collections.abc import Callable
from typing import TypeVar

import numpy as np
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from harness import Examples, Inputs, Model

from ...features.raw_eeg import Layout
from ...windowed import Windows, labelled_windows, pooled
from . import BandParams
from .spectra import band_power, log_relative

B = TypeVar("B", bound=BandParams)

MAX_ITERATIONS = 2000


class BandPowerModel(Model[B]):
    @property
    def needs_validation(self) -> bool:
        return False

    def prepare(self, train: Examples) -> None:
        """Fit what `windows` needs."""

    def windows(self, inputs: Inputs) -> Windows:
        """For each recording, (windows, features)."""
        return [log_relative(power) for power in self.cached(band_power, inputs)]

    def cached(self, function: Callable[..., np.ndarray], inputs: Inputs) -> Windows:
        seconds, edges = self.params.window_seconds, self.params.band_edges
        return self.layout.cached(function, inputs.eeg, seconds=seconds, edges=edges)

    def fit(self, train: Examples, validation: Examples) -> None:
        examples, c = train + validation, self.params.c
        self.layout = Layout(examples.eeg, self.params)
        self.prepare(examples)
        windows = labelled_windows(examples, self.windows(examples))
        linear = (
            LogisticRegression(C=c, class_weight="balanced", max_iter=MAX_ITERATIONS)
            if self.context.target.classes
            else Ridge(alpha=1 / c)
        )
        self.estimator = make_pipeline(StandardScaler(), linear)
        self.estimator.fit(np.stack(windows["window"]), windows.targets)

    def predict(self, inputs: Inputs) -> np.ndarray:
        estimator = self.estimator
        predict = estimator.predict_proba if self.context.target.classes else estimator.predict
        return pooled(lambda cut: predict(np.stack(cut["window"])), inputs, self.windows(inputs))
