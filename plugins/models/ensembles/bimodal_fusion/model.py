"""Verkholyak 2021, section 7.2.3: three members, fused at the level of their decisions."""

import json
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from harness import BenchError, EnsembleModel, EstimatorModel, Examples, Inputs, Model, Target

from ...features.lexicon import words_of
from ...text.text_vectors.merit import selection_score
from . import FusionParams
from .weighting import candidate_weights, sentiment_of, weighted_mean

# The member of the parameters that each term of the sum is an instance of.
ROLES = {"acoustic": "acoustic", "text": "text", "sentiment": "text"}


class Member:
    """One term of the sum: a model, for the samples that have the input that it `reads`.

    `labels` maps each of the task's classes to the model's class.
    """

    model: Model[Any]

    def __init__(self, reads: str | None, labels: list[int]) -> None:
        self.reads, self.labels = reads, labels

    def can_learn(self, examples: Examples) -> bool:
        return len(np.unique(self.usable(examples).targets)) > 1

    def usable(self, examples: Examples) -> Examples:
        """The samples that it can learn from, with its own classes as targets."""
        usable = examples.take(self._rows(examples))
        return (
            replace(usable, targets=np.take(self.labels, usable.targets)) if self.labels else usable
        )

    def predictions(self, inputs: Inputs) -> np.ndarray:
        """(samples, the task's outputs), with NaN for a sample that lacks this input."""
        predictions = np.full((len(inputs), len(self.labels) or 1), np.nan)
        if rows := self._rows(inputs):
            predicted = self.model.predict(inputs.take(rows))
            if not np.isfinite(predicted).all():  # NaN would pass for a missing input
                raise ValueError(f"{type(self.model).__name__} predicted non-finite values.")
            if self.labels:  # each class takes its label's probability, or 0 if that was never seen
                predicted = predicted @ np.equal.outer(self._predicted_classes(), self.labels)
            predictions[rows] = predicted.reshape(len(rows), -1)
        return predictions

    def _predicted_classes(self) -> np.ndarray:
        if isinstance(self.model, EstimatorModel):  # it has a column only for the classes it saw
            return self.model.estimator.classes_
        return np.arange(self.model.context.target.width)

    def _rows(self, inputs: Inputs) -> list[int]:
        """The samples that have this input. A transcript without words counts as missing."""
        values = inputs.columns.get(self.reads, ()) if self.reads else inputs.ids
        return [row for row, value in enumerate(values) if self.reads != "text" or words_of(value)]


class BimodalFusion(EnsembleModel[FusionParams]):
    @cached_property
    def sentiments(self) -> list[str]:
        return sentiment_of(self.context.target.classes, self.params.sentiments)

    def fit(self, train: Examples, validation: Examples) -> None:
        self.members = {name: m for name, m in self._make_members().items() if m.can_learn(train)}
        if not self.members:
            raise BenchError("The training samples have no audio, and too few have any words.")
        self._fit_members(train, train.take([]), done=0)
        self.weights = self._best_weights(validation)
        self._fit_members(train, validation, done=len(self.members))
        self.context.artifacts["fusion.json"] = self._report()

    def predict(self, inputs: Inputs) -> np.ndarray:
        return self._fused(self._member_predictions(inputs), self.weights)

    def _make_members(self) -> dict[str, Member]:
        classes = list(range(len(self.context.target.classes)))
        members = {
            # A model of speech and text can do without words, but not without its recording.
            role: Member(min(spec.inputs, key=lambda name: name == "text", default=None), classes)
            for role, (spec, _) in self.params.active.items()
        }
        if self.sentiments and "text" in members:
            labels = np.unique(self.sentiments, return_inverse=True)[1]
            members["sentiment"] = Member(members["text"].reads, labels.tolist())
        return members

    def _fit_members(self, train: Examples, validation: Examples, done: int) -> None:
        for number, (name, member) in enumerate(self.members.items()):
            member.model = self.fit_member(
                ROLES[name],
                member.usable(train),
                member.usable(validation),
                target=self._sentiment_target() if name == "sentiment" else None,
                step=(done + number, 2 * len(self.members)),
            )
        targets, classes = (train + validation).targets, len(self.context.target.classes)
        self.prior = (np.eye(classes)[targets] if classes else targets[:, None]).mean(axis=0)

    def _sentiment_target(self) -> Target:
        return Target(name="sentiment", classes=tuple(sorted(set(self.sentiments))))

    def _best_weights(self, validation: Examples) -> np.ndarray:
        predictions, target = self._member_predictions(validation.inputs), self.context.target

        def score_of(weights: np.ndarray) -> float:
            fused = self._fused(predictions, weights)
            predicted = fused.argmax(axis=1) if target.classes else fused
            return selection_score(validation.targets, predicted, target)

        return max(candidate_weights(list(self.members)), key=score_of)

    def _member_predictions(self, inputs: Inputs) -> np.ndarray:
        return np.stack(
            [
                member.predictions(self.member_inputs(ROLES[name], inputs))
                for name, member in self.members.items()
            ]
        )

    def _fused(self, predictions: np.ndarray, weights: np.ndarray) -> np.ndarray:
        fused = weighted_mean(predictions, weights, self.prior)
        if self.context.target.classes:
            return fused / fused.sum(axis=1, keepdims=True)  # a sentiment counts for each emotion
        return fused[:, 0]

    def _report(self) -> str:
        weights = dict(zip(self.members, self.weights.tolist(), strict=True))
        sentiments = dict(zip(self.context.target.classes, self.sentiments, strict=False))
        return json.dumps({"weights": weights, "sentiments": sentiments}, indent=2)
