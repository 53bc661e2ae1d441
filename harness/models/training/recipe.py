"""How a network is trained, as data. A network's parameters extend `Recipe`."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import (
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    model_validator,
)

from ...specs.base import Frozen
from ...specs.params import OMIT_DEFAULT, Params

Precision = Literal["float32", "bfloat16"]


class Stage(Frozen):
    """One stage of training. It starts from the best weights so far, with a new optimiser.

    Parameters
    ----------
    frozen : tuple of str
        The parameter groups that are held fixed, and in evaluation mode.
    lr : float, optional
        The learning rate. By default the recipe's.
    epochs : int, optional
        The most epochs. By default the recipe's, and never more.
    patience : int, optional
        The patience of early stopping. By default the recipe's.

    Examples
    --------
    Train the new layers first, then everything at a lower rate:

    >>> from harness import Recipe, Stage
    >>> recipe = Recipe(stages=[Stage(frozen=["pretrained"], epochs=5), Stage(lr=1e-5)])
    """

    frozen: tuple[str, ...] = ()
    lr: PositiveFloat | None = None
    epochs: PositiveInt | None = None
    patience: PositiveInt | None = None


class SpecAugment(Frozen):
    """Random changes to a spectrogram in training. Each size is the largest share of its axis.

    Parameters
    ----------
    masks : int
        How many stripes on each axis take the spectrogram's mean value.
    frequency_mask, time_mask : float
        The width of a stripe.
    frequency_shift : float
        How far the bands move up or down, as with another voice.
    time_shift : float
        How far the frames move. What leaves at one end comes back at the other.

    Examples
    --------
    >>> from harness import Recipe, SpecAugment
    >>> recipe = Recipe(spec_augment=SpecAugment(masks=1, time_shift=0.5))
    """

    masks: NonNegativeInt = 2
    frequency_mask: float = Field(default=0.15, ge=0, lt=1)
    time_mask: float = Field(default=0.15, ge=0, lt=1)
    frequency_shift: float = Field(default=0, ge=0, le=0.5)
    time_shift: float = Field(default=0, ge=0, le=0.5)


class Recipe(Params):
    """How a network is trained. Subclass it to add the network's own parameters.

    To put a module and its children in a parameter group, give it a `parameter_group` attribute.

    Parameters
    ----------
    train_on : {"train", "both", "train_then_both"}
        With "train", the epoch with the lowest validation loss predicts. With "both", the
        validation part is trained on too, for all of `epochs`, and the last one predicts.
        "train_then_both" finds the best epoch as "train" does, then trains a new network on both
        parts up to that epoch, at the same learning rates.
    spec_augment : SpecAugment, optional
        How to alter the model's `spectrogram_column` at each training step.
    optimizer : {"adam", "adamw", "sgd", "rmsprop"}
    lr : float
        The learning rate.
    group_lr : dict of str to float
        Learning rates that replace `lr`, by parameter group.
    weight_decay : float
    momentum : float
        For "sgd" and "rmsprop".
    clip_norm : float, optional
        The largest norm of the gradient.
    precision : {"float32", "bfloat16"}
        The precision of the forward pass. Weights and losses stay in float32.
    batch_size : int
    epochs : int
        The most epochs in each stage.
    steps_per_epoch : int, optional
        The most steps in an epoch.
    patience : int, optional
        Stop after this many epochs without a new lowest validation loss.
    stages : tuple of Stage
    schedule : {"constant", "step", "plateau", "cosine"}
        "cosine" lowers the learning rates towards 0 over a stage's most epochs.
    schedule_epochs : int
        The step size of `StepLR`, or the patience of `ReduceLROnPlateau`.
    schedule_factor : float
        What the schedule multiplies the learning rates by.
    label_smoothing : float
    balanced : tuple of str
        The outputs with balanced class weights: "main", or an auxiliary target's name.
    auxiliary : dict of str to float
        The weight of each auxiliary target's loss. The main loss weighs 1 minus their sum.
    standardise_targets : bool
        Learn numeric targets as z-scores of the training part.

    Examples
    --------
    >>> from harness import Recipe
    >>> class Settings(Recipe):
    ...     width: int = 64
    >>> Settings(lr=1e-4, group_lr={"pretrained": 1e-5}, patience=5).width
    64
    """

    smoke: ClassVar[Mapping[str, Any]] = {"epochs": 1, "steps_per_epoch": 2}

    train_on: Annotated[Literal["train", "both", "train_then_both"], OMIT_DEFAULT] = "train"
    spec_augment: Annotated[SpecAugment | None, OMIT_DEFAULT] = None

    optimizer: Literal["adam", "adamw", "sgd", "rmsprop"] = "adam"
    lr: PositiveFloat = 1e-3
    group_lr: dict[str, PositiveFloat] = Field(default_factory=dict)
    weight_decay: NonNegativeFloat = 0
    momentum: NonNegativeFloat = 0
    clip_norm: PositiveFloat | None = None
    precision: Precision = "float32"

    batch_size: PositiveInt = 8
    epochs: PositiveInt = 100
    steps_per_epoch: PositiveInt | None = None
    patience: PositiveInt | None = None
    stages: tuple[Stage, ...] = Field(default=(Stage(),), min_length=1)

    schedule: Literal["constant", "step", "plateau", "cosine"] = "constant"
    schedule_epochs: PositiveInt = 3
    schedule_factor: float = Field(default=0.1, gt=0, lt=1)

    label_smoothing: float = Field(default=0, ge=0, lt=1)
    balanced: tuple[str, ...] = ()
    auxiliary: dict[str, PositiveFloat] = Field(default_factory=dict)
    standardise_targets: bool = True

    @model_validator(mode="after")
    def _check_losses(self) -> Self:
        if sum(self.auxiliary.values()) >= 1:
            raise ValueError("the auxiliary weights must sum to less than 1")
        if unknown := set(self.balanced) - {"main", *self.auxiliary}:
            raise ValueError(f"balanced names {min(unknown)!r}, which is not an output")
        return self

    @model_validator(mode="after")
    def _check_validation_part(self) -> Self:
        stops_early = self.patience or any(stage.patience for stage in self.stages)
        if self.train_on == "both" and (stops_early or self.schedule == "plateau"):
            setting = "patience" if stops_early else "schedule=plateau"
            raise ValueError(
                f"{setting} needs a validation loss, and train_on=both leaves none. Change one of "
                "them: train_on=train and train_then_both have that loss"
            )
        return self

    def auxiliary_targets(self) -> tuple[str, ...]:
        return tuple(self.auxiliary)

    def epochs_of(self, stage: Stage) -> int:
        return min(stage.epochs or self.epochs, self.epochs)

    def most_epochs(self) -> int:
        """In a whole fit."""
        trainings = 2 if self.train_on == "train_then_both" else 1
        return trainings * sum(map(self.epochs_of, self.stages))


def precision_of(params: Params) -> Precision:
    """A model's precision, or the lowest among an ensemble's members."""
    if getattr(params, "precision", None) == "bfloat16":
        return "bfloat16"
    members = [precision_of(value) for _, value in params if isinstance(value, Params)]
    return "bfloat16" if "bfloat16" in members else "float32"
