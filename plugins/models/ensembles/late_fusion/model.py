import numpy as np

from harness import EnsembleModel, Examples, Inputs

from ..voting import majority_vote
from . import LateFusionParams


class LateFusion(EnsembleModel[LateFusionParams]):
    joins_parts = False  # each voter is trained exactly as it would be alone

    def fit(self, train: Examples, validation: Examples) -> None:
        self.members = self.fit_members(train, validation)

    def predict(self, inputs: Inputs) -> np.ndarray:
        predictions = self.member_predictions(self.members, inputs)
        return np.array([majority_vote(of_sample) for of_sample in predictions])
