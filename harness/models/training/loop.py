"""The training loop."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
import torch
from torch import nn
from torch.optim import Optimizer
from torch.optim.lr_scheduler import LRScheduler

from ...digests import digest
from ..interface import Context
from ..products import fast_products
from . import resuming
from .batches import Columns, batches_of_like_length, endless_batches, in_batches, lengths_of
from .forward import Augmentations, evaluate, forward, has_batch_norm
from .objective import MAIN, Objective
from .optimizers import check_groups, end_epoch, grouped_modules, make_optimizer, make_schedule
from .recipe import Recipe, Stage

# In a small clinical corpus, length correlates with the label: grouping would sort by class.
FEWEST_TO_GROUP_BY_LENGTH = 1000

Epoch = dict[str, float]  # an entry of the learning curve


@dataclass(frozen=True)
class Part:
    """The training or validation samples, encoded."""

    columns: Columns
    targets: Mapping[str, np.ndarray]
    augmentations: Augmentations | None = None  # for steps, and never for the validation loss

    def __len__(self) -> int:
        return len(self.targets[MAIN])


class Trainer:
    """Trains `network` by `recipe`, and leaves it with the weights of its best epoch.

    Without `validation` that is the last one. `repeated` is the `epochs_to_best` of an earlier
    training, whose stages' lengths and learning rates this one then has.
    """

    def __init__(
        self,
        network: nn.Module,
        recipe: Recipe,
        objective: Objective,
        context: Context,
        train: Part,
        validation: Part | None,
        validation_optimizer: Optimizer | None = None,
        repeated: Sequence[Epoch] = (),
    ) -> None:
        check_groups(network, recipe)
        if validation_optimizer and validation is None:
            raise ValueError("Some weights learn from the validation part: set train_on=train.")
        self.network, self.recipe, self.objective, self.context = (
            network,
            recipe,
            objective,
            context,
        )
        self.train, self.validation = train, validation
        self.validation_optimizer, self.repeated = validation_optimizer, repeated

        shuffler, other = np.random.default_rng(context.seed).spawn(2)
        self.epochs = self._epochs(shuffler)
        self.validation_batches = endless_batches(len(validation or ()), recipe.batch_size, other)
        batches = len(in_batches(np.arange(len(train)), recipe.batch_size))
        self.steps_per_epoch = min(batches, recipe.steps_per_epoch or batches)
        self.most_epochs = [
            len(_in_stage(repeated, number)) if repeated else recipe.epochs_of(stage)
            for number, stage in enumerate(recipe.stages)
        ]
        self.steps_at_most = self.steps_per_epoch * sum(self.most_epochs)
        self.curve: list[Epoch] = []  # `context.curve` may hold other trainings too
        self.best_weights: dict[str, torch.Tensor] = {}
        path = context.scratch_file("epoch.pt")
        self.file = resuming.EpochFile(path, self._training_id()) if path else None

    def run(self) -> None:
        saved = self.file.read() if self.file else None
        first = saved["curve"][-1]["stage"] if saved else 0
        for number, stage in enumerate(self.recipe.stages[first:], start=first):
            with _fixed(_parameters_in(self.network, stage.frozen)):
                leave_out = _parameters_of(self.validation_optimizer)
                optimizer = make_optimizer(self.network, self.recipe, stage, leave_out)
                schedule = make_schedule(optimizer, self.recipe, stage)
                if saved:
                    self._restore(saved, schedule)
                    saved = None
                while not self._is_over(number, stage):
                    self._run_epoch(number, stage, schedule)
            if self.validation is not None:
                self.network.load_state_dict(self.best_weights)

    def _is_over(self, number: int, stage: Stage) -> bool:
        epochs = _in_stage(self.curve, number)
        losses = [epoch["validation_loss"] for epoch in epochs if "validation_loss" in epoch]
        since_best = len(losses) - 1 - np.argmin(losses) if losses else 0
        patience = stage.patience or self.recipe.patience
        return len(epochs) == self.most_epochs[number] or since_best == patience

    def _run_epoch(self, number: int, stage: Stage, schedule: LRScheduler) -> None:
        with fast_products(self.network):
            train_loss = self._train_epoch(schedule.optimizer, stage)
        lr = max(group["lr"] for group in schedule.optimizer.param_groups)
        epoch = {"stage": number, "lr": lr, "train_loss": train_loss}
        if self.validation is not None:
            epoch["validation_loss"] = self._loss_on(self.validation)
            if _is_best(epoch, self.curve):
                weights = self.network.state_dict()
                self.best_weights = {name: w.to("cpu", copy=True) for name, w in weights.items()}
        end_epoch(schedule, self.repeated[len(self.curve)] if self.repeated else epoch)
        self._log_epoch(epoch)
        if self.file and self.file.is_due():
            self.file.write(self._state(schedule))

    def _log_epoch(self, epoch: Epoch) -> None:
        self.curve.append(epoch)
        self.context.curve.append(dict(epoch))

    def _epochs(self, shuffler: np.random.Generator) -> Iterator[list[np.ndarray]]:
        """Each epoch's batches. With batch norm they are random, to keep its statistics right."""
        count, size = len(self.train), self.recipe.batch_size
        may_group = count >= FEWEST_TO_GROUP_BY_LENGTH and not has_batch_norm(self.network)
        while True:
            if may_group and np.ptp(lengths := lengths_of(self.train.columns, count)):
                yield batches_of_like_length(lengths, size, shuffler)
            else:
                yield in_batches(shuffler.permutation(count), size)

    def _train_epoch(self, optimizer: Optimizer, stage: Stage) -> float:
        self.network.train()
        for group, module in grouped_modules(self.network):
            if group in stage.frozen:
                module.training = False
        steps_before = len(self.curve) * self.steps_per_epoch
        trained, searched = _parameters_of(optimizer), _parameters_of(self.validation_optimizer)
        losses = []
        for rows in next(self.epochs)[: self.steps_per_epoch]:
            if self.validation_optimizer and self.validation is not None:
                held_out = next(self.validation_batches)
                self._step(self.validation_optimizer, self.validation, held_out, others=trained)
            losses.append(self._step(optimizer, self.train, rows, others=searched))
            self.context.progress(steps_before + len(losses), self.steps_at_most)
        # Losses are read once an epoch, as each read synchronises with the GPU.
        return _finite(float(np.mean(torch.stack(losses).tolist())), "training")

    def _step(
        self, optimizer: Optimizer, part: Part, rows: np.ndarray, others: list[nn.Parameter]
    ) -> torch.Tensor:
        optimizer.zero_grad()
        precision, device = self.recipe.precision, self.context.device
        targets = {name: values[rows] for name, values in part.targets.items()}
        # Only this optimiser's weights learn, so validation data never trains the others, and no
        # activation is kept for their gradients.
        with _fixed(others):
            outputs = forward(
                self.network, part.columns, rows, precision, device, part.augmentations
            )
            loss = self.objective(outputs, targets)
            loss.backward()
        if self.recipe.clip_norm:
            nn.utils.clip_grad_norm_(_parameters_of(optimizer), self.recipe.clip_norm)
        optimizer.step()
        return loss.detach()

    def _loss_on(self, part: Part) -> float:
        outputs = evaluate(self.network, part.columns, len(part), self.recipe, self.context.device)
        return _finite(self.objective(outputs, part.targets).item(), "validation")

    def _training_id(self) -> str:
        """Identifies this training, including the device and threads, which affect rounding."""
        shapes = {name: list(w.shape) for name, w in self.network.state_dict().items()}
        targets = [part.targets[MAIN].tolist() for part in (self.train, self.validation) if part]
        where = self.context.device, torch.get_num_threads()
        return digest(repr(self.recipe), self.context.seed, shapes, targets, where, self.repeated)

    def _optimizers(self, schedule: LRScheduler) -> list[Optimizer]:
        return [each for each in (schedule.optimizer, self.validation_optimizer) if each]

    def _state(self, schedule: LRScheduler) -> resuming.State:
        """The stage, early stopping and the order of batches are rebuilt from the curve."""
        return {
            "curve": self.curve,
            "best_weights": self.best_weights,
            "network": resuming.network_state(self.network),
            "optimizers": [optimizer.state_dict() for optimizer in self._optimizers(schedule)],
            "schedule": schedule.state_dict(),
            "random": resuming.random_state(self.context.device),
        }

    def _restore(self, state: resuming.State, schedule: LRScheduler) -> None:
        for epoch in state["curve"]:
            self._log_epoch(epoch)
            for _ in next(self.epochs)[: self.steps_per_epoch]:
                next(self.validation_batches)
        self.best_weights = state["best_weights"]
        resuming.restore_network(self.network, state["network"])
        for optimizer, saved in zip(self._optimizers(schedule), state["optimizers"], strict=True):
            optimizer.load_state_dict(saved)
        schedule.load_state_dict(state["schedule"])
        resuming.restore_random(state["random"], self.context.device)


