"""One model on one task, checked and ready to compute."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, product
from typing import Self

from ..data.dataset import Dataset
from ..data.inputs import Examples
from ..digests import digest
from ..errors import BenchError
from ..identity import Code, code_of, defining_modules
from ..io.audio import Audio
from ..models.training.recipe import precision_of
from ..results.records import RunRecord, Tuning
from ..results.run import Unit
from ..specs.base import reference
from ..specs.checkpoint import Checkpoint
from ..specs.model import ModelSpec, Values
from ..specs.params import Params
from ..specs.task import Target, TaskSpec
from ..transcription.choose import choose_transcripts
from ..transcription.supplied import TranscriptOptions
from ..transcription.transcripts import Transcripts
from .config import RunConfig
from .parameters import checkpoints, describe, pin
from .prepare import PreparedTask
from .required_files import differences, only_supplies
from .unit import Job, Workload

# The code that runs around every model: it forms the examples, seeds the model and calls it.
AROUND_EVERY_MODEL = (Dataset.__module__, Job.__module__)
# By name, as importing them takes seconds.
ESTIMATOR, TRAINING_LOOP = "harness.models.estimator", "harness.models.training.loop"
FEATURE_CACHE = "harness.cache.features"
DEEP_LEARNING = {"torch", "tensorflow", "keras", "jax"}


@dataclass(frozen=True, eq=False)
class PlannedRun:
    """A run that has passed every check.

    Transcripts are part of its inputs and key, so `examples`, `record` and `job` make any that are
    missing. Code that must do no work, such as a dry run, reads `preview` instead.
    """

    data: PreparedTask
    model: ModelSpec
    config: RunConfig
    chosen_folds: Sequence[int]
    inputs: tuple[str, ...]
    transcripts: Transcripts | None  # if the model reads text and the task has none

    params: Params  # with checkpoints and paths pinned
    parameters: Values  # `params` as the key covers them
    overrides: Values
    only_supplies: bool
    modules: tuple[str, ...]  # from which `code` was found
    code: Code

    tuning: Tuning | None = None
    by_fold: Mapping[int, "PlannedRun"] = field(default_factory=dict)  # each fold's tuned run

    @property
    def task(self) -> TaskSpec:
        return self.data.task

    @property
    def seeds(self) -> range:
        return range(self.config.seeds or self.data.protocol.seeds)

    @property
    def units(self) -> list[Unit]:
        return list(product(self.seeds, self.chosen_folds))

    @property
    def to_transcribe(self) -> Sequence[Audio]:
        return self.transcripts.missing if self.transcripts else ()

    @property
    def workload(self) -> Workload:
        modules = self.code.sources
        if not DEEP_LEARNING & self.code.libraries.keys():
            return "classical"
        is_frozen = (
            ESTIMATOR in modules and FEATURE_CACHE in modules and TRAINING_LOOP not in modules
        )
        return "encoder" if is_frozen and "torch" in self.code.libraries else "network"

    @cached_property
    def examples(self) -> Examples:
        own_inputs = [name for name in self.inputs if name in self.task.inputs]
        examples = self.data.dataset.examples(own_inputs, self.params.auxiliary_targets())
        examples = replace(examples, columns={**examples.columns, **self.data.facts(self.inputs)})
        if not self.transcripts:
            return examples
        texts = self.transcripts.texts(self.config.device)
        return replace(examples, columns={**examples.columns, "text": texts})

    @property
    def auxiliary(self) -> dict[str, Target]:
        needed = self.params.auxiliary_targets()
        return {target.name: target for target in self.task.auxiliary if target.name in needed}

    @cached_property
    def record(self) -> RunRecord:
        if not self.transcripts:
            return self._record(transcripts=None)
        return self._record(f"{self.transcripts.source} (texts {digest(self.examples.text)})")

    @property
    def preview(self) -> RunRecord:
        """The record, with a provisional key while some transcripts are missing."""
        if self.transcripts and self.transcripts.missing:
            return self._record(f"{self.transcripts.source} (yet to be made)")
        return self.record

    def job(self, seed: int, fold: int, *, device: str = "cpu", threads: int = 1) -> Job:
        """All that a unit is given. The test part's targets and groups are left out."""
        run = self.by_fold[fold] if self.tuning else self
        train, validation, test = self.data.folds[fold].parts
        return Job(
            identity=self.record.identity,
            seed=seed,
            fold=fold,
            implementation=self.model.implementation,
            modules=self.modules,
            params=run.params,
            target=self.task.target,
            auxiliary=run.auxiliary,
            train=run.examples.take(train),
            validation=run.examples.take(validation),
            test=run.examples.inputs.take(test),
            device=device,
            threads=threads,
            workload=self.workload,
        )

    def tuned(self, tuning: Tuning, by_fold: Mapping[int, "PlannedRun"]) -> Self:
        """This run with each fold's own parameters. Its key covers the code of all of them."""
        runs = by_fold.values()
        return replace(
            self,
            tuning=tuning,
            by_fold=by_fold,
            parameters=tuning.applied_to(self.parameters),
            modules=tuple(dict.fromkeys(module for run in runs for module in run.modules)),
            code=Code({name: each for run in runs for name, each in run.code.sources.items()}),
        )

    def _record(self, transcripts: str | None) -> RunRecord:
        model, code = self.model, self.code
        runs = self.by_fold.values() or [self]
        extra_data = dict.fromkeys(run.model.extra_data for run in runs)
        params = [run.params for run in runs]
        identity = self.data.identity(
            transcripts=transcripts,
            model=model.name,
            version=model.version,
            implementation=reference(model.implementation),
            inputs=self.inputs,
            profile=self.config.profile,
            parameters=self.parameters,
            facts=self.data.facts_digest(self.inputs),
            precision=precision_of(self.params),
            code=code.digest,
            source=code.plugin_text_digest,
            engine=code.harness_text_digest,
            libraries=code.libraries,
        )
        return self.data.record(
            identity=identity,
            name=self.config.name or model.name,
            overrides=self.overrides,
            only_supplies=self.only_supplies,
            backbones=sorted({str(checkpoint) for checkpoint in checkpoints(params)}),
            extra_training_data="; ".join(filter(None, extra_data)),
            floor=model.floor,
            # Only the preset's parameters are checked for determinism.
            deterministic=model.deterministic and not self.overrides and not self.tuning,
            tuning=self.tuning,
            modules=code.modules,
            seeds=len(self.seeds),
        )


