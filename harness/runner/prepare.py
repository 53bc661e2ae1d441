"""A task's data and folds under one protocol, which all of its runs share."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from ..data.dataset import Dataset
from ..data.folds import Fold, are_lopsided, digest_folds, make_folds
from ..data.loading import load_dataset
from ..results.records import Identity, RunRecord, Split, Truth
from ..specs.task import Protocol, TaskSpec


@dataclass(frozen=True, eq=False)
class PreparedTask:
    dataset: Dataset
    protocol: Protocol
    split: Split = "test"  # the part of each fold that is scored

    @property
    def task(self) -> TaskSpec:
        return self.dataset.task

    @cached_property
    def folds(self) -> list[Fold]:
        """Made on first use: `analyze` also reads corpora that are too small to split."""
        return make_folds(self.dataset, self.protocol, develop=self.split == "validation")

    @cached_property
    def folds_digest(self) -> str:
        return digest_folds(self.dataset, self.folds)

    @cached_property
    def truth(self) -> list[Truth]:
        dataset = self.dataset
        ids, people = np.array(dataset.ids), dataset.people if self.protocol.grouped else None
        return [
            Truth(
                ids=ids[fold.test].tolist(),
                groups=dataset.groups[fold.test].tolist(),
                targets=dataset.targets[fold.test].tolist(),
                people=[] if people is None else people[fold.test].tolist(),
            )
            for fold in self.folds
        ]

    @property
    def caveats(self) -> tuple[str, ...]:
        lopsided = ["lopsided folds"] if are_lopsided(self.folds, self.protocol) else []
        return (*self.task.caveats, *lopsided)

    def identity(self, **of_model: Any) -> Identity:
        """The identity of a run on this data, given the fields that describe its model."""
        return Identity(
            task=self.task.name,
            protocol=self.protocol.name,
            protocol_version=self.protocol.version,
            data_fingerprint=self.dataset.fingerprint,
            folds=self.folds_digest,
            split=self.split,
            positive=self.task.target.positive,
            language=self.task.corpus.language,
            **of_model,
        )

    def record(self, **of_model: Any) -> RunRecord:
        """The record of a run on this data, given the fields that describe its model."""
        return RunRecord(
            target=self.task.target,
            main_metric=self.task.main_metric,
            access=self.task.corpus.access,
            synthetic=self.dataset.synthetic,
            caveats=self.caveats,
            pairing=self.task.pairing,
            n_samples=len(self.dataset),
            truth=self.truth,
            **of_model,
        )


def prepare(
    task: TaskSpec, protocol: str | None = None, data: Path | None = None, split: Split = "test"
) -> PreparedTask:
    """Load and check the task's corpus. Only the test split needs the official test labels."""
    chosen = task.protocol(protocol)
    dataset = load_dataset(task, chosen, data, need_test_labels=split == "test")
    return PreparedTask(dataset, chosen, split)
