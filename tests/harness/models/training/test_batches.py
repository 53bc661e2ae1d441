from unittest.mock import Mock

import numpy as np
import pytest
import torch
from torch import nn

from harness import Context, Examples, NetworkModel, Padded, Params, Recipe, Target, cached_features
from harness.cache import features as cache
from harness.models.training import batches
from harness.models.training.batches import batches_of_like_length, collate, held_in_memory
from harness.models.training.forward import evaluate
from harness.models.training.recipe import precision_of


class Measuring(nn.Module):
    def __init__(self, norm=nn.Identity):
        super().__init__()
        self.layers = nn.Sequential(norm(1), nn.Linear(1, 2))
        self.masks = {True: [], False: []}

    def forward(self, x, x_mask):
        self.masks[self.training].append(x_mask)
        length = x_mask.sum(dim=1, keepdim=True).float()
        logits = self.layers(length)
        self.computed_in = logits.dtype
        return {"main": logits, "length": length}

    def real_share(self, training):
        return torch.cat([mask.flatten() for mask in self.masks[training]]).float().mean()


def ragged(count):
    return [np.ones(length) for length in np.random.default_rng(0).integers(1, 100, count)]


def repeated(number):
    return np.full(1000, number, dtype="f4")


def fit(count, norm=nn.Identity, **recipe):
    class Lengths(NetworkModel):
        def encode(self, inputs):
            return {"x": Padded(inputs["x"])}

        def build(self, columns):
            return Measuring(norm)

    ids = np.arange(count)
    examples = Examples(ids, {"x": ragged(count)}, ids % 2, {}, ids)
    model = Lengths(Recipe(epochs=1, **recipe), Context(Target(name="t", classes=("a", "b"))))
    model.fit(examples, examples.take(range(8)))
    return model.network


def test_only_a_large_corpus_without_batch_norm_is_grouped_by_length():
    assert fit(1000).real_share(training=True) > 0.95
    assert fit(999).real_share(training=True) < 0.65
    assert fit(1000, nn.BatchNorm1d).real_share(training=True) < 0.65


@pytest.mark.parametrize("count", [1, 9, 400, 401, 1003])
def test_grouping_uses_each_sample_once_in_as_many_batches(count):
    epoch = batches_of_like_length(Padded(ragged(count)).lengths, 8, np.random.default_rng(0))

    assert sorted(np.concatenate(epoch)) == list(range(count))
    assert sorted(map(len, epoch)) == sorted(map(len, batches.in_batches(np.arange(count), 8)))


def test_grouped_batches_change_their_members_and_come_in_no_order():
    lengths, generator = Padded(ragged(2000)).lengths, np.random.default_rng(0)
    first, second = (batches_of_like_length(lengths, 8, generator) for _ in range(2))

    assert not {frozenset(rows) for rows in first} & {frozenset(rows) for rows in second}
    assert 0.4 < np.mean(np.diff([lengths[rows].mean() for rows in first]) > 0) < 0.6


def test_evaluation_pads_little_and_answers_in_the_samples_order():
    network, column = Measuring(), Padded(ragged(200))
    outputs = evaluate(network, {"x": column}, 200, Recipe(), "cpu")

    assert outputs["length"][:, 0].tolist() == [len(row) for row in column.rows]
    assert network.real_share(training=False) > 0.9


@pytest.mark.parametrize("wrap", [lambda rows: rows, Padded])
@pytest.mark.parametrize(("budget", "reads"), [(20_000, 0), (10_000, 2)])
def test_cached_features_within_the_budget_are_not_read_again(monkeypatch, wrap, budget, reads):
    monkeypatch.setattr(batches, "HELD_BYTES", budget)
    columns = held_in_memory({"x": wrap(cached_features(repeated, range(3)))})
    monkeypatch.setattr(cache, "read_array", read := Mock(wraps=cache.read_array))

    assert collate(columns, np.array([2, 0]), "cpu")["x"].tolist() == [[2] * 1000, [0] * 1000]
    assert read.call_count == reads


def test_half_precision_is_used_only_when_asked_for_and_never_for_weights():
    assert fit(16).computed_in == torch.float32
    half = fit(16, precision="bfloat16")
    assert half.computed_in == torch.bfloat16
    assert {weight.dtype for weight in half.parameters()} == {torch.float32}


def test_an_ensemble_has_the_lowest_precision_of_its_members():
    class Ensemble(Params):
        first: Recipe = Recipe()
        second: Recipe = Recipe()

    assert precision_of(Ensemble()) == precision_of(Params()) == "float32"
    assert precision_of(Ensemble(second={"precision": "bfloat16"})) == "bfloat16"
