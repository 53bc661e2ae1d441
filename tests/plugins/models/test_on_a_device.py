"""Every network and frozen encoder keeps its tensors on the device that it is given."""

import numpy as np
import pytest
import torch
from simulated_device import DeviceError, SimulatedDevice
from torch import nn

from harness import Checkpoint, EnsembleSpec, ModelSpec, NetworkModel, Padded, Recipe
from harness.cli.model_search import Preset
from harness.models import interface
from harness.models.training.forward import forward
from harness.registry import built_in
from harness.specs.base import reference
from harness.testing import Trial


def distinct_networks():
    """The first preset with each choice of blocks, and the first of each class with it frozen."""
    cases = {}
    for spec in built_in().models.specs.values():
        if isinstance(spec, EnsembleSpec) or Preset(spec).cost == "classical":
            continue
        model, params = reference(spec.implementation), spec.resolve(profile="smoke")
        own = (value for name, value in params if name not in Recipe.model_fields)
        choices = [value for value in own if isinstance(value, str | bool | Checkpoint)]
        cases.setdefault((model, *choices), (spec.name, spec, {}))
        if frozen := {name: True for name, _ in params if name.startswith("freeze_")}:
            cases.setdefault((model, "frozen"), (f"{spec.name}-frozen", spec, frozen))
    return [pytest.param(spec, values, id=name) for name, spec, values in cases.values()]


@pytest.fixture(scope="module", autouse=True)
def _device_chosen(tmp_path_factory):
    """With an empty cache, so that the frozen encoders do run."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BENCH_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        patch.setattr(interface, "choose_device", lambda requested: "mps")
        yield


def fit_and_predict(spec, **values):
    trial = Trial(spec, **values)
    with SimulatedDevice() as device:
        model = trial.new_model()
        if isinstance(model, NetworkModel):  # it is built on the CPU, and may measure its layers
            model.build = device.cpu_layers_allowed()(model.build)
        trial.predict(model=trial.fit(model))


@pytest.mark.parametrize(("spec", "values"), distinct_networks())
def test_it_fits_and_predicts_on_the_device(spec, values):
    fit_and_predict(spec, **values)


class Faulty(nn.Linear):
    def __init__(self, fault, *sizes):
        super().__init__(*sizes)
        self.fault, self.not_a_buffer = fault, torch.ones(self.in_features)

    def forward(self, x):
        return super().forward(self.fault(self, x))


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (lambda self, x: x + torch.arange(x.shape[1]), "add mixes"),
        (lambda self, x: x * self.not_a_buffer, "mul mixes"),
        (lambda self, x: torch.eye(len(x))[x[:, 0].argsort()] @ x, "__getitem__ mixes"),
        (lambda self, x: x.cpu(), "linear mixes"),
        (lambda self, x: nn.Linear(x.shape[1], 1)(x.cpu()), "linear ran on the CPU"),
        (lambda self, x: x / np.abs(x.numpy()).max(), "NumPy cannot read"),
        (lambda self, x: x.double().float(), "no float64"),
    ],
)
def test_a_planted_fault_is_found(fault, message):
    class Model(NetworkModel):
        def encode(self, inputs):
            return {"x": inputs.features}

        def build(self, columns):
            return Faulty(fault, len(columns["x"][0]), self.context.target.width)

    fields = {"implementation": Model, "inputs": ("features",), "params": Recipe}
    with pytest.raises(DeviceError, match=message):
        fit_and_predict(ModelSpec(name="faulty", summary="", **fields))


class Echo(nn.Module):
    def forward(self, x, x_mask):
        return {"x": x, "mask": x_mask}


@pytest.mark.parametrize(
    ("device", "norm", "training", "lengths"),
    [
        ("mps", False, True, [32, 32, 64, 70]),  # never beyond the column's longest row
        ("mps", True, False, [32, 32, 64, 70]),
        ("mps", True, True, [3, 32, 33, 70]),
        ("cpu", False, True, [3, 32, 33, 70]),
    ],
)
def test_mps_gets_few_lengths_where_padding_is_harmless(device, norm, training, lengths):
    columns = {"x": Padded([np.ones(length) for length in (3, 32, 33, 70)], value=-1)}
    network = Echo()
    network.norm = nn.BatchNorm1d(1) if norm else None
    with SimulatedDevice():
        for row, length in enumerate(lengths):
            batch = forward(network.train(training), columns, np.array([0, row]), "float32", device)
            assert batch["x"].shape == (2, length)
            assert batch["mask"].sum(dim=1).tolist() == [3, columns["x"].lengths[row]]
            assert batch["x"].equal(torch.where(batch["mask"], 1.0, -1.0))
