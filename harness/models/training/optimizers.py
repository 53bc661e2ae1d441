"""A recipe's parameter groups, optimiser and schedule."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import partial

from torch import nn, optim
from torch.optim.lr_scheduler import CosineAnnealingLR, LRScheduler, ReduceLROnPlateau, StepLR

from ...errors import unknown
from .recipe import Recipe, Stage

DEFAULT_GROUP = "default"


def grouped_modules(
    module: nn.Module, group: str = DEFAULT_GROUP
) -> Iterator[tuple[str, nn.Module]]:
    """Every module with its parameter group: its own, or else its parent's."""
    group = getattr(module, "parameter_group", group)
    yield group, module
    for child in module.children():
        yield from grouped_modules(child, group)


def check_groups(network: nn.Module, recipe: Recipe) -> None:
    """A misspelt group would silently train at the wrong rate, or unfrozen."""
    groups = sorted({group for group, _ in grouped_modules(network)})
    for name in [*recipe.group_lr, *(name for stage in recipe.stages for name in stage.frozen)]:
        if name not in groups:
            raise unknown("parameter group", name, groups, f"There are: {', '.join(groups)}.")


def make_optimizer(
    network: nn.Module, recipe: Recipe, stage: Stage, leave_out: Collection[nn.Parameter]
) -> optim.Optimizer:
    groups = defaultdict(list)
    seen = set(leave_out)
    for group, module in grouped_modules(network):
        for parameter in module.parameters(recurse=False):
            if parameter.requires_grad and parameter not in seen:
                seen.add(parameter)
                groups[group].append(parameter)
    optimizers: dict[str, Callable[..., optim.Optimizer]] = {
        "adam": partial(optim.Adam, fused=True),
        "adamw": partial(optim.AdamW, fused=True),
        "sgd": partial(optim.SGD, momentum=recipe.momentum),
        "rmsprop": partial(optim.RMSprop, momentum=recipe.momentum),
    }
    return optimizers[recipe.optimizer](
        [
            {"params": parameters, "lr": recipe.group_lr.get(group, stage.lr or recipe.lr)}
            for group, parameters in groups.items()
        ],
        weight_decay=recipe.weight_decay,
    )


def make_schedule(optimizer: optim.Optimizer, recipe: Recipe, stage: Stage) -> LRScheduler:
    epochs, factor = recipe.schedule_epochs, recipe.schedule_factor
    if recipe.schedule == "cosine":
        return CosineAnnealingLR(optimizer, T_max=recipe.epochs_of(stage))
    if recipe.schedule == "plateau":
        return ReduceLROnPlateau(optimizer, factor=factor, patience=epochs)
    return StepLR(optimizer, step_size=epochs, gamma=factor if recipe.schedule == "step" else 1)


def end_epoch(schedule: LRScheduler, epoch: Mapping[str, float]) -> None:
    if isinstance(schedule, ReduceLROnPlateau):
        schedule.step(epoch["validation_loss"])
    else:
        schedule.step()
