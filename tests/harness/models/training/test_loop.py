from unittest.mock import patch

import numpy as np
import pytest
import torch
from torch import nn
from torch.nn import functional

from harness import BenchError, Context, Examples, NetworkModel, Padded, Recipe, Target
from harness.models.training.batches import collate, in_batches
from harness.models.training.loop import Trainer
from harness.models.training.objective import Objective

CLASSES = Target(name="state", classes=("a", "b"))
NUMBER = Target(name="score")


class Encoder(nn.Sequential):
    parameter_group = "pretrained"


class Network(nn.Module):
    def __init__(self, outputs):
        super().__init__()
        self.encoder = Encoder(nn.Linear(2, 8), nn.BatchNorm1d(8), nn.Tanh())
        self.head, self.age = nn.Linear(8, outputs), nn.Linear(8, 1)
        self.shift = nn.Parameter(torch.zeros(outputs))

    def forward(self, x):
        hidden = self.encoder(x)
        return {"main": self.head(hidden) + self.shift, "age": self.age(hidden)}


class Toy(NetworkModel):
    def encode(self, inputs):
        return {"x": inputs.features}

    def build(self, columns):
        network = Network(self.context.target.width)
        self.initial = {name: value.clone() for name, value in network.state_dict().items()}
        return network

    def moved(self, name):
        return (self.network.state_dict()[name] - self.initial[name]).abs().max().item()


def examples(seed, label=lambda x: (x[:, 0] > 0).astype(int), count=32):
    x = np.random.default_rng(seed).normal(size=(count, 2))
    ids = [str(row) for row in range(count)]
    age = np.where(np.arange(count) % 4, 50 + 10 * x[:, 1], np.nan)
    return Examples(ids, {"features": list(x)}, label(x), {"age": age}, np.array(ids))


TRAIN, VALIDATION = examples(0), examples(1)
CONTRARY = examples(1, lambda x: (x[:, 0] < 0).astype(int))  # the better the fit, the worse here


def fit(
    train=TRAIN, validation=VALIDATION, target=CLASSES, model=Toy, seed=0, device="cpu", **recipe
):
    context = Context(target, {"age": NUMBER}, seed, requested_device=device)
    fitted = model(Recipe(**{"lr": 0.02, "epochs": 10} | recipe), context)
    fitted.fit(train, validation)
    return fitted


def curve(model, name):
    return [epoch[name] for epoch in model.context.curve]


def only_on(device, available):
    return pytest.param(device, marks=pytest.mark.skipif(not available, reason=f"needs {device}"))


@pytest.mark.parametrize(
    "device",
    [
        "cpu",
        only_on("cuda", torch.cuda.is_available()),
        only_on("mps", torch.backends.mps.is_available()),
    ],
)
def test_it_learns_and_repeats_itself(device):
    recipe = {"device": device, "balanced": ("main",), "auxiliary": {"age": 0.1}}
    first, again, other = (fit(seed=seed, **recipe).predict(VALIDATION) for seed in (0, 0, 1))

    assert (first.argmax(axis=1) == VALIDATION.targets).mean() > 0.9
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


@pytest.mark.parametrize("optimizer", ["adamw", "sgd", "rmsprop"])
def test_every_optimiser_lowers_the_loss(optimizer):
    losses = curve(fit(optimizer=optimizer, momentum=0.5), "train_loss")
    assert losses[-1] < losses[0]


def test_it_regresses_in_the_targets_own_unit():
    train, validation = (examples(seed, lambda x: 5000 + 300 * x[:, 0]) for seed in (0, 1))
    predicted = fit(train, validation, NUMBER, epochs=30).predict(validation)

    assert np.abs(predicted - validation.targets).mean() < 80


def test_early_stopping_waits_its_patience_and_restores_the_best_weights():
    model = fit(validation=CONTRARY, epochs=50, patience=3)
    losses = curve(model, "validation_loss")
    of_truth = model.predict(CONTRARY)[np.arange(32), CONTRARY.targets]

    assert len(losses) == np.argmin(losses) + 1 + 3
    assert -np.log(of_truth).mean() == pytest.approx(min(losses), rel=1e-5)


def test_schedules():
    stepped = fit(lr=0.1, epochs=5, schedule="step", schedule_epochs=2)
    assert curve(stepped, "lr") == pytest.approx([0.1, 0.1, 0.01, 0.01, 0.001])

    stuck = fit(validation=CONTRARY, lr=0.01, epochs=5, schedule="plateau", schedule_epochs=2)
    assert np.argmin(curve(stuck, "validation_loss")) == 0
    assert curve(stuck, "lr") == pytest.approx([0.01] * 4 + [0.001])


def test_the_cosine_schedule_falls_towards_zero():
    rates = curve(fit(lr=0.1, epochs=4, schedule="cosine"), "lr")
    assert rates == pytest.approx([0.1, 0.0854, 0.05, 0.0146], abs=1e-4)


def test_on_both_parts_every_epoch_runs_and_the_last_predicts():
    model = fit(train_on="both", epochs=4)
    # The validation loss chooses the last epoch here, as it only falls.
    joined = fit(TRAIN + VALIDATION, TRAIN + VALIDATION, epochs=4)

    assert np.argmin(curve(joined, "validation_loss")) == 3
    assert np.array_equal(model.predict(CONTRARY), joined.predict(CONTRARY))
    assert [set(epoch) for epoch in model.context.curve] == [{"stage", "lr", "train_loss"}] * 4


@pytest.mark.parametrize(
    "recipe", [{"patience": 2}, {"stages": [{"patience": 2}]}, {"schedule": "plateau"}]
)
def test_what_needs_a_validation_loss_is_refused_without_one(recipe):
    with pytest.raises(BenchError, match="needs a validation loss"):
        Recipe.checked({"train_on": "both", **recipe}, "toy")


