"""Real units of work for the training benchmarks, on one thread."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import torch

from harness import Context
from harness.api.running import plan_config
from harness.models.calling import seeded_model
from harness.runner.config import RunConfig
from harness.runner.planned import PlannedRun
from harness.runner.unit import Job
from harness.specs.base import load

torch.set_num_threads(1)


def planned(task: str, model: str, **values: Any) -> PlannedRun:
    """As `bench run --profile cpu --split validation` plans it: no test sample is touched."""
    config = RunConfig(task=(task,), model=(model,), profile="cpu", set=values, split="validation")
    (run,) = plan_config(config).runs
    return run


def fit(job: Job) -> Any:
    """The job's fitted model. It may keep its last epoch on disk, as in a run."""
    with TemporaryDirectory() as scratch:
        context = Context(job.target, seed=job.seed, scratch=Path(scratch))
        model = seeded_model(load(job.implementation), job.params, context)
        model.fit(job.train, job.validation)
    return model