def needs_transcripts(model: ModelSpec, task: TaskSpec) -> bool:
    return "text" in model.inputs and "text" not in task.inputs


def plan_run(
    data: PreparedTask,
    model: ModelSpec,
    config: RunConfig,
    pinned: Callable[[Checkpoint], Checkpoint] = Checkpoint.pinned,
    choose: Callable[..., Transcripts] = choose_transcripts,
) -> PlannedRun:
    """Check a model against the data. To plan many runs, pass cached `pinned` and `choose`."""
    task, profile = data.task, config.profile
    chosen_folds = _chosen_folds(data, config)
    unpinned, preset = model.params_for(task, profile, config.set), model.params_for(task, profile)
    unpinned.check_available()
    model = model.composed(unpinned)
    params = pin(unpinned, pinned)
    parameters = describe(params)

    offered = (*task.inputs, *task.facts)
    inputs = (*model.inputs, *(name for name in model.optional_inputs if name in offered))
    transcripts = None
    if needs_transcripts(model, task):
        options = config.manifest_options
        reading = TranscriptOptions(options.chat_speaker, options.encoding)
        transcripts = choose(
            data.dataset, profile, config.transcripts, config.transcriber, pinned, reading
        )
    columns = data.dataset.examples(name for name in inputs if name in task.inputs).columns
    readers = defining_modules(chain.from_iterable(columns.values()))
    modules = (*model.modules_for(params), *readers, *AROUND_EVERY_MODEL)
    return PlannedRun(
        data=data,
        model=model,
        config=config,
        chosen_folds=chosen_folds,
        inputs=inputs,
        transcripts=transcripts,
        params=params,
        parameters=parameters,
        overrides=differences(unpinned, preset, parameters),
        only_supplies=only_supplies(unpinned, preset),
        modules=modules,
        code=code_of(modules),
    )


def _chosen_folds(data: PreparedTask, config: RunConfig) -> list[int]:
    count = len(data.folds)
    if config.folds is None:
        return [0] if config.profile == "smoke" else list(range(count))
    if beyond := [fold for fold in config.folds if not 0 <= fold < count]:
        raise BenchError(f"{data.task.name} has folds 0 to {count - 1}, so no fold {beyond[0]}.")
    return sorted(set(config.folds))
