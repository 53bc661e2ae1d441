"""One model on one task, with everything settled that its results depend on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, product

from ..data.dataset import Dataset
from ..data.folds import Fold, digest_folds
from ..data.inputs import Examples
from ..digests import digest
from ..errors import BenchError
from ..identity import code_of, defining_modules
from ..results.records import Identity, RunRecord, Truth
from ..results.run import Unit
from ..specs.base import reference
from ..specs.checkpoint import Checkpoint
from ..specs.model import ModelSpec
from ..specs.params import Params
from ..specs.task import Protocol, TaskSpec
from ..training.recipe import precision_of
from ..transcription.transcripts import Transcripts
from .parameters import checkpoints, describe, pin
from .request import Request
from .supplies import differences, only_supplies
from .unit import Job

# The code that runs around every model: it forms the examples, seeds the model and calls it.
AROUND_EVERY_MODEL = (Dataset.__module__, Job.__module__)


@dataclass(frozen=True)
class PlannedRun:
    record: RunRecord
    task: TaskSpec
    model: ModelSpec
    params: Params
    modules: tuple[str, ...]  # from which its code is found
    examples: Examples
    folds: Sequence[Fold]
    chosen_folds: Sequence[int]
    awaited: Transcripts | None = None  # what the examples lack, until `transcribed`

    @property
    def seeds(self) -> range:
        return range(self.record.seeds)

    @property
    def units(self) -> list[Unit]:
        return list(product(self.seeds, self.chosen_folds))

    def transcribed(self, device: str) -> "PlannedRun":
        """With the transcripts that it awaits among its inputs, and in its key."""
        if self.awaited is None:
            return self
        texts = self.awaited.texts(device)
        transcripts = f"{self.awaited.source} (texts {digest(texts)})"
        identity = self.record.identity.model_copy(update={"transcripts": transcripts})
        return replace(
            self,
            record=self.record.model_copy(update={"identity": identity}),
            examples=replace(self.examples, columns={**self.examples.columns, "text": texts}),
            awaited=None,
        )

    def job(self, seed: int, fold: int, *, device: str = "cpu", threads: int = 1) -> Job:
        """All that a unit is given. The test part's targets and groups stay behind."""
        train, validation, test = self.folds[fold].parts
        return Job(
            identity=self.record.identity,
            seed=seed,
            fold=fold,
            implementation=self.model.implementation,
            modules=self.modules,
            params=self.params,
            target=self.task.target,
            auxiliary={t.name: t for t in self.task.auxiliary if t.name in self.examples.auxiliary},
            train=self.examples.take(train),
            validation=self.examples.take(validation),
            test=self.examples.inputs.take(test),
            device=device,
            threads=threads,
        )


def resolve(model: ModelSpec, task: TaskSpec, request: Request) -> Params:
    """The model's parameters, with those of the user's overrides that it has."""
    own = {k: v for k, v in request.overrides.items() if k in model.params.model_fields}
    return model.params_for(task, request.profile, own)


def needs_transcripts(model: ModelSpec, task: TaskSpec) -> bool:
    return "text" in model.inputs and "text" not in task.inputs


def plan_run(
    dataset: Dataset,
    protocol: Protocol,
    folds: Sequence[Fold],
    model: ModelSpec,
    request: Request,
    pinned: Callable[[Checkpoint], Checkpoint],
    transcripts: Callable[[], Transcripts],
) -> PlannedRun:
    task = dataset.task
    unpinned = resolve(model, task, request)
    preset = resolve(model, task, Request(profile=request.profile))
    unpinned.check_available()
    params = pin(unpinned, pinned)
    parameters = describe(params)

    inputs = (*model.inputs, *(name for name in model.optional_inputs if name in task.inputs))
    own_inputs = [name for name in inputs if name in task.inputs]
    examples = dataset.examples(own_inputs, params.auxiliary_targets())
    awaited = transcripts() if needs_transcripts(model, task) else None

    readers = defining_modules(chain.from_iterable(examples.columns.values()))
    modules = (*model.modules_for(params), *readers, *AROUND_EVERY_MODEL)
    code = code_of(modules)
    identity = Identity(
        task=task.name,
        protocol=protocol.name,
        protocol_version=protocol.version,
        data_fingerprint=dataset.fingerprint,
        folds=digest_folds(dataset, folds),
        split=request.split,
        positive=task.target.positive,
        language=task.corpus.language,
        transcripts=f"{awaited.source} (yet to be made)" if awaited else None,
        model=model.name,
        version=model.version,
        implementation=reference(model.implementation),
        inputs=inputs,
        profile=request.profile,
        parameters=parameters,
        precision=precision_of(params),
        code=code.digest,
        source=code.plugin_text_digest,
        engine=code.harness_text_digest,
        libraries=code.libraries,
    )
    overrides = differences(unpinned, preset, parameters)
    record = RunRecord(
        identity=identity,
        name=request.name or model.name,
        overrides=overrides,
        only_supplies=only_supplies(unpinned, preset),
        backbones=sorted({str(checkpoint) for checkpoint in checkpoints(params)}),
        extra_training_data=model.extra_training_data,
        floor=model.floor,
        deterministic=model.deterministic and not overrides,  # only the preset was checked
        modules=code.modules,
        target=task.target,
        main_metric=task.main_metric,
        access=task.corpus.access,
        synthetic=dataset.synthetic,
        n_samples=len(dataset),
        seeds=request.seeds or protocol.seeds,
        truth=[_truth(examples.take(fold.test)) for fold in folds],
    )
    chosen = _chosen(task, folds, request)
    return PlannedRun(record, task, model, params, modules, examples, folds, chosen, awaited)


def _truth(test: Examples) -> Truth:
    return Truth(ids=list(test.ids), groups=test.groups.tolist(), targets=test.targets.tolist())


def _chosen(task: TaskSpec, folds: Sequence[Fold], request: Request) -> list[int]:
    if request.folds is None:
        return [0] if request.profile == "smoke" else list(range(len(folds)))
    if beyond := [fold for fold in request.folds if not 0 <= fold < len(folds)]:
        raise BenchError(f"{task.name} has folds 0 to {len(folds) - 1}, so no fold {beyond[0]}.")
    return sorted(set(request.folds))
