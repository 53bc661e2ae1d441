"""The conformance suite catches each fault that it is there for."""

from itertools import pairwise

import numpy as np
import pytest
import torch
from torch import nn

import toys
from harness import Model, NetworkModel, Padded, Recipe
from harness.testing import MODEL_CHECKS, ConformanceError, Trial, can_overfit
from harness.testing.checks import fits_and_predicts, repeats_itself


class Sound(Model):
    def fit(self, train, validation):
        self.centre = train.features.mean()

    def score(self, inputs):
        return inputs.features.mean(axis=1) - self.centre

    def predict(self, inputs):
        positive = 1 / (1 + np.exp(-self.score(inputs)))
        others = self.context.target.width - 1
        return np.column_stack([*[(1 - positive) / others] * others, positive])


class Unseeded(Sound):
    def fit(self, train, validation):
        self.centre = np.random.default_rng().normal()


class Seeded(Sound):
    def fit(self, train, validation):
        self.centre = np.random.default_rng(self.context.seed).normal()


class KeepsState(Sound):
    seen = frozenset()

    def fit(self, train, validation):
        KeepsState.seen |= set(train.features[:, 0])
        self.centre = np.mean(sorted(self.seen))


class ScalesByTheBatch(Sound):
    def score(self, inputs):
        return inputs.features.mean(axis=1) - inputs.features.mean()


class Blind(Sound):
    def score(self, inputs):
        return np.zeros(len(inputs))


class Logits(Sound):
    def predict(self, inputs):
        return np.log(super().predict(inputs))


class OnlyBinary(Sound):
    def predict(self, inputs):
        return np.full((len(inputs), 2), 0.5)


class HearsTheLastTurn(Sound):
    def score(self, inputs):
        turns = list(zip(inputs.dialogue, inputs.turn_order, strict=True))
        own = dict(zip(turns, super().score(inputs), strict=True))
        return np.array([own[d, n] + own.get((d, n - 1), 0) for d, n in turns])


class HearsOtherDialogues(HearsTheLastTurn):
    def score(self, inputs):
        return super().score(inputs) + inputs.features.mean()


class TrustsTheRows(HearsTheLastTurn):
    def score(self, inputs):
        return super().score(inputs) + np.array(
            [0, *(a == b for a, b in pairwise(inputs.dialogue))]
        )


class ReadsTheNames(HearsTheLastTurn):
    def score(self, inputs):
        return super().score(inputs) + np.array([int(name[0], 16) / 16 for name in inputs.dialogue])


class Letters(nn.Module):
    def __init__(self, outputs):
        super().__init__()
        self.embed, self.output = nn.Embedding(256, 256), nn.Linear(256, outputs)

    def forward(self, letters, letters_mask):
        vectors = self.embed(letters) * letters_mask[..., None]
        return self.output(vectors.sum(dim=1) / letters_mask.sum(dim=1, keepdim=True))


class PoolsOverPadding(Letters):
    def forward(self, letters, letters_mask):
        return self.output(self.embed(letters).mean(dim=1))


class Detached(Letters):
    def forward(self, letters, letters_mask):
        return self.output(self.embed(letters[:, 0]).detach())


class Squashed(Letters):
    def forward(self, letters, letters_mask):
        return 0.01 * torch.tanh(super().forward(letters, letters_mask))


def classical(implementation):
    return Trial(toys.model(implementation, targets=("classification",), deterministic=True))


def in_dialogue(implementation):
    spec = classical(implementation).spec
    return Trial(spec.replace(inputs=("features", "dialogue", "turn_order")))


def neural(network):
    class Adapter(NetworkModel):
        def encode(self, inputs):
            return {"letters": Padded([np.array(list(text.encode())) for text in inputs.text])}

        def build(self, columns):
            return network(self.context.target.width)

    return Trial(toys.model(Adapter, inputs=("text",), params=Recipe))


def check_all(trial):
    for check in (*MODEL_CHECKS, can_overfit):
        check(trial)


@pytest.mark.parametrize(
    "trial", [classical(Sound), in_dialogue(HearsTheLastTurn), neural(Letters)]
)
def test_a_sound_model_passes(trial):
    check_all(trial)
    assert trial.predict().shape == (6, 2)


@pytest.mark.parametrize(
    ("make", "fault", "message"),
    [
        (classical, Unseeded, "Two fits with one seed differ"),
        (classical, Seeded, "Drop `deterministic=True`"),
        (classical, ScalesByTheBatch, "with the other samples"),
        (classical, Blind, "Changing features changes no prediction"),
        (classical, Logits, "must return probabilities"),
        (classical, OnlyBinary, r"not \(6, 3\)"),
        (in_dialogue, HearsOtherDialogues, "with the other dialogues"),
        (in_dialogue, TrustsTheRows, "with the order of the rows"),
        (in_dialogue, ReadsTheNames, "with the names in dialogue"),
        (neural, PoolsOverPadding, "Mask the padding"),
        (neural, Detached, "No gradient reaches embed.weight"),
        (neural, Squashed, "did not learn"),
    ],
)
def test_a_fault_is_caught_and_explained(make, fault, message):
    with pytest.raises((ConformanceError, ValueError), match=message):
        check_all(make(fault))


def test_state_carried_from_fold_to_fold_is_caught():
    with pytest.raises(ConformanceError, match="one fold would leak"):
        repeats_itself(classical(KeepsState))


def test_an_optional_input_that_the_model_cannot_do_without_is_caught():
    spec = classical(HearsTheLastTurn).spec.replace(optional_inputs=("dialogue", "turn_order"))
    with pytest.raises(LookupError, match="The model reads dialogue"):
        fits_and_predicts(Trial(spec))
