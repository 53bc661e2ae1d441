"""A task's data and folds under one protocol, which all of its runs share."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from ..data.dataset import Dataset
from ..data.facts import FACTS, Facts
from ..data.folds import Fold, are_lopsided, digest_folds, make_folds
from ..data.loading import load_dataset
from ..digests import digest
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
        # In an external test, only one of the two corpora may have people.
        are_named = any(dataset.samples[row].person for fold in self.folds for row in fold.test)
        people = dataset.people if self.protocol.grouped and are_named else None
        ids = np.array(dataset.ids)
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

    def facts(self, inputs: Iterable[str]) -> dict[str, list[Facts]]:
        """Those of a model's `inputs` that describe the samples."""
        names = (name for name in inputs if name in self.task.facts)
        return {name: list(map(FACTS[name], self.dataset.samples)) for name in names}

    def facts_digest(self, inputs: Iterable[str]) -> str | None:
        """No fingerprint covers the facts, so a run's key has this."""
        return digest(facts) if (facts := self.facts(inputs)) else None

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
