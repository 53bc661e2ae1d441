"""Running models on tasks."""

from collections.abc import Sequence
from typing import Any

from ..registry import Selection, installed
from ..runner.config import ExecutionOptions, RunConfig
from ..runner.execute import execute
from ..runner.plan import Plan, make_plan
from ..runner.resources import check_resources
from ..specs.model import ModelSpec, Values
from ..specs.task import TaskSpec
from .choose import choose_models, choose_tasks
from .metrics import Metrics
from .report import RunReport


def run(
    task: str | TaskSpec | Sequence[str | TaskSpec] | None = None,
    model: str | ModelSpec | Sequence[str | ModelSpec] = (),
    **options: Any,
) -> RunReport:
    """Run each model on each task, as `bench run` does, computing only what is not yet stored.

    Parameters
    ----------
    task
        A name, a glob, a spec, or a list of those. Leave it out to give a `manifest`.
    model
        A name, a glob, a spec, or a list of those.
    **options
        The flags of `bench run` as keywords, such as `protocol`, `profile`, `seeds`, `folds`,
        `split`, `data`, `results` and `jobs`. `set` is a mapping of parameters, and
        `manifest_options` a `ManifestOptions`. `test_on` is a task or a manifest to score on, with
        `test_classes` and `test_options`, another `ManifestOptions`.

    Returns
    -------
    RunReport
        The scores. A unit that fails raises nothing: see the report's `failures`.

    Raises
    ------
    BenchError
        For a bad call, before any work.

    Examples
    --------
    >>> run("bonn", "spectral_svm", seeds=2, set={"c": 10}).to_frame()
    """
    config = RunConfig.checked({"task": task, "model": model, **options})
    return run_plan(plan_config(config), config)


def plan_config(
    config: RunConfig, variants: Sequence[Values] = ({},), *, floors: bool = True
) -> Plan:
    """With `floors`, a user's own study gets those of its confounds too."""
    models = choose_models(config)
    tasks, config = choose_tasks(config)
    plan = make_plan(tasks, models, config, variants)
    pairing = tasks[0].spec.pairing
    is_study = config.manifest or (pairing and pairing.test.is_manifest)
    return Plan.joined([plan, _confounds(tasks, plan, config)]) if floors and is_study else plan


def _confounds(tasks: Sequence[Selection[TaskSpec]], plan: Plan, config: RunConfig) -> Plan:
    """The floors that read only facts about a study's samples, which are run without asking."""
    ((task, _),), asked = tasks, {run.model.name for run in plan.runs}
    floors = [
        Selection(spec, named=True)
        for spec in installed().models.specs.values()
        if spec.floor and spec.inputs and {*spec.inputs} <= {*task.facts}
        if spec.name not in asked and not spec.incompatibility(task)
    ]
    plain = config.replace(set={}, name=None, transcripts=None, transcriber=None)
    return make_plan(tasks, floors, plain) if floors else Plan()


def metrics_of(plan: Plan, options: ExecutionOptions) -> Metrics:
    return Metrics.of(options.metric, (run.task.target for run in plan.runs))


def run_plan(plan: Plan, options: ExecutionOptions, *, isolated: bool = True) -> RunReport:
    """Compute what the store lacks.

    Keys cover the code on disk. A long-lived process, such as a notebook's, may hold an older or a
    patched copy, so units are `isolated` in a new one.
    """
    metrics = metrics_of(plan, options)
    check_resources(options)
    results = execute(plan.runs, options, isolated=isolated)
    return RunReport(results, plan.skipped, options.store, metrics)
