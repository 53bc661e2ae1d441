"""Fitting, saving and loading a model on the conformance suite's synthetic samples."""

from pathlib import Path

from harness import Corpus, Protocol, Sample, TaskSpec
from harness.runner.config import RunConfig
from harness.saved.loading import load_model
from harness.saved.training import fit_model
from harness.testing import Trial


def task_for(spec, target=None, count=24):
    trial = Trial(spec, target)
    examples = trial.examples(range(count))

    def label(of, value):
        return of.classes[value] if of.classes else float(value)

    samples = [
        Sample(
            {name: column[row] for name, column in examples.columns.items()} or {"text": str(row)},
            label(trial.target, examples.targets[row]),
            auxiliary={n: label(t, examples.auxiliary[n][row]) for n, t in trial.auxiliary.items()},
        )
        for row in range(count)
    ]
    return TaskSpec(
        name="toy",
        summary="",
        corpus=Corpus(name="toy", title="Toy", access="open", language="en"),
        inputs=tuple(samples[0].inputs),
        target=trial.target,
        auxiliary=tuple(trial.auxiliary.values()),
        main_metric="accuracy",
        protocols=(Protocol(name="strict", summary="", scheme="k_fold"),),
        loader=lambda root: samples,
    )


def fit(spec, folder, task=None, fitting=None, **overrides):
    config = RunConfig(profile="smoke", set=overrides, data=Path(), device="cpu")
    return fit_model(task or task_for(spec), spec, config, folder, **fitting or {})


def fit_and_load(spec, folder, task=None, **overrides):
    fit(spec, folder, task, **overrides)
    return load_model(folder, spec)
