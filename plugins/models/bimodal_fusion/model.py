"""Verkholyak 2021, section 7.2.3: three members, fused at the level of their decisions."""

import json
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from harness import BenchError, EstimatorModel, Examples, Inputs, Model, Target

from ..acoustic_emotion.functionals import ReducedFunctionals
from ..features.lexicon import words_of
from ..text_vectors.merit import selection_score
from ..text_vectors.words import MeanVectorClassifier
from . import FusionParams
from .weighting import candidate_weights, sentiment_of, weighted_mean


class Member:
    """A model that reads one input, for the samples that have it.

    `labels` maps each of the task's classes to the model's class.
    """

    def __init__(self, model: EstimatorModel[Any], reads: str, labels: list[int]) -> None:
        self.model, self.reads, self.labels = model, reads, labels

    def can_learn(self, examples: Examples) -> bool:
        return len(np.unique(self._usable(examples).targets)) > 1

    def fit(self, examples: Examples) -> None:
        self.model.fit(self._usable(examples), examples.take([]))

    def predictions(self, inputs: Inputs) -> np.ndarray:
        """(samples, the task's outputs), with NaN for a sample that lacks this input."""
        predictions = np.full((len(inputs), len(self.labels) or 1), np.nan)
        if rows := self._rows(inputs):
            predicted = self.model.predict(inputs.take(rows))
            if self.labels:  # each class takes its label's probability, or 0 if that was never seen
                predicted = predicted @ np.equal.outer(self.model.estimator.classes_, self.labels)
            predictions[rows] = predicted.reshape(len(rows), -1)
        return predictions

    def _usable(self, examples: Examples) -> Examples:
        usable = examples.take(self._rows(examples))
        return (
            replace(usable, targets=np.take(self.labels, usable.targets)) if self.labels else usable
        )

    def _rows(self, inputs: Inputs) -> list[int]:
        """The samples that have this input. A transcript without words counts as missing."""
        values = inputs.columns.get(self.reads, ())
        return [row for row, value in enumerate(values) if self.reads != "text" or words_of(value)]


class BimodalFusion(Model[FusionParams]):
    @cached_property
    def sentiments(self) -> list[str]:
        return sentiment_of(self.context.target.classes, self.params.sentiments)

    def fit(self, train: Examples, validation: Examples) -> None:
        self.members = {name: m for name, m in self._make_members().items() if m.can_learn(train)}
        if not self.members:
            raise BenchError("The training samples have no audio, and too few have any words.")
        self._fit_members(train)
        self.weights = self._best_weights(validation)
        self._fit_members(train + validation)
        self.context.artifacts["fusion.json"] = self._report()

    def predict(self, inputs: Inputs) -> np.ndarray:
        return self._fused(self._member_predictions(inputs), self.weights)

    def _make_members(self) -> dict[str, Member]:
        params, context = self.params, self.context
        classes = list(range(len(context.target.classes)))
        members = {
            "acoustic": Member(ReducedFunctionals(params.acoustic, context), "audio", classes),
            "text": Member(MeanVectorClassifier(params.text, context), "text", classes),
        }
        if self.sentiments:
            names, labels = np.unique(self.sentiments, return_inverse=True)
            target = Target(name="sentiment", classes=tuple(names.tolist()))
            model = MeanVectorClassifier(params.text, replace(context, target=target))
            members["sentiment"] = Member(model, "text", labels.tolist())
        return members

    def _fit_members(self, examples: Examples) -> None:
        for member in self.members.values():
            member.fit(examples)
        targets, classes = examples.targets, len(self.context.target.classes)
        self.prior = (np.eye(classes)[targets] if classes else targets[:, None]).mean(axis=0)

    def _best_weights(self, validation: Examples) -> np.ndarray:
        predictions, target = self._member_predictions(validation.inputs), self.context.target

        def score_of(weights: np.ndarray) -> float:
            fused = self._fused(predictions, weights)
            predicted = fused.argmax(axis=1) if target.classes else fused
            return selection_score(validation.targets, predicted, target)

        return max(candidate_weights(list(self.members)), key=score_of)

    def _member_predictions(self, inputs: Inputs) -> np.ndarray:
        return np.stack([member.predictions(inputs) for member in self.members.values()])

    def _fused(self, predictions: np.ndarray, weights: np.ndarray) -> np.ndarray:
        fused = weighted_mean(predictions, weights, self.prior)
        if self.context.target.classes:
            return fused / fused.sum(axis=1, keepdims=True)  # a sentiment counts for each emotion
        return fused[:, 0]

    def _report(self) -> str:
        weights = dict(zip(self.members, self.weights.tolist(), strict=True))
        sentiments = dict(zip(self.context.target.classes, self.sentiments, strict=False))
        return json.dumps({"weights": weights, "sentiments": sentiments}, indent=2)
