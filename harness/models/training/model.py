"""The adapter that makes a bare `nn.Module` a model."""

from abc import abstractmethod
from typing import TypeVar

import numpy as np
import torch
from torch import nn
from torch.optim import Optimizer

from ...data.inputs import Examples, Inputs
from ..interface import Model
from .batches import Columns, held_in_memory
from .forward import evaluate
from .loop import Part, Trainer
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
        The trained network, with the weights of its best epoch.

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
        device = self.context.device  # set up before any feature is computed on it
        self.prepare(train)
        self.objective = Objective(self.params, self.context, train)
        train_part, validation_part = (
            Part(held_in_memory(self.encode(part.inputs)), self.objective.targets_of(part))
            for part in (train, validation)
        )
        # Seed after encoding: computing a feature may draw random numbers, but a cache hit won't.
        torch.manual_seed(self.context.seed)
        self.network = self.build(train_part.columns).to(device)
        Trainer(
            self.network,
            self.params,
            self.objective,
            self.context,
            train_part,
            validation_part,
            self.validation_optimizer(),
        ).run()

    def predict(self, inputs: Inputs) -> np.ndarray:
        columns = self.encode(inputs)
        outputs = evaluate(self.network, columns, len(inputs), self.params, self.context.device)
        return self.objective.predictions(outputs)
