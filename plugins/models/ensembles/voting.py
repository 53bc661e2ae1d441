"""Majority votes, of a sample's segments or of an ensemble's members."""

from abc import abstractmethod
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from harness import Context, Examples, Inputs, Model, Params

P = TypeVar("P", bound=Params)


def majority_vote(predictions: np.ndarray) -> np.ndarray:
    """Probabilities (voters, classes) to each class's share of the votes; numbers to their mean.

    The voters' mean probabilities count as one more vote, split among the classes. It settles a
    tie, cannot overturn a lead, and leaves no class at exactly 0.
    """
    if predictions.ndim == 1:
        return predictions.mean()
    votes = np.bincount(predictions.argmax(axis=1), minlength=predictions.shape[1])
    return (votes + predictions.mean(axis=0)) / (len(predictions) + 1)


class BaggingModel(Model[P]):
    """A majority vote of identical models, each trained on its own bootstrap sample."""

    @property
    @abstractmethod
    def size(self) -> int:
        """How many members there are. A single member trains on all the samples."""

    @abstractmethod
    def make_member(self, context: Context) -> Model[Any]: ...

    def make_members(self) -> list[Model[Any]]:
        # Drawn, as consecutive seeds would make two runs share most of their members.
        seeds = np.random.SeedSequence(self.context.seed).generate_state(self.size)
        return [
            self.make_member(replace(self.context, seed=int(seed), curve=[], artifacts={}))
            for seed in seeds
        ]

    def fit(self, train: Examples, validation: Examples) -> None:
        self.members = self.make_members()
        for number, member in enumerate(self.members):
            self._report_progress(member.context, number)
            member.fit(self.member_examples(train, member), validation)
            self.context.curve += [{"member": number, **epoch} for epoch in member.context.curve]
            self.context.device_used = member.context.device_used or self.context.device_used

    def member_examples(self, train: Examples, member: Model[Any]) -> Examples:
        if self.size == 1:
            return train
        random = np.random.default_rng(member.context.seed)
        return train.take(random.integers(len(train), size=len(train)))

    def _report_progress(self, context: Context, number: int) -> None:
        """Report progress as if every member took as many steps as this one."""
        context.progress = lambda done, at_most: self.context.progress(
            number * at_most + done, len(self.members) * at_most
        )

    def predict(self, inputs: Inputs) -> np.ndarray:
        predictions = np.stack([member.predict(inputs) for member in self.members], axis=1)
        return np.array([majority_vote(of_sample) for of_sample in predictions])
