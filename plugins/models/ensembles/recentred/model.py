import numpy as np
from scipy.special import softmax

from harness import BenchError, EnsembleModel, Examples, Inputs

from ...probabilities import floored_log
from . import RecentredParams


class Recentred(EnsembleModel[RecentredParams]):
    needs_validation = False  # a member that needs such a part splits one off

    def fit(self, train: Examples, validation: Examples) -> None:
        self.members = self.fit_members(train, validation)

    def predict(self, inputs: Inputs) -> np.ndarray:
        if len(inputs) < self.params.min_samples:
            raise BenchError(
                f"Recentring needs {self.params.min_samples} samples at once, not {len(inputs)}."
            )
        logs = floored_log(self.member_predictions(self.members, inputs)[:, 0])
        return softmax(logs - logs.mean(axis=0), axis=1)
