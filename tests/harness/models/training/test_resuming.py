import os
import random
import struct
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
from torch import nn

from harness import Context, Examples, Model, NetworkModel, Recipe, Target
from harness.models.training import resuming
from harness_plugins.models.blocks.darts_operations import Norm

TARGET = Target(name="state", classes=("a", "b"))
STEPS = 3  # an epoch
SHIFTS = {"time_shift": 0.5, "frequency_mask": 0.5}
RECIPE = Recipe(
    lr=0.05,
    epochs=8,
    patience=3,
    schedule="plateau",
    schedule_epochs=1,
    stages=[{"frozen": ["pretrained"], "epochs": 2}, {}],
)


class Restless(nn.Module):
    """Has every kind of state, and draws from every kind of generator."""

    def __init__(self):
        super().__init__()
        self.convolution = nn.Conv2d(2, 4, 2).to(memory_format=torch.channels_last)
        self.convolution.parameter_group = "pretrained"
        self.norm, self.dropout, self.head = Norm(4), nn.Dropout(0.3), nn.Linear(4, 2)
        self.tied = self.head
        self.shift = nn.Parameter(torch.zeros(2))
        self.register_buffer("drift", torch.zeros(()), persistent=False)
        self.last, self.scale = None, np.float64(0.1)
        self.own_torch, self.own_numpy = torch.Generator(), np.random.default_rng(0)

    def forward(self, x):
        if self.training:
            noise = random.random() + np.random.rand() + self.own_numpy.random()  # noqa: NPY002
            self.drift += 0.01 * torch.rand((), generator=self.own_torch)
            x = x + self.scale * (noise + self.drift + (0 if self.last is None else self.last))
            self.last = x.mean()
        return self.tied(self.dropout(self.norm(self.convolution(x)).flatten(1))) + self.shift


class Searching(NetworkModel):
    def encode(self, inputs):
        return {"x": inputs.features.reshape(-1, 2, 2, 2)}

    def build(self, columns):
        return Restless()

    def validation_optimizer(self):
        return torch.optim.Adam([self.network.shift], lr=0.05)


class Augmented(Searching):
    """With both parts, an epoch has more batches than `STEPS`, so it is cut to as many."""

    spectrogram_column = "x"

    def __init__(self, params, context):
        super().__init__(params.model_copy(update={"steps_per_epoch": STEPS}), context)

    def validation_optimizer(self):
        return None


class Twins(Model):
    """Two trainings that differ in nothing but their inputs."""

    def fit(self, train, validation):
        negated = replace(train, columns={"features": list(-train.features)})
        self.members = [Searching(self.params, replace(self.context)) for _ in range(2)]
        for member, examples in zip(self.members, (train, negated), strict=True):
            member.fit(examples, validation)

    def predict(self, inputs):
        return np.hstack([member.predict(inputs) for member in self.members])


def examples(seed, count, sign):
    generator = np.random.default_rng(seed)
    x, ids = generator.normal(size=(count, 8)), [str(row) for row in range(count)]
    targets = (sign * x.sum(axis=1) > 0).astype(int)
    return Examples(ids, {"features": list(x)}, targets, {}, np.array(ids))


TRAIN, VALIDATION = examples(0, 8 * STEPS, 1), examples(1, 14, -1)  # at odds, so it stops early


def train(scratch, stop_at=None, model=Searching, recipe=RECIPE, seed=0):
    """The predictions and the curve, and how many steps they took."""
    steps = []

    def progress(done, at_most):
        steps.append(done)
        if len(steps) == stop_at:
            raise KeyboardInterrupt

    random.seed(seed)
    np.random.seed(seed)  # noqa: NPY002
    fitted = model(recipe, Context(TARGET, seed=seed, progress=progress, scratch=scratch))
    fitted.fit(TRAIN, VALIDATION)
    return (fitted.predict(VALIDATION).tolist(), fitted.context.curve), len(steps)


def interrupt(scratch, stop_at, **options):
    with pytest.raises(KeyboardInterrupt):
        train(scratch, stop_at, **options)


