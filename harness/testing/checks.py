"""The checks. Each raises `ConformanceError` with the likely cause, or the model's own error."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from ..data.dialogues import NAMES
from ..data.inputs import Inputs
from ..models.training.recipe import Recipe
from .errors import ConformanceError
from .trial import NUMBER, THREE_CLASSES, Trial

OVERFIT_STEPS = 300


def fits_and_predicts(trial: Trial) -> None:
    """Valid predictions for each kind of target that it claims, and without its optional inputs."""
    trial.predict()
    for target in (THREE_CLASSES, NUMBER):
        if target.kind in trial.spec.targets and target != trial.target:
            Trial(trial.spec, target, **trial.overrides).predict()
    if trial.spec.inputs and trial.spec.optional_inputs:
        Trial(trial.spec.replace(optional_inputs=()), trial.target, **trial.overrides).predict()


def reads_every_input(trial: Trial) -> None:
    test, before = trial.test, trial.predict()
    for name, column in test.columns.items():
        rotated = Inputs(test.ids, {**test.columns, name: [*column[1:], column[0]]})
        if np.abs(trial.predict(rotated) - before).max() < 1e-9:
            raise ConformanceError(
                f"Changing {name} changes no prediction. Use it, or drop it from the spec's inputs."
            )


def ignores_batch_mates(trial: Trial) -> None:
    """A sample's prediction is the same alone, unpadded, as among others in any order.

    For a model that reads `dialogue`, alone means with the turns of its own dialogue. Of a
    `transductive` model, only the order and the names are checked.
    """
    test, rows = trial.test, np.arange(len(trial.test))
    batch_of = np.array(test.dialogue) if "dialogue" in test else rows
    alone = [rows[batch_of == own] for own in np.unique(batch_of)]
    if not trial.spec.transductive and (change := _prediction_change(trial, test, alone)):
        others = "dialogues" if "dialogue" in test else "samples"
        raise ConformanceError(
            f"A prediction changes by {change:.2g} with the other {others}. Mask the padding, fit "
            "scalers in `fit` only, and leave no dropout or batch statistics on when predicting."
        )
    mixed = np.concatenate([rows[::-2], rows[-2::-2]])  # backwards, and dialogues interleaved
    if change := _prediction_change(trial, test, [mixed]):
        raise ConformanceError(
            f"A prediction changes by {change:.2g} with the order of the rows, which means "
            "nothing. Carry no state from row to row; sort a dialogue's turns by `turn_order`."
        )
    names = {name: _renamed(test[name]) for name in NAMES if name in test}
    if names and _prediction_change(trial, Inputs(test.ids, {**test.columns, **names}), [rows]):
        raise ConformanceError(
            f"A prediction changes with the names in {' or '.join(names)}, which mean nothing. "
            "Only compare them: never sort by them."
        )


def _prediction_change(trial: Trial, inputs: Inputs, batches: Sequence[np.ndarray]) -> float:
    """How far predicting in these batches moves a prediction; 0 if by no more than rounding."""
    usual = trial.predict()
    change = max(np.abs(trial.predict(inputs.take(rows)) - usual[rows]).max() for rows in batches)
    # Rounding, plus a small share of the predictions' range: a barely trained model varies little.
    tolerance = 1e-6 * max(1, np.abs(usual).max()) + 1e-3 * np.ptp(usual, axis=0).max()
    return float(change) if change > tolerance else 0


def _renamed(names: Sequence[str]) -> list[str]:
    """New names, which sort the other way round."""
    backwards = sorted(set(names), reverse=True)
    return [f"{backwards.index(name):032x}" for name in names]


def repeats_itself(trial: Trial) -> None:
    """The same seed gives the same result, whatever was fitted in between."""
    first = trial.predict()
    if not np.array_equal(first, trial.predict(model=trial.fit())):
        raise ConformanceError(
            "Two fits with one seed differ. Seed every generator with `context.seed`, and keep "
            "nothing from one fit to the next."
        )
    trial.fit(train=range(100, 113))
    if not np.array_equal(first, trial.predict(model=trial.fit())):
        raise ConformanceError(
            "Fitting on other samples changed a later fit, so one fold would leak into the next. "
            "Keep what is learnt on `self`, not on the class or in a module's variable."
        )


def is_as_deterministic_as_declared(trial: Trial) -> None:
    if not trial.spec.deterministic:
        return
    reseeded = trial.fit(trial.new_model(seed=1))
    if not np.array_equal(trial.predict(), trial.predict(model=reseeded)):
        raise ConformanceError("Another seed gives another result. Drop `deterministic=True`.")


def trains_every_part(trial: Trial) -> None:
    """Every trainable weight of a network gets a gradient, and every layer one that is not zero."""
    model: Any = trial.new_model()
    if not hasattr(model, "build"):
        return
    build = model.build
    has_gradient: dict[str, bool] = {}

    def watch(name: str) -> Callable[[Any], None]:
        def hook(gradient: Any) -> None:
            has_gradient[name] = has_gradient.get(name, False) or bool(gradient.any())

        return hook

    def watched_build(columns: Any) -> Any:
        network = build(columns)
        for name, parameter in network.named_parameters():
            if parameter.requires_grad:
                parameter.register_hook(watch(name))
        return network

    model.build = watched_build
    trial.fit(model)
    live_layers = {name.rpartition(".")[0] for name in has_gradient if has_gradient[name]}
    idle = [
        name
        for name, parameter in model.network.named_parameters()
        if parameter.requires_grad
        and (name not in has_gradient or name.rpartition(".")[0] not in live_layers)
    ]
    if idle:
        raise ConformanceError(
            f"No gradient reaches {', '.join(idle[:8])}. Use them in `forward`, or freeze them."
        )


MODEL_CHECKS = (
    fits_and_predicts,
    reads_every_input,
    ignores_batch_mates,
    repeats_itself,
    is_as_deterministic_as_declared,
    trains_every_part,
)


class _StopTraining(Exception):
    """Raised once the samples are memorised."""


def can_overfit(trial: Trial) -> None:
    """Check that a network can memorise eight samples whose labels are unrelated to their inputs.

    It is slower than `MODEL_CHECKS`, and the same for all presets of one architecture.

    Parameters
    ----------
    trial
        The model under test. One that has no `Recipe` passes.

    Examples
    --------
    >>> can_overfit(Trial(get_model("my_network")))
    """
    if not isinstance(trial.params, Recipe):
        return
    plain = {
        "optimizer": "adam",
        "lr": 2e-3,
        "group_lr": {},
        "schedule": "constant",
        "stages": [{}],
        "train_on": "train",
        "spec_augment": None,
    }
    limits = {"epochs": OVERFIT_STEPS, "patience": None, "batch_size": 8, "weight_decay": 0}
    trial = Trial(trial.spec, trial.target, **plain | limits | trial.overrides)
    planted = trial.examples(range(8))
    examples = replace(planted, targets=planted.targets[[0, 0, 1, 1, 1, 1, 0, 0]])
    gap = np.ptp(examples.targets)
    model = trial.new_model()

    def stop_once_learnt(steps_done: int, steps_at_most: int) -> None:
        if steps_done % 5 == 0:
            output = trial.predict(examples.inputs, model)
            learnt = output[:, 1] if trial.target.classes else output
            if np.abs(learnt - examples.targets).max() < 0.4 * gap:
                raise _StopTraining

    model.context.progress = stop_once_learnt
    with suppress(_StopTraining):
        model.fit(examples, examples)
        raise ConformanceError(f"The network did not learn 8 samples in {OVERFIT_STEPS} steps.")