def test_a_refit_is_a_new_network_on_both_parts_up_to_the_best_epoch():
    noisy = examples(1, lambda x: (x[:, 0] + 0.7 * x[:, 1] > 0).astype(int))
    first, refitted = (fit(validation=noisy, train_on=on) for on in ("train", "train_then_both"))
    best = int(np.argmin(curve(first, "validation_loss"))) + 1
    direct = fit(validation=noisy, train_on="both", epochs=best)

    assert 1 < best < 10
    assert refitted.context.curve == first.context.curve + direct.context.curve
    assert np.array_equal(refitted.predict(CONTRARY), direct.predict(CONTRARY))


def test_a_refit_repeats_the_stages_and_rates_that_led_to_the_best_weights():
    class Scripted(Toy):
        def fit(self, train, validation):
            with patch.object(Trainer, "_loss_on", side_effect=losses):
                super().fit(train, validation)

    losses = [5, 4, 6, 6, 6, 6, *[7] * 6, 5, 5, 5, 3, 4, 4]  # the second stage gains nothing
    recipe = {"lr": 0.1, "epochs": 6, "schedule": "plateau", "schedule_epochs": 1}
    model = fit(model=Scripted, train_on="train_then_both", stages=[{}] * 3, **recipe)

    assert curve(model, "stage")[18:] == [0, 0, 2, 2, 2, 2]
    assert curve(model, "lr")[18:] == pytest.approx([0.1] * 5 + [0.01])


def test_progress_runs_once_from_start_to_end_over_both_trainings():
    shares = []
    context = Context(CLASSES, progress=lambda done, most: shares.append(done / most))
    Toy(Recipe(epochs=3, train_on="train_then_both"), context).fit(TRAIN, VALIDATION)

    assert shares == sorted(set(shares))
    assert (shares[11], shares[-1]) == (0.5, 1)


def test_each_group_moves_at_its_own_rate():
    model = fit(lr=0.1, group_lr={"pretrained": 0.001}, epochs=1, steps_per_epoch=1)

    # Adam's first step is as long as its rate.
    assert model.moved("head.weight") == pytest.approx(0.1, rel=0.01)
    assert model.moved("encoder.0.weight") == pytest.approx(0.001, rel=0.01)


def test_a_misspelt_group_is_refused():
    with pytest.raises(BenchError, match="Did you mean pretrained"):
        fit(group_lr={"pretraind": 0.001})


def test_a_frozen_group_keeps_its_weights_and_statistics_until_a_later_stage():
    warm_up = {"frozen": ["pretrained"], "epochs": 2}
    frozen, thawed = fit(stages=[warm_up]), fit(stages=[warm_up, {"lr": 0.01}], epochs=3)

    assert frozen.moved("encoder.0.weight") == frozen.moved("encoder.1.running_mean") == 0
    assert frozen.moved("head.weight") > 0
    assert thawed.moved("encoder.0.weight") > 0
    assert curve(thawed, "lr") == [0.02, 0.02, 0.01, 0.01, 0.01]


def test_the_second_optimiser_learns_from_validation_and_the_first_from_train():
    class Searching(Toy):
        def validation_optimizer(self):
            return torch.optim.SGD([self.network.shift], lr=0.1)

    all_a, all_b = (examples(0, lambda x, c=c: np.full(len(x), c)) for c in (0, 1))
    model = fit(all_a, all_b, model=Searching, epochs=1)
    shift, bias = model.network.shift, model.network.head.bias - model.initial["head.bias"]

    assert shift[1] > 0 > shift[0]
    assert bias[0] > 0 > bias[1]
    with pytest.raises(ValueError, match="set train_on=train"):
        fit(model=Searching, train_on="both")


def test_the_loss_is_smoothed_weighted_and_joined_with_the_known_auxiliary_targets():
    train = examples(0, lambda x: (np.arange(len(x)) < 8).astype(int))
    recipe = Recipe(label_smoothing=0.1, balanced=("main",), auxiliary={"age": 0.25})
    objective = Objective(recipe, Context(CLASSES, {"age": NUMBER}), train)
    logits = torch.tensor(train.features, dtype=torch.float32)
    outputs = {"main": logits, "age": torch.zeros(32, 1)}

    weights = torch.tensor([32 / (2 * 24), 32 / (2 * 8)])
    main = functional.cross_entropy(
        logits, torch.tensor(train.targets), weights, label_smoothing=0.1
    )
    # Predicting the mean of z-scores costs their variance, 1.
    assert objective(outputs, objective.targets_of(train)).item() == pytest.approx(
        0.75 * main + 0.25
    )


def test_a_loss_that_is_not_finite_stops_the_training():
    with pytest.raises(FloatingPointError, match="loss became"):
        fit(
            examples(0, lambda x: x[:, 0]),
            examples(1, lambda x: x[:, 0]),
            NUMBER,
            optimizer="sgd",
            lr=1e20,
        )


def test_a_batch_is_padded_to_its_own_longest_row():
    rows = [np.array([1, 2]), np.array([3]), np.arange(50)]
    batch = collate({"tokens": Padded(rows, 9)}, np.array([1, 0]), "cpu")

    assert batch["tokens"].tolist() == [[3, 9], [1, 2]]
    assert batch["tokens_mask"].tolist() == [[True, False], [True, True]]


def test_no_sample_is_dropped_or_left_alone_in_a_batch():
    assert [len(batch) for batch in in_batches(np.arange(17), 8)] == [8, 9]
    assert [len(batch) for batch in in_batches(np.arange(18), 8)] == [8, 8, 2]
    assert [len(batch) for batch in in_batches(np.arange(1), 8)] == [1]