@pytest.fixture
def every_epoch(monkeypatch):
    monkeypatch.setattr(resuming.EpochFile, "is_due", lambda self: True)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"model": Twins, "recipe": Recipe(epochs=2)},
        {"recipe": Recipe(optimizer="sgd", momentum=0.9, epochs=5, schedule="step")},
        {"recipe": Recipe(optimizer="rmsprop", epochs=3, precision="bfloat16")},
        {
            "model": Augmented,
            "recipe": Recipe(epochs=3, train_on="both", schedule="cosine", spec_augment=SHIFTS),
        },
        {"model": Augmented, "recipe": RECIPE.model_copy(update={"train_on": "train_then_both"})},
    ],
)
def test_interrupted_in_any_epoch_it_ends_as_if_undisturbed(tmp_path, every_epoch, options):
    clean, steps = train(None, **options)
    for epochs_done in range(steps // STEPS):
        scratch = tmp_path / str(epochs_done)
        interrupt(scratch, epochs_done * STEPS + 2, **options)
        assert train(scratch, **options) == (clean, steps - epochs_done * STEPS)
    assert train(scratch, **options) == (clean, 0)


def test_those_trainings_change_stage_lower_their_rate_and_stop_early():
    (_, curve), _ = train(None)
    assert {epoch["stage"] for epoch in curve} == {0, 1}
    assert curve[-1]["lr"] < RECIPE.lr
    assert len(curve) < 2 + RECIPE.epochs


def test_it_may_be_interrupted_again_and_again(tmp_path, every_epoch):
    clean, steps = train(None)
    for _ in range(4):
        interrupt(tmp_path, STEPS + 1)
    assert train(tmp_path) == (clean, steps - 4 * STEPS)


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: b"",
        lambda content: content[: len(content) // 2],
        lambda content: content[:-1] + bytes([content[-1] ^ 1]),
        lambda content: content.replace(struct.pack(">d", 0.05), struct.pack(">d", 0.06)),
        lambda content: content.replace(b"FloatStorage", b"Int32Storage", 1),
        lambda content: content.replace(b"best_weights", b"best_weighta"),
    ],
)
def test_a_damaged_file_is_ignored(tmp_path, every_epoch, damage):
    interrupt(tmp_path, 10)
    (file,) = tmp_path.iterdir()
    damaged = damage(file.read_bytes())
    assert damaged != file.read_bytes()
    file.write_bytes(damaged)
    assert train(tmp_path) == train(None)


def test_a_file_with_a_valid_checksum_runs_no_code(tmp_path):
    class Trap:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "sprung"),)

    file = resuming.EpochFile(tmp_path / "file", "")
    file.write({"curve": Trap()})

    assert file.read() is None
    assert not (tmp_path / "sprung").exists()


def test_a_file_of_other_threads_or_another_seed_is_ignored(tmp_path, every_epoch, monkeypatch):
    interrupt(tmp_path, 10, seed=1)
    assert train(tmp_path) == train(None)
    monkeypatch.setattr(torch, "get_num_threads", lambda: 99)
    assert train(tmp_path) == train(None)


def test_a_write_that_fails_keeps_the_last_file_and_the_training(
    tmp_path, every_epoch, monkeypatch
):
    def fill_the_disk(draft, path):
        raise OSError("No space left on device")

    clean, steps = train(None)
    interrupt(tmp_path, STEPS + 1)
    monkeypatch.setattr(Path, "replace", fill_the_disk)
    assert train(tmp_path) == train(tmp_path) == (clean, steps - STEPS)
    assert len(list(tmp_path.iterdir())) == 1


def test_writes_are_spaced_by_what_they_cost(tmp_path, monkeypatch):
    now = [0.0]
    monkeypatch.setattr(resuming, "monotonic", lambda: now[0])
    train(tmp_path)
    assert not list(tmp_path.iterdir())

    def is_due_at(time):
        now[0] = time
        return file.is_due()

    file = resuming.EpochFile(tmp_path / "file", "")
    assert (is_due_at(9), is_due_at(10)) == (False, True)
    monkeypatch.setattr(resuming, "write_atomically", lambda *_, **__: now.__setitem__(0, 13))
    file.write({})
    assert (is_due_at(72), is_due_at(73)) == (False, True)
