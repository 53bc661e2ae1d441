"""A toy task and toy models, which show what the harness does and lets a model see."""

import os
import signal
from pathlib import Path

import numpy as np

from harness import Corpus, Model, ModelSpec, Params, Protocol, Sample, Target, TaskSpec
from harness.data.dataset import Dataset
from harness.runner.config import ExecutionOptions, RunConfig
from harness.runner.execute import execute
from harness.runner.plan import plan_pair

STATE = Target(name="state", classes=("well", "ill"), positive="ill")
AGE = Target(name="age")
STRICT = Protocol(name="strict", summary="", scheme="k_fold", folds=3, seeds=2)
OFFICIAL = Protocol(name="official", summary="", scheme="official_split", seeds=1)


def samples(count=36):
    """Two samples a speaker. The first feature follows the label; the last third is for test."""
    random = np.random.default_rng(0)
    return [
        Sample(
            {"features": random.normal([2 * (number // 2 % 2), 0, 0]), "text": f"post {number}"},
            STATE.classes[number // 2 % 2],
            group=f"speaker {number // 2}",
            split="test" if number >= count * 2 // 3 else "train",
            auxiliary={"age": 20 + number},
            origin=f"secret-{number}.txt",
        )
        for number in range(count)
    ]


def task(of=None, **fields):
    held = samples() if of is None else of
    return TaskSpec(
        name="toy",
        summary="",
        corpus=Corpus(name="toy", title="Toy", access="open"),
        inputs=("features", "text"),
        target=STATE,
        auxiliary=(AGE,),
        main_metric="accuracy",
        protocols=(STRICT, OFFICIAL),
        loader=lambda root: held,
    ).replace(**fields)


def dataset(of, **fields):
    return Dataset(task(**fields), of)


class NearestMeanParams(Params):
    noise: float = 0.1
    lexicon: Path | None = None


class NearestMean(Model):
    """Draws from the global generator, so its result depends on the seeding."""

    def fit(self, train, validation):
        means = [train.features[train.targets == index].mean(axis=0) for index in (0, 1)]
        self.means = np.array(means) + self.params.noise * np.random.randn(2, 3)  # noqa: NPY002
        self.context.curve.append({"checksum": self.means.sum()})
        self.context.artifacts["means.txt"] = str(self.means)

    def predict(self, inputs):
        closeness = np.exp(-np.linalg.norm(inputs.features[:, None] - self.means, axis=2))
        return closeness / closeness.sum(axis=1, keepdims=True)


class DiesOnSeedOne(NearestMean):
    def fit(self, train, validation):
        if self.context.seed == 1:
            os.kill(os.getpid(), signal.SIGKILL)
        super().fit(train, validation)


def model(implementation=NearestMean, **fields):
    return ModelSpec(
        name="toy_model",
        summary="",
        implementation=implementation,
        inputs=("features",),
        params=NearestMeanParams,
    ).replace(**fields)


def config(overrides=None, data=Path(), **request):
    return RunConfig.checked({"set": overrides, "data": data, **request})


def plan(on=None, of=None, **request):
    """The one planned run of a model on a task."""
    return plan_pair(on or task(), of or model(), config(**request))[0]


def run(folder, on=None, of=None, resources=None, **request):
    """The result of running a model on a task, stored in `folder`."""
    options = resources or ExecutionOptions(device="cpu")
    return execute([plan(on, of, **request)], options.replace(results=folder))[0]


def outputs(result):
    return {unit: record.output for unit, record in result.run.units.items()}
