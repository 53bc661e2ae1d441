"""A recipe's loss, and the conversion of a network's outputs to predictions."""

from collections.abc import Mapping

import numpy as np
import torch
from torch.nn import functional

from ...data.inputs import Examples
from ...specs.task import Target
from ..interface import Context
from .batches import as_tensor, sent_to
from .recipe import Recipe

MAIN = "main"


class Objective:
    """The weighted sum of the main and auxiliary losses. Its statistics come from `train` alone."""

    def __init__(self, recipe: Recipe, context: Context, train: Examples) -> None:
        targets = {MAIN: context.target, **context.auxiliary}
        self.weights = {MAIN: 1 - sum(recipe.auxiliary.values()), **recipe.auxiliary}
        self.losses = {
            name: _CrossEntropy(targets[name], values, recipe, balanced=name in recipe.balanced)
            if targets[name].classes
            else _SquaredError(values, recipe)
            for name, values in self.targets_of(train).items()
        }

    def targets_of(self, examples: Examples) -> dict[str, np.ndarray]:
        available = {MAIN: examples.targets, **examples.auxiliary}
        return {name: available[name] for name in self.weights}

    def __call__(
        self, outputs: Mapping[str, torch.Tensor], targets: Mapping[str, np.ndarray]
    ) -> torch.Tensor:
        terms = []
        for name, loss in self.losses.items():
            output = outputs[name]
            if output.shape != (len(targets[name]), loss.width):
                shape = tuple(output.shape)
                raise ValueError(f"The {name} output is {shape}, not (batch, {loss.width}).")
            if (known := loss.known(targets[name])).all():  # masking would synchronise a GPU
                terms.append(self.weights[name] * loss(output, targets[name]))
            elif known.any():
                terms.append(self.weights[name] * loss(output[known], targets[name][known]))
        return torch.stack(terms).sum()

    def predictions(self, outputs: Mapping[str, torch.Tensor]) -> np.ndarray:
        return self.losses[MAIN].predictions(outputs[MAIN].cpu().double())


class _CrossEntropy:
    def __init__(self, target: Target, train: np.ndarray, recipe: Recipe, balanced: bool) -> None:
        self.width = target.width
        self.smoothing = recipe.label_smoothing
        counts = np.bincount(train[self.known(train)], minlength=self.width)
        weights = counts.sum() / (self.width * np.maximum(counts, 1))
        self.class_weights = as_tensor(weights) if balanced else None

    def known(self, targets: np.ndarray) -> np.ndarray:
        return targets >= 0

    def __call__(self, logits: torch.Tensor, targets: np.ndarray) -> torch.Tensor:
        weights = None if self.class_weights is None else sent_to(logits.device, self.class_weights)
        classes = sent_to(logits.device, as_tensor(targets).long())
        return functional.cross_entropy(logits, classes, weights, label_smoothing=self.smoothing)

    def predictions(self, logits: torch.Tensor) -> np.ndarray:
        return logits.softmax(dim=1).numpy()


class _SquaredError:
    width = 1

    def __init__(self, train: np.ndarray, recipe: Recipe) -> None:
        self.mean, self.deviation = 0.0, 1.0
        if recipe.standardise_targets:
            self.mean, self.deviation = float(np.nanmean(train)), float(np.nanstd(train)) or 1.0

    def known(self, targets: np.ndarray) -> np.ndarray:
        return ~np.isnan(targets)

    def __call__(self, output: torch.Tensor, targets: np.ndarray) -> torch.Tensor:
        scaled = sent_to(output.device, as_tensor((targets - self.mean) / self.deviation))
        return functional.mse_loss(output[:, 0], scaled)

    def predictions(self, output: torch.Tensor) -> np.ndarray:
        return output[:, 0].numpy() * self.deviation + self.mean