def epochs_to_best(curve: Sequence[Epoch]) -> list[Epoch]:
    """The epochs that the best weights went through: each stage's, up to its last new best."""
    last = {epoch["stage"]: n for n, epoch in enumerate(curve) if _is_best(epoch, curve[:n])}
    return [epoch for n, epoch in enumerate(curve) if n <= last.get(epoch["stage"], -1)]


def _is_best(epoch: Epoch, earlier: Sequence[Epoch]) -> bool:
    return all(epoch["validation_loss"] < other["validation_loss"] for other in earlier)


def _in_stage(curve: Sequence[Epoch], number: int) -> list[Epoch]:
    return [epoch for epoch in curve if epoch["stage"] == number]


@contextmanager
def _fixed(parameters: list[nn.Parameter]) -> Iterator[None]:
    learning = [parameter for parameter in parameters if parameter.requires_grad]
    for parameter in learning:
        parameter.requires_grad = False
    try:
        yield
    finally:
        for parameter in learning:
            parameter.requires_grad = True


def _parameters_in(network: nn.Module, groups: tuple[str, ...]) -> list[nn.Parameter]:
    modules = (module for group, module in grouped_modules(network) if group in groups)
    return [parameter for module in modules for parameter in module.parameters(recurse=False)]


def _parameters_of(optimizer: Optimizer | None) -> list[nn.Parameter]:
    groups = optimizer.param_groups if optimizer else []
    return [parameter for group in groups for parameter in group["params"]]


def _finite(loss: float, part: str) -> float:
    if not math.isfinite(loss):
        raise FloatingPointError(f"The {part} loss became {loss}. A lower learning rate may help.")
    return loss
