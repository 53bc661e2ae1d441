"""A network that reads one window. Separate from windowed.py, which then loads no torch."""

from abc import abstractmethod
from typing import TypeVar

import numpy as np

from harness import Examples, Inputs, NetworkModel

from ..features.raw_eeg import Layout
from ..windowed import Windows, labelled_windows, pooled
from .preprocessing import EegRecipe

R = TypeVar("R", bound=EegRecipe)


class WindowNetworkModel(NetworkModel[R]):
    """`prepare` and `encode` get windows for samples, in the column "window"."""

    @abstractmethod
    def windows(self, inputs: Inputs) -> Windows:
        """Each recording's windows, from `self.layout.cached`."""

    def fit(self, train: Examples, validation: Examples) -> None:
        self.layout = Layout(train.eeg, self.params)
        super().fit(*(labelled_windows(part, self.windows(part)) for part in (train, validation)))

    def predict(self, inputs: Inputs) -> np.ndarray:
        return pooled(super().predict, inputs, self.windows(inputs))
