"""Computing one unit: a fresh model is fitted on one fold with one seed, and predicts."""

import math
import shutil
import sys
import traceback
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import redirect_stdout
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Literal

from threadpoolctl import threadpool_limits

from ..data.inputs import Examples, Inputs
from ..identity import code_of
from ..models.calling import checked, seeded_model
from ..models.interface import Context, Model
from ..results.records import FailureRecord, Identity, UnitRecord
from ..specs.base import Implementation, load
from ..specs.params import Params
from ..specs.task import Target
from .provenance import Meter

# How a model uses the cores. "encoder" is a classical model on a frozen network's cached features.
Workload = Literal["classical", "encoder", "network"]


@dataclass(frozen=True)
class Job:
    """All that a worker needs for one unit."""

    identity: Identity
    seed: int
    fold: int
    implementation: Implementation
    modules: tuple[str, ...]  # from which `identity.code` was found
    params: Params
    target: Target
    auxiliary: Mapping[str, Target]
    train: Examples
    validation: Examples
    test: Inputs
    device: str
    threads: int
    torch_threads: int | None = None  # if they are not `threads`
    workload: Workload = "network"
    scratch: Path | None = None  # the unit's own, while it is claimed


def compute(
    job: Job, progress: Callable[[int, int], None] = lambda done, at_most: None
) -> tuple[UnitRecord | FailureRecord, Mapping[str, str]]:
    """The unit's record and artifacts. A model's error is recorded, so that other units go on."""
    try:
        with redirect_stdout(sys.stderr):  # standard output is for the command's own result
            model_type = load(job.implementation)
            for module in job.modules:  # an ensemble's members may import torch
                import_module(module)
            had_torch = "torch" in sys.modules
            computed = _fit_and_predict(model_type, job, progress)
            if "torch" in sys.modules and not had_torch:  # imported too late to be seeded
                _discard_scratch(job)
                computed = _fit_and_predict(model_type, job, progress)
        if code_of(job.modules).digest != job.identity.code:
            _discard_scratch(job)
            raise RuntimeError("The model's source changed during the run. Start it again.")
    except (Exception, SystemExit) as error:
        summary, trace = f"{type(error).__name__}: {error}", traceback.format_exc()
        return FailureRecord(seed=job.seed, fold=job.fold, error=summary, traceback=trace), {}
    return computed


def _discard_scratch(job: Job) -> None:
    """Delete a checkpoint from training that the key does not describe, so none resumes it."""
    if job.scratch:
        shutil.rmtree(job.scratch)
        job.scratch.mkdir()


def _fit_and_predict(
    model_type: Callable[..., Model[Params]], job: Job, progress: Callable[[int, int], None]
) -> tuple[UnitRecord, Mapping[str, str]]:
    language = job.identity.language
    context = Context(
        job.target, job.auxiliary, job.seed, language, job.device, progress, job.scratch
    )
    with Meter() as meter, threadpool_limits(job.threads):
        if torch := sys.modules.get("torch"):
            torch.set_num_threads(job.torch_threads or job.threads)
        model = seeded_model(model_type, job.params, context)
        model.fit(job.train, job.validation)
        output = checked(model.predict(job.test), job.target, len(job.test))
    record = UnitRecord(
        key=job.identity.unit_key(job.seed, job.fold),
        seed=job.seed,
        fold=job.fold,
        output=output.tolist(),
        # JSON has no NaN.
        curve=[{k: v for k, v in epoch.items() if math.isfinite(v)} for epoch in context.curve],
        provenance=meter.provenance(job.identity, context.device_used or "cpu", job.threads),
        fallbacks=Counter(filter(None, map(context.fallbacks.get, job.test.ids))),
    )
    if not all(isinstance(text, str) for text in context.artifacts.values()):
        raise TypeError("context.artifacts holds file names and their text.")
    return record, context.artifacts
