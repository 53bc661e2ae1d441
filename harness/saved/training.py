"""Training one model to save, on all of a corpus except its official test set."""

import sys
from contextlib import redirect_stdout
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from ..data.dataset import Dataset
from ..data.eeg_file import read_eeg
from ..data.folds import make_folds
from ..data.inputs import Examples
from ..data.loading import load_dataset
from ..errors import BenchError
from ..manifest.columns import find_columns
from ..manifest.options import ManifestOptions
from ..manifest.paths import Folder
from ..manifest.sources import open_manifest
from ..manifest.table import Findings
from ..model import Context
from ..registry import Selection
from ..runner.plan import make_plan
from ..runner.planned import resolve
from ..runner.progress import Progress
from ..runner.request import Request
from ..runner.unit import seeded_model
from ..specs.base import load
from ..specs.model import ModelSpec
from ..specs.task import Protocol, TaskSpec
from .card import Card, Layout
from .folder import draft_of
from .saving import save_model


@dataclass(frozen=True)
class FitOptions:
    """The options of `bench fit` that `bench run` does not have."""

    seed: int = 0
    include_test: bool = False
    device: str = "cpu"
    names: Layout = Layout()  # noqa: RUF009  # of a manifest's feature columns and EEG channels


def fit_model(
    task: TaskSpec, spec: ModelSpec, request: Request, options: FitOptions, out: Path
) -> Card:
    with draft_of(out) as folder, redirect_stdout(sys.stderr):
        dataset = _training_data(task, spec, request, options.include_test)
        tasks, models = [Selection(dataset.task, True)], [Selection(spec, True)]
        request = replace(request, protocol=None, data=folder)
        (run,) = make_plan(tasks, models, request, device=options.device).runs
        train, validation = (run.examples.take(rows) for rows in _parts(dataset))

        identity = run.record.identity
        auxiliary = {t.name: t for t in task.auxiliary if t.name in train.auxiliary}
        card = Card(
            identity=identity,
            modules=run.record.modules,
            seed=options.seed,
            target=task.target,
            auxiliary=auxiliary,
            layout=_layout(run.examples, options.names),
            transcripts=identity.transcripts and identity.transcripts.rpartition(" (texts ")[0],
            access=task.corpus.access,
            synthetic=dataset.synthetic,
            n_train=len(train),
            n_validation=len(validation),
            n_official_test=sum(sample.split == "test" for sample in dataset.samples),
        )
        progress = Progress()
        step = partial(progress.step, identity.key, (card.seed, 0))
        context = Context(
            task.target, auxiliary, card.seed, identity.language, options.device, step
        )
        try:
            with progress:
                progress.begin(run.record, units=1)
                model = seeded_model(load(spec.implementation), run.params, context)
                model.fit(train, validation)
        except BenchError:
            raise
        except Exception as error:
            raise TrainingError(f"{spec.name} failed: {type(error).__name__}: {error}") from error
        return save_model(folder, model, spec, card, (train, validation))


class TrainingError(BenchError):
    """The model itself failed, as a unit of a run may."""


def manifest_names(source: str, options: ManifestOptions) -> Layout:
    """The feature columns and EEG channels of a manifest that has passed its checks."""
    manifest = open_manifest(source, options)
    columns = find_columns(manifest, options, Findings(manifest))
    channels: tuple[str, ...] = ()
    if column := columns.by_role.get("eeg"):
        first = Folder(manifest.folder).find(manifest.rows[0][column])
        channels = read_eeg(first, options.eeg_channels, options.eeg_rate).channels
    return Layout(feature_columns=columns.features, eeg_channels=channels)


def _training_data(
    task: TaskSpec, spec: ModelSpec, request: Request, include_test: bool
) -> Dataset:
    """A task of the samples to learn from. Its protocol holds out the validation part."""
    if reason := spec.misfit(task, resolve(spec, task, request)):
        raise BenchError(f"{reason}. See `bench list models`.")
    official = task.protocol(request.protocol)
    protocol = Protocol(
        name=official.name,
        summary="",
        scheme="holdout",
        test_share=official.validation_share,
        grouped=official.grouped,
        options=official.options,
    )
    samples = load_dataset(task, protocol, request.data, need_test_labels=include_test).samples
    kept = [
        replace(sample, only=None)  # as nothing is scored, any of them may serve for validation
        for sample in samples
        if sample.only != "test" and (include_test or sample.split != "test")
    ]
    return Dataset(task.replace(loader=lambda root, **_: kept, protocols=(protocol,)), kept)


def _parts(dataset: Dataset) -> tuple[np.ndarray, np.ndarray]:
    """The rows to train on, and those to choose an epoch by: the official ones, if any."""
    validation = np.flatnonzero([sample.split == "validation" for sample in dataset.samples])
    if not len(validation):
        validation = make_folds(dataset, dataset.task.protocol())[0].test
    return np.setdiff1d(np.arange(len(dataset)), validation), validation


def _layout(examples: Examples, names: Layout) -> Layout:
    layout: dict[str, object] = {}
    if "features" in examples:
        count = len(examples["features"][0])
        layout |= {"feature_columns": names.feature_columns, "feature_count": count}
    if "eeg" in examples:
        layout |= {
            "eeg_channels": names.eeg_channels,
            "eeg_channel_count": len(examples.eeg[0].values),
            "eeg_rates": sorted({signal.rate for signal in examples.eeg}),
        }
    return Layout.model_validate(layout)
