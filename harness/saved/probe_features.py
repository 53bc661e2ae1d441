"""What a model's estimators read for the probes.

An RBF kernel or a tree gives one output to all that is far from its training data, as the probes
may be. A change in its features would then not show in the outputs.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from ..data.inputs import Inputs
from ..models.interface import Model

RELATIVE_TOLERANCE = 1e-3
# Some features, such as the position of a maximum, jump with another processor's rounding.
MOST_DIFFERING = 0.01


def features_of(model: Model[Any], inputs: Inputs) -> dict[str, np.ndarray]:
    """(probes, features) for each estimator that reads numbers, by its place in the model."""
    found = {}
    for place, member in _estimator_models(model, "model"):
        with suppress(TypeError, ValueError):  # it reads texts, or rows of unequal length
            found[place] = _as_matrix(member.features(inputs), len(inputs))
    return found


def same_features(now: np.ndarray, then: np.ndarray) -> bool:
    if now.shape != then.shape:
        return False
    # A value near zero is measured against its feature's usual size.
    floor = RELATIVE_TOLERANCE / 10 * np.median(abs(np.nan_to_num(then)), axis=0)
    close = np.isclose(now, then, rtol=RELATIVE_TOLERANCE, atol=floor, equal_nan=True)
    # Rounding moves a feature in a probe or two. A change of code moves it in most.
    is_changed = (~close).mean(axis=0) > 0.5
    return bool((~close).sum() <= MOST_DIFFERING * close.size and not is_changed.any())


def _as_matrix(features: Any, rows: int) -> np.ndarray:
    return np.ascontiguousarray(features, dtype=float).reshape(rows, -1)


def _estimator_models(value: Any, place: str) -> Iterator[tuple[str, Any]]:
    if isinstance(value, Model):
        if hasattr(value, "estimator") and callable(getattr(value, "features", None)):
            yield place, value
        value = vars(value)
    if isinstance(value, Mapping | list | tuple):
        for key, item in value.items() if isinstance(value, Mapping) else enumerate(value):
            if isinstance(item, Model | Mapping | list | tuple):
                yield from _estimator_models(item, f"{place}.{key}")
