"""Learning from a recording's windows, each with its target, and pooling their predictions.

A model cuts the windows itself, so those of one recording never lie on both sides of a split.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from scipy.special import softmax

from harness import Examples, Inputs

Windows = Sequence[np.ndarray]  # for each recording, an array with a row for each window


def labelled_windows(examples: Examples, recordings: Windows) -> Examples:
    """The column "window", with as many from each recording as the median recording has.

    They are evenly spaced, and a short recording repeats some, so all recordings weigh the same.
    """
    count = round(np.median([len(windows) for windows in recordings]))
    positions = (np.arange(count) + 0.5) / count
    rows = [row for each in recordings for row in each[(positions * len(each)).astype(int)]]
    owners = examples.take(np.arange(len(examples)).repeat(count))
    return replace(owners, columns={"window": rows})


def pooled(
    predict: Callable[[Inputs], np.ndarray], inputs: Inputs, recordings: Windows
) -> np.ndarray:
    """For each recording, the mean over all its windows: of log probabilities, or of numbers."""
    recordings = list(recordings)
    counts = [len(windows) for windows in recordings]
    ids = inputs.take(np.arange(len(inputs)).repeat(counts)).ids
    outputs = predict(Inputs(ids, {"window": [row for each in recordings for row in each]}))
    if classifies := outputs.ndim > 1:
        outputs = np.log(np.maximum(outputs, np.finfo(float).tiny))
    means = np.array([each.mean(axis=0) for each in np.split(outputs, np.cumsum(counts)[:-1])])
    return softmax(means, axis=1) if classifies else means
