"""Making a model and checking what it predicts, wherever the harness or an ensemble calls one."""

import random
import sys
from collections.abc import Callable

import numpy as np

from ..specs.params import Params
from ..specs.task import Target
from .interface import Context, Model

PROBABILITY_TOLERANCE = 1e-4


def seeded_model(
    model_type: Callable[..., Model[Params]], params: Params, context: Context
) -> Model[Params]:
    """A new model, with the global generators seeded, as a plugin may draw from any of them."""
    random.seed(context.seed)
    np.random.seed(context.seed)  # noqa: NPY002
    if torch := sys.modules.get("torch"):
        torch.manual_seed(context.seed)
    return model_type(params, context)


def checked(output: np.ndarray, target: Target, count: int) -> np.ndarray:
    """The model's predictions, if they can be scored."""
    output = np.asarray(output, dtype=float)
    shape = (count, target.width) if target.classes else (count,)
    if output.shape != shape:
        raise ValueError(f"predict returned the shape {output.shape}, not {shape}.")
    if not np.isfinite(output).all():
        raise ValueError("predict returned values that are not finite.")
    if target.classes and (
        output.min() < 0 or np.abs(output.sum(axis=1) - 1).max() > PROBABILITY_TOLERANCE
    ):
        raise ValueError("predict must return probabilities: at least 0, summing to 1 in each row.")
    return output
