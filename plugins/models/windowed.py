"""Learning from equally many windows of each recording, and pooling their predictions."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.special import softmax

from harness import Examples, Inputs

from .parts import labelled_parts, predict_parts
from .probabilities import floored_log

Windows = Sequence[np.ndarray]  # for each recording, an array with a row for each window


def labelled_windows(examples: Examples, recordings: Windows) -> Examples:
    """The column "window", with as many from each recording as the median recording has.

    They are evenly spaced, and a short recording repeats some, so all recordings weigh the same.
    """
    count = round(np.median([len(windows) for windows in recordings]))
    positions = (np.arange(count) + 0.5) / count
    chosen = [each[(positions * len(each)).astype(int)] for each in recordings]
    return labelled_parts(examples, "window", chosen)


def pooled(
    predict: Callable[[Inputs], np.ndarray], inputs: Inputs, recordings: Windows
) -> np.ndarray:
    """For each recording, the mean over all its windows: of log probabilities, or of numbers."""
    by_recording = predict_parts(predict, inputs, "window", list(recordings))
    if by_recording[0].ndim == 1:
        return np.array([each.mean() for each in by_recording])
    return softmax([floored_log(each).mean(axis=0) for each in by_recording], axis=1)
