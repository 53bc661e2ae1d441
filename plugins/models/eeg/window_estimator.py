"""An estimator that reads one window's features."""

from abc import abstractmethod
from typing import TypeVar

import numpy as np

from harness import EstimatorModel, Examples, Inputs

from ..features.raw_eeg import Layout
from ..windowed import Windows, labelled_windows, pooled
from .preprocessing import Preprocessing

P = TypeVar("P", bound=Preprocessing)


class WindowEstimatorModel(EstimatorModel[P]):
    needs_validation = False

    @abstractmethod
    def windows(self, inputs: Inputs) -> Windows:
        """For each recording, (windows, features), from `self.layout.cached`."""

    def training_windows(self, examples: Examples) -> Examples:
        """Override it to fit what `windows` needs, or to add augmented copies."""
        return labelled_windows(examples, self.windows(examples))

    def fit(self, train: Examples, validation: Examples) -> None:
        examples = train + validation
        self.layout = Layout(examples.eeg, self.params)
        windows = self.training_windows(examples)
        super().fit(windows, windows.take([]))

    def predict(self, inputs: Inputs) -> np.ndarray:
        return pooled(super().predict, inputs, self.windows(inputs))

    def features(self, inputs: Inputs) -> np.ndarray:
        """Of windows. Of whole recordings, such as a saved model's probes, their windows' mean."""
        if "window" in inputs:
            return np.stack(inputs["window"])
        return np.stack([windows.mean(axis=0) for windows in self.windows(inputs)])
