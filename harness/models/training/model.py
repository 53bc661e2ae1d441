"""The adapter that makes a bare `nn.Module` a model."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import TypeVar

import numpy as np
import torch
from torch import nn
from torch.optim import Optimizer

from ...data.inputs import Examples, Inputs
from ..interface import Model
from .augmentation import augmented
from .batches import Columns, held_in_memory
from .forward import Augmentations, evaluate
from .loop import Epoch, Part, Trainer, epochs_to_best
from .objective import Objective
from .recipe import Recipe

R = TypeVar("R", bound=Recipe)


class NetworkModel(Model[R]):
    """A torch model: implement `encode` and `build`. It is trained as its `Recipe` says.

    Parameters
    ----------
    params : Recipe
        How to train, and any parameters that a subclass of `Recipe` adds.
    context : Context
        The target, seed and device, kept as `self.context`.

    Attributes
    ----------
    network : torch.nn.Module
        The trained network, with the weights of its best epoch or, on both parts, of its last.
    spectrogram_column : str, optional
        Set it to the column that `Recipe.spec_augment` may alter. Its rows are images, (channels,
        frequency, time), or equally many frames, (time, features).

    Examples
    --------
    >>> from torch import nn
    >>> from harness import NetworkModel
    >>> class Linear(NetworkModel):
    ...     def encode(self, inputs):
    ...         return {"input": inputs.features}  # the argument of `nn.Linear.forward`
    ...
    ...     def build(self, columns):
    ...         return nn.Linear(len(columns["input"][0]), self.context.target.width)
    """

    spectrogram_column: str | None = None

    def prepare(self, train: Examples) -> None:
        """Fit what `encode` needs, such as a scaler or a vocabulary."""

    @abstractmethod
    def encode(self, inputs: Inputs) -> Columns:
        """The network's inputs, under the names of `forward`'s arguments."""

    @abstractmethod
    def build(self, columns: Columns) -> nn.Module:
        """The untrained network. `columns` is the encoded training part, to read sizes from.

        `forward` returns (batch, `context.target.width`): logits, or a number. With auxiliary
        targets it returns a dict of such outputs, by their names and "main".
        """

    def validation_optimizer(self) -> Optimizer | None:
        """A second optimiser, for weights of `self.network` that learn from validation data.

        It takes one step, on a validation batch, before each training step, as in DARTS.
        """
        return None

    def fit(self, train: Examples, validation: Examples) -> None:
        match self.params.train_on:
            case "train":
                self.train_network(self.params, train, validation)
            case "both":
                self.train_network(self.params, train + validation)
            case "train_then_both":
                with self.progress_share(0, of=2):
                    curve = self.train_network(self.params, train, validation)
                with self.progress_share(1, of=2):
                    repeated = epochs_to_best(curve)
                    self.train_network(self.params, train + validation, repeated=repeated)

    def train_network(
        self,
        recipe: Recipe,
        train: Examples,
        validation: Examples | None = None,
        repeated: Sequence[Epoch] = (),
    ) -> list[Epoch]:
        """Prepare, build and train a new `network`, for a `fit` that trains more than one.

        It returns the learning curve. Without `validation`, the last epoch's weights are kept.
        `repeated` is part of an earlier curve, whose epochs and learning rates are then followed.
        """
        device = self.context.device  # set up before any feature is computed on it
        augmentations = self._augmentations(recipe)
        self.prepare(train)
        self.objective = Objective(recipe, self.context, train)
        train_part = replace(self._part(train), augmentations=augmentations)
        validation_part = None if validation is None else self._part(validation)
        # Seed after encoding: computing a feature may draw random numbers, but a cache hit won't.
        torch.manual_seed(self.context.seed)
        self.network = self.build(train_part.columns).to(device)
        trainer = Trainer(
            self.network,
            recipe,
            self.objective,
            self.context,
            train_part,
            validation_part,
            self.validation_optimizer(),
            repeated,
        )
        trainer.run()
        return trainer.curve

    @contextmanager
    def progress_share(self, done: int, of: int) -> Iterator[None]:
        """Report the block's progress as that of one of `of` trainings, after `done` others."""
        whole = self.context.progress
        self.context.progress = lambda steps, most: whole(done * most + steps, of * most)
        try:
            yield
        finally:
            self.context.progress = whole

    def _part(self, examples: Examples) -> Part:
        columns = held_in_memory(self.encode(examples.inputs))
        return Part(columns, self.objective.targets_of(examples))

    def _augmentations(self, recipe: Recipe) -> Augmentations:
        if not recipe.spec_augment:
            return {}
        if not self.spectrogram_column:
            raise ValueError("spec_augment is set, but this network reads no spectrogram.")
        return {self.spectrogram_column: partial(augmented, by=recipe.spec_augment)}

    def predict(self, inputs: Inputs) -> np.ndarray:
        columns = self.encode(inputs)
        outputs = evaluate(self.network, columns, len(inputs), self.params, self.context.device)
        return self.objective.predictions(outputs)
