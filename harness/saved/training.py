"""Training one model to save, on all of a corpus except its official test set."""

import sys
from contextlib import redirect_stdout
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from ..data.dataset import Dataset
from ..data.inputs import Examples
from ..data.loading import load_dataset
from ..data.manifest.columns import find_columns
from ..data.manifest.sources import open_manifest
from ..data.manifest.table import Findings
from ..errors import BenchError, listed
from ..models.interface import Context
from ..runner.config import RunConfig
from ..runner.plan import check_compatible, check_transcription
from ..runner.planned import plan_run
from ..runner.prepare import PreparedTask
from ..runner.progress import Progress
from ..specs.model import ModelSpec
from ..specs.task import Protocol, TaskSpec
from .card import Card, Layout
from .folder import draft_of
from .loading import new_model
from .saving import save_model


def fit_model(
    task: TaskSpec,
    spec: ModelSpec,
    config: RunConfig,
    out: Path,
    *,
    seed: int = 0,
    include_test: bool = False,
) -> Card:
    check_compatible(task, spec, config)
    check_transcription([(task, spec)], config)
    with draft_of(out) as folder, redirect_stdout(sys.stderr):
        data = _training_data(task, config, include_test)
        run, dataset = plan_run(data, spec, config), data.dataset
        if run.model.transductive:
            raise BenchError(
                f"{spec.name} cannot be saved: it adapts to a whole test set, so its prediction "
                "for a file would depend on which others were given with it."
            )
        if facts := data.facts(run.inputs):
            raise BenchError(
                f"{spec.name} cannot be saved: it reads {listed([*facts])}, which `bench predict` "
                "does not give."
            )
        train, validation = (run.examples.take(rows) for rows in _parts(data))

        identity = run.record.identity
        card = Card(
            identity=identity,
            modules=run.record.modules,
            seed=seed,
            target=task.target,
            auxiliary=run.auxiliary,
            layout=_layout(run.examples, config),
            transcripts=identity.transcripts and identity.transcripts.rpartition(" (texts ")[0],
            access=task.corpus.access,
            synthetic=dataset.synthetic,
            n_train=len(train),
            n_validation=len(validation),
            n_official_test=sum(sample.split == "test" for sample in dataset.samples),
        )
        progress = Progress()
        step = partial(progress.step, identity.key, (seed, 0))
        context = Context(task.target, run.auxiliary, seed, identity.language, config.device, step)
        try:
            with progress:
                progress.begin(run.record, units=1)
                model = new_model(spec, card, run.params, context)
                model.fit(train, validation)
        except BenchError:
            raise
        except Exception as error:
            raise TrainingError(f"{spec.name} failed: {type(error).__name__}: {error}") from error
        return save_model(folder, model, spec, card, (train, validation))


class TrainingError(BenchError):
    """The model itself failed, as a unit of a run may."""


def _training_data(task: TaskSpec, config: RunConfig, include_test: bool) -> PreparedTask:
    """The samples to learn from, under a protocol whose one test part serves for validation."""
    official = task.protocol(config.protocol)
    protocol = Protocol(
        name=official.name,
        summary="",
        scheme="holdout",
        test_share=official.validation_share,
        grouped=official.grouped,
        options=official.options,
    )
    samples = load_dataset(task, protocol, config.data, need_test_labels=include_test).samples
    kept = [
        replace(sample, only=None)  # nothing is scored, so any of them may serve for validation
        for sample in samples
        if sample.only != "test" and (include_test or sample.split != "test")
    ]
    return PreparedTask(Dataset(task, kept), protocol)


def _parts(data: PreparedTask) -> tuple[np.ndarray, np.ndarray]:
    """The rows to train on and to validate on. An official validation set is used if it exists."""
    validation = np.flatnonzero([sample.split == "validation" for sample in data.dataset.samples])
    if not len(validation):
        validation = data.folds[0].test
    return np.setdiff1d(np.arange(len(data.dataset)), validation), validation


def _layout(examples: Examples, config: RunConfig) -> Layout:
    first = {name: column[0] for name, column in examples.columns.items()}
    limits = {
        name: hz for name, value in first.items() if (hz := getattr(value, "bandwidth", None))
    }
    layout: dict[str, object] = {"bandwidths": limits}
    if "features" in examples:
        count = len(examples["features"][0])
        layout |= {"feature_columns": _feature_columns(config), "feature_count": count}
    if "eeg" in examples:
        channels, *others = {signal.channels for signal in examples.eeg}
        layout |= {
            "eeg_channels": () if others else channels,
            "eeg_channel_count": len(examples.eeg[0].values),
            "eeg_rates": sorted({signal.rate for signal in examples.eeg}),
        }
    return Layout.model_validate(layout)


def _feature_columns(config: RunConfig) -> tuple[str, ...]:
    """Only a manifest names its features."""
    if not config.manifest:
        return ()
    manifest = open_manifest(str(config.manifest), config.manifest_options)
    return find_columns(manifest, config.manifest_options, Findings(manifest)).features
