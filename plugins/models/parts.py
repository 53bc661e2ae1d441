"""Learning from a sample's parts, such as its windows or frames, each with the sample's target.

A model cuts the parts itself, so those of one sample never lie on both sides of a split.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from harness import Examples, Inputs

Parts = Sequence[Sequence[Any] | np.ndarray]  # those of each sample


def labelled_parts(examples: Examples, column: str, parts: Parts) -> Examples:
    """An example for each part, which is in `column`."""
    return replace(examples.take(_owners(parts)), columns={column: _joined(parts)})


def predict_parts(
    predict: Callable[[Inputs], np.ndarray], inputs: Inputs, column: str, parts: Parts
) -> list[np.ndarray]:
    """For each sample, the predictions of its parts, which `predict` gets in `column`."""
    joined = _joined(parts)
    cut = Inputs(inputs.take(_owners(parts)).ids, {column: joined})
    predictions = predict(cut) if joined else np.empty(0)
    return np.split(predictions, np.cumsum([len(each) for each in parts])[:-1])


def _owners(parts: Parts) -> np.ndarray:
    return np.arange(len(parts)).repeat([len(each) for each in parts])


def _joined(parts: Parts) -> list[Any]:
    return [part for each in parts for part in each]
