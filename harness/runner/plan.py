"""Pairing tasks with models. Everything is checked here, before any training or transcribing."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from typing import Self

from ..errors import BenchError, UnavailableError, unknown
from ..registry import Selection
from ..specs.checkpoint import Checkpoint
from ..specs.model import ModelSpec, Values, merge
from ..specs.task import TaskSpec, check_trainable
from ..transcription.choose import choose_transcripts
from .config import RunConfig
from .planned import PlannedRun, needs_transcripts, plan_run
from .prepare import prepare


class IncompatibleError(BenchError):
    """The task lacks an input or a target that the model needs."""


@dataclass(frozen=True)
class Skipped:
    task: str
    model: str | None  # None for all of them
    reason: str


@dataclass
class Plan:
    runs: list[PlannedRun] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)

    @classmethod
    def joined(cls, plans: Sequence[Self]) -> Self:
        """With each run once, however many of the plans have it."""
        by_key: dict[str, PlannedRun] = {}
        for run in (run for plan in plans for run in plan.runs):
            first = by_key.setdefault(run.preview.identity.key, run)
            if (first.preview.name, first.units) != (run.preview.name, run.units):
                raise BenchError(
                    f"{run.model.name} is to run twice on {run.task.name} with the same "
                    "parameters, under different names, seeds or folds. That is one row: ask for "
                    "it once."
                )
        skipped = dict.fromkeys(each for plan in plans for each in plan.skipped)
        return cls(list(by_key.values()), list(skipped))

    @contextmanager
    def skipping(
        self, kind: type[BenchError], task: str, model: str | None, *, unless: bool
    ) -> Iterator[None]:
        """Record an error of that kind as a reason to skip, and go on after the block."""
        try:
            yield
        except kind as error:
            if unless:
                raise
            self.skipped.append(Skipped(task, model, str(error)))


def make_plan(
    tasks: Sequence[Selection[TaskSpec]],
    models: Sequence[Selection[ModelSpec]],
    config: RunConfig,
    variants: Sequence[Values] = ({},),
) -> Plan:
    """A run for each task, model and variant, which sets parameters over `config.set`.

    What cannot run is an error if it was asked for by name, and skipped if a glob chose it.
    """
    settings = [merge(config.set, variant) for variant in variants]
    _check_options(tasks, models, config, settings)
    plan = Plan()
    # All pairs are matched before any corpus is read.
    pairs = [(task, _compatible(task, models, config, settings, plan)) for task in tasks]
    check_transcription(((task.spec, m.spec) for task, found in pairs for m in found), config)

    pinned, choose = cache(Checkpoint.pinned), cache(choose_transcripts)
    for (task, task_named), compatible in pairs:
        if not compatible:
            continue
        data = None
        with plan.skipping(UnavailableError, task.name, None, unless=task_named):
            data = prepare(task, config.protocol, config.data, config.split)
        if data is None:
            continue
        for model, model_named in compatible:
            configs = [config.replace(set=_own(model, values)) for values in settings]
            with plan.skipping(UnavailableError, task.name, model.name, unless=model_named):
                plan.runs += [plan_run(data, model, each, pinned, choose) for each in configs]
    if not plan.runs:
        reasons = dict.fromkeys(skipped.reason for skipped in plan.skipped)
        raise BenchError("\n".join(["Nothing that was asked for can run.", *reasons]))
    return plan


def plan_pair(
    task: TaskSpec, model: ModelSpec, config: RunConfig, variants: Sequence[Values] = ({},)
) -> list[PlannedRun]:
    """The runs of one model on one task, one for each variant. Nothing is skipped."""
    return make_plan([Selection(task, True)], [Selection(model, True)], config, variants).runs


def check_compatible(task: TaskSpec, model: ModelSpec, config: RunConfig) -> None:
    params = model.params_for(task, config.profile, config.set)
    if reason := model.incompatibility(task, params):
        only_its = "" if task.corpus.access == "own" else f" --task {task.trained_on}"
        raise IncompatibleError(f"{reason}. See `bench list models{only_its}`.")
    if task.pairing and needs_transcripts(model.composed(params), task) and not config.transcripts:
        ours, theirs = task.pairing.source.language, task.pairing.test.language
        if ours and theirs and ours != theirs:
            raise IncompatibleError(
                f"{model.name} reads transcripts, which are made in one language, but "
                f"{task.name} has {ours} and {theirs}. Give your own with --transcripts."
            )


def check_transcription(pairs: Iterable[tuple[TaskSpec, ModelSpec]], config: RunConfig) -> None:
    corpora = set()
    for task, model in pairs:
        params = model.params_for(task, config.profile, _own(model, config.set))
        if needs_transcripts(model.composed(params), task):
            corpora.add(task.corpus.name)
    if config.transcripts and config.transcriber:
        raise BenchError("Give either --transcripts or --transcriber, not both.")
    if (config.transcripts or config.transcriber) and not corpora:
        raise BenchError(
            "--transcripts and --transcriber are for a model that reads text, on a task that has "
            "audio and no text of its own. They would change none of these runs."
        )
    if config.transcripts and len(corpora) > 1:
        raise BenchError("--transcripts holds those of one corpus. Run the others separately.")


def _check_options(
    tasks: Sequence[Selection[TaskSpec]],
    models: Sequence[Selection[ModelSpec]],
    config: RunConfig,
    settings: Sequence[Values],
) -> None:
    known = {name for model, _ in models for name in model.params.model_fields}
    for name in (name for values in settings for name in values):
        if name not in known:
            raise unknown("parameter", name, known, f"See `bench info {models[0].spec.name}`.")
    if config.name and len(models) > 1:
        raise BenchError("--name names one row, so it needs one model.")
    if config.data and len({task.corpus.name for task, _ in tasks}) > 1:
        raise BenchError("--data holds one corpus. For several, use `bench data add` on each.")


def _compatible(
    selected: Selection[TaskSpec],
    models: Sequence[Selection[ModelSpec]],
    config: RunConfig,
    settings: Sequence[Values],
    plan: Plan,
) -> list[Selection[ModelSpec]]:
    """The models that can run on the task. The others are added to the plan's `skipped`."""
    (task, task_named), protocol, found = selected, None, []
    with plan.skipping(BenchError, task.name, None, unless=task_named):
        check_trainable(task)
        protocol = task.protocol(config.protocol)
    for model, named in models if protocol else ():
        with plan.skipping(IncompatibleError, task.name, model.name, unless=task_named and named):
            for values in settings:
                check_compatible(task, model, config.replace(set=_own(model, values)))
            found.append(Selection(model, named))
    return found


def _own(model: ModelSpec, values: Values) -> Values:
    """The values that this model has parameters for. The rest are for other models."""
    return {name: value for name, value in values.items() if name in model.params.model_fields}
