"""Fitting one case, and reducing what the model computes to a few numbers."""

import json
import random
import zlib
from collections import defaultdict
from contextlib import ExitStack, contextmanager
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np
import torch
from torch import nn

from harness import Context, EstimatorModel, NetworkModel, Padded
from harness_plugins.models.backbones import text

from . import samples
from .cases import STAND_IN
from .stand_ins import stand_in

SEED = 3


def outputs_of(model_class, params_class, case):
    """Lists of numbers, by name. Presets that share a case share its one fit."""
    return _outputs(model_class, params_class, json.dumps(case, sort_keys=True))


@cache
def _outputs(model_class, params_class, case):
    case = json.loads(case)
    folder = Path(_scratch().name)
    params = params_class(**_with_stand_ins(case["params"], folder))
    target, style = samples.TARGETS[case["target"]], case["style"]
    auxiliary = {name: samples.auxiliary_target(name) for name in params.auxiliary_targets()}
    train, validation, test = (
        samples.examples(numbers, case["inputs"], target, auxiliary, style, folder)
        for numbers in (samples.TRAIN, samples.VALIDATION, samples.TEST)
    )
    train = train.take(np.arange(case.get("train_size", len(train))) % len(train))
    context = Context(target, auxiliary, SEED, language="en" if style == "long" else style)

    random.seed(SEED)
    np.random.seed(SEED)  # noqa: NPY002
    torch.manual_seed(SEED)
    model = model_class(params, context)
    # The stand-in tokenizers know few letters, for which a real one would be refused.
    any_script = patch.object(text, "MOST_UNKNOWN", 1)
    with _features_recorded() as outputs, _portable_torch(), any_script:
        model.fit(train, validation)
        outputs["predictions"] = model.predict(test.inputs).ravel().tolist()
    for epoch in context.curve:
        outputs["losses"] += [value for name, value in epoch.items() if name.endswith("loss")]
        outputs["log learning rates"].append(np.log10(epoch["lr"]))
    return {name: [float(f"{x:.6g}") for x in values] for name, values in outputs.items()}


@cache
def _scratch():
    return TemporaryDirectory()


def _with_stand_ins(value, folder):
    if isinstance(value, dict):
        return {name: _with_stand_ins(item, folder) for name, item in value.items()}
    if isinstance(value, str) and value.startswith(STAND_IN):
        return stand_in(value.removeprefix(STAND_IN), folder)
    return value


@contextmanager
def _portable_torch():
    """Batch norm's rounding depends on the number of threads, and dropout's masks on MKL."""

    def dropout(x, p=0.5, training=True, inplace=False):
        return x * (torch.rand(x.shape) >= p) / (1 - p) if training and p else x

    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with patch.object(nn.functional, "dropout", dropout):
            yield
    finally:
        torch.set_num_threads(threads)


@contextmanager
def _features_recorded():
    """Records what each estimator and network reads, an ensemble's members included.

    A barely trained model can hide a change in its features; this cannot.
    """
    outputs = defaultdict(list)

    def recording(fit):
        def fit_and_record(model, train, validation):
            if isinstance(model, NetworkModel):
                model.build = partial(_amplified, model.build)
            fit(model, train, validation)
            if isinstance(model, NetworkModel):
                columns = model.encode(train.inputs)
            else:
                columns = {"": model.features(train.inputs)}
            outputs["features"] += sorted(map(_projection, columns.values()))

        return fit_and_record

    with ExitStack() as stack:
        for adapter in (EstimatorModel, NetworkModel):
            stack.enter_context(patch.object(adapter, "fit", recording(adapter.fit)))
        yield outputs


def _amplified(build, columns):
    """Under torch's initialisation each layer shrinks its input, hiding a change further down."""
    network = build(columns)
    for weights in network.parameters():
        if weights.ndim > 1:
            weights.data *= 2
    return network


def _projection(column):
    """One number that depends on every value and on its position, whatever the values' scale."""
    rows = column.rows if isinstance(column, Padded) else column
    rows = [json.dumps(row) if isinstance(row, dict) else row for row in rows]
    rows = [zlib.crc32(row.encode()) if isinstance(row, str) else row for row in rows]
    values = np.arcsinh(np.concatenate([np.ravel(row) for row in rows], dtype=float))
    return values @ np.random.default_rng(0).uniform(-1, 1, len(values)) / np.sqrt(len(values))


class LoopNetwork(nn.Module):
    """The smallest network with padding, dropout, two parameter groups and several outputs."""

    def __init__(self, widths):
        super().__init__()
        self.encoder = nn.Sequential(nn.Linear(2, 8), nn.Tanh(), nn.Dropout(0.1))
        self.encoder.parameter_group = "pretrained"
        self.heads = nn.ModuleDict({name: nn.Linear(8, width) for name, width in widths.items()})

    def forward(self, steps, steps_mask):
        pooled = (self.encoder(steps) * steps_mask[..., None]).sum(dim=1)
        return {name: head(pooled) for name, head in self.heads.items()}


class LoopModel(NetworkModel):
    def encode(self, inputs):
        rows = [row.reshape(3, 2)[: 1 + (row[:2] > 1).sum()] for row in inputs.features]
        return {"steps": Padded(rows)}

    def build(self, columns):
        targets = {"main": self.context.target, **self.context.auxiliary}
        return LoopNetwork({name: target.width for name, target in targets.items()})
