"""What one fold scores: its samples or, where they are pooled, its people."""

import numpy as np

from .records import Truth

_DECIMALS = 12  # so that equal outputs have equal means, however many a person has


class Scored:
    def __init__(self, truth: Truth) -> None:
        _, self.first_rows, self._person_of, self._sizes = np.unique(
            truth.people or np.arange(len(truth.targets)),
            return_index=True,
            return_inverse=True,
            return_counts=True,
        )
        self._is_pooled = bool(truth.people)
        self.targets = np.array(truth.targets)[self.first_rows]
        self.groups = np.array(truth.groups)[self.first_rows]

    def pooled(self, output: np.ndarray) -> np.ndarray:
        """The mean of each person's probabilities or numbers."""
        if not self._is_pooled:
            return output
        sums = np.zeros((len(self._sizes), *output.shape[1:]))
        np.add.at(sums, self._person_of, output)
        return (sums.T / self._sizes).T.round(_DECIMALS)
