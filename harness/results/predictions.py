"""What a metric scores."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ..specs.task import Target
from .strata import centred, choose_strata, is_constant


@dataclass(frozen=True, eq=False)
class Predictions:
    """One seed's predictions of the test samples of all folds.

    Parameters
    ----------
    target
        What is predicted.
    truth
        (samples,) class indices, or numbers.
    output
        (samples, classes) probabilities, or (samples,) numbers.
    groups
        (samples,) equal for samples that are not independent, such as one speaker's.
    folds
        (samples,) the number of the fold whose model made each prediction. By default, one fold.

    Examples
    --------
    >>> def error_rate(predictions: Predictions) -> float:
    ...     return float((predictions.predicted != predictions.truth).mean())
    """

    target: Target
    truth: np.ndarray
    output: np.ndarray
    groups: np.ndarray
    folds: np.ndarray = field(default_factory=lambda: np.zeros(0, dtype=int))

    def __post_init__(self) -> None:
        if not len(self.folds):
            object.__setattr__(self, "folds", np.zeros(len(self), dtype=int))

    def __len__(self) -> int:
        return len(self.truth)

    @cached_property
    def predicted(self) -> np.ndarray:
        """The most probable class of each sample; on a tie, the first."""
        return self.output.argmax(axis=1)

    @cached_property
    def confusion(self) -> np.ndarray:
        """Counts: (true class, predicted class)."""
        width = self.target.width
        return np.bincount(self.truth * width + self.predicted, minlength=width**2).reshape(
            width, -1
        )

    @cached_property
    def truth_columns(self) -> np.ndarray:
        """(samples, classes) one-hot, or (samples, 1) numbers."""
        return np.eye(self.target.width)[self.truth] if self.target.classes else self.truth[:, None]

    @cached_property
    def strata(self) -> np.ndarray:
        """(samples,) equal for samples that a rank metric or a correlation should compare."""
        return choose_strata(self.truth_columns, self.groups, self.folds)

    @cached_property
    def ranking(self) -> np.ndarray:
        """`output`, for comparing samples: all zero if each fold's model is a constant."""
        constant = is_constant(self.output, self.truth_columns, self.folds)
        return np.zeros_like(self.output) if constant else self.output

    @cached_property
    def decisions(self) -> np.ndarray:
        """`predicted` as one-hot rows, for comparing samples: all zero if no fold's vary."""
        one_hot = np.eye(self.target.width)[self.predicted]
        return replace(self, output=one_hot).ranking if self.ranking.any() else self.ranking

    def centred(self, values: np.ndarray) -> np.ndarray:
        """(samples, columns), each minus the mean of its stratum."""
        return centred(values, self.strata)

    def take(self, rows: np.ndarray) -> "Predictions":
        columns = self.truth, self.output, self.groups, self.folds
        return Predictions(self.target, *(column[rows] for column in columns))

    def relabelled(self, truth: np.ndarray) -> "Predictions":
        """The same outputs against other labels."""
        other = replace(self, truth=truth)
        if self.target.classes:  # it is the larger part of most scores, and has not changed
            vars(other)["predicted"] = self.predicted
        return other

    @staticmethod
    def pool(parts: Sequence["Predictions"]) -> "Predictions":
        columns = zip(*((p.truth, p.output, p.groups, p.folds) for p in parts), strict=True)
        return Predictions(parts[0].target, *map(np.concatenate, columns))
