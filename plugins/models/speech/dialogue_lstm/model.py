"""The two stages together: Verkholyak 2021, figure 5.1."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
from sklearn.model_selection import GroupKFold

from harness import BenchError, Context, Examples, Inputs, Model, Target

from .frame_stage import FrameStage
from .levels import central_ratings, likeliest_temperature, log_probabilities
from .params import RATING, DialogueParams, OwnDialogueParams, SourceParams
from .scale import Scale
from .turn_stage import TurnStage, with_states


class StagedModel(Model[SourceParams | OwnDialogueParams]):
    """With a source, the stages regress a rating, which `scale` cuts into the task's classes.

    Without one, both learn the task's own target.
    """

    scale: Scale | None = None
    turns: TurnStage | None = None

    def fit(self, train: Examples, validation: Examples) -> None:
        self.trained = 0
        if isinstance(self.params, SourceParams):
            self._fit_with_source(self.params, train, validation)
        else:
            self._fit_on_own_labels(self.params, train, validation)

    def predict(self, inputs: Inputs) -> np.ndarray:
        outputs = self._outputs(inputs)
        if self.scale is None:
            return outputs
        return np.exp(log_probabilities(outputs, self.scale, self.temperature))

    def _outputs(self, inputs: Inputs) -> np.ndarray:
        states = self.frames.predict(inputs)
        return self.turns.predict(with_states(inputs, states)) if self.turns else states

    def _fit_with_source(self, params: SourceParams, train: Examples, validation: Examples) -> None:
        self.scale = scale = params.scale(self.context.target)
        self.trainings = 1 + isinstance(params, DialogueParams)
        with self._stage_context() as context:
            self.frames = FrameStage(params.frames, context)
            self.frames.fit_on_source(params, scale.dimension, train.inputs)
        if isinstance(params, DialogueParams):
            rated = _with_ratings(train, scale), _with_ratings(validation, scale)
            self._fit_turns(params, self.frames.predict(train), *rated)
        outputs = self._outputs(validation)
        self.temperature = likeliest_temperature(outputs, validation.targets, scale)

    def _fit_on_own_labels(
        self, params: OwnDialogueParams, train: Examples, validation: Examples
    ) -> None:
        """The second stage trains on out-of-fold predictions of the first.

        On its own training turns the first is nearly always right, so the second would copy it.
        """
        folds = _inner_folds(train, params.inner_folds)
        self.trainings = len(folds) + 2
        states = np.empty((len(train), self.context.target.width))
        for fit_rows, held_out in folds:
            stage = self._own_frames(train.take(fit_rows), validation)
            states[held_out] = stage.predict(train.take(held_out)).reshape(len(held_out), -1)
        self.frames = self._own_frames(train, validation)
        self._fit_turns(params, states, train, validation)

    def _own_frames(self, train: Examples, validation: Examples) -> FrameStage:
        with self._stage_context() as context:
            stage = FrameStage(self.params.frames, context)
            stage.fit(train, validation)
        return stage

    def _fit_turns(
        self, params: DialogueParams, states: np.ndarray, train: Examples, validation: Examples
    ) -> None:
        validation = with_states(validation, self.frames.predict(validation))
        with self._stage_context() as context:
            self.turns = TurnStage(params.turns, context)
            self.turns.fit(with_states(train, states), validation)

    @contextmanager
    def _stage_context(self) -> Iterator[Context]:
        """The next training's context. Progress assumes that all trainings are equally long."""
        parent, number = self.context, self.trained
        context = replace(
            parent,
            target=Target(name=RATING) if self.scale else parent.target,
            progress=lambda done, most: parent.progress(
                number * most + done, self.trainings * most
            ),
            curve=[],
            device_used=parent.device,
        )
        yield context
        parent.curve += [{"member": number, **epoch} for epoch in context.curve]
        self.trained += 1


def _with_ratings(examples: Examples, scale: Scale) -> Examples:
    """The mean ratings as targets; where there is none, the centre of the sample's class."""
    centres = central_ratings(examples.targets, scale)
    ratings = examples.auxiliary.get(RATING, centres)
    return replace(examples, targets=np.where(np.isnan(ratings), centres, ratings))


def _inner_folds(train: Examples, count: int) -> list[tuple[np.ndarray, np.ndarray]]:
    """Folds by group, as test speakers are unseen too; by dialogue if there is one group."""
    for names in (train.groups, train.dialogue):
        if (distinct := len(set(names))) > 1:
            return list(GroupKFold(min(count, distinct)).split(train.ids, groups=names))
    raise BenchError("The training part is a single dialogue. This model needs two or more.")
