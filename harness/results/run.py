"""A run as it was stored: its record, and whichever of its units are done."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product

import numpy as np

from ..data.synthetic import SYNTHETIC
from ..errors import plural
from .predictions import Predictions
from .records import FailureRecord, RunRecord, UnitRecord

Unit = tuple[int, int]  # seed, fold


@dataclass(frozen=True)
class Run:
    record: RunRecord
    units: Mapping[Unit, UnitRecord]
    failures: Mapping[Unit, FailureRecord] = field(default_factory=dict)
    asked: str = ""  # when `bench run` last asked for it, even if all was cached: ISO 8601

    @property
    def seeds(self) -> range:
        """Every seed that was ever tried: asking for fewer later cannot hide a bad one."""
        tried = [seed + 1 for seed, _ in [*self.units, *self.failures]]
        return range(max([self.record.seeds, *tried]))

    @property
    def folds(self) -> range:
        return range(len(self.record.truth))

    @property
    def missing(self) -> list[Unit]:
        return [unit for unit in product(self.seeds, self.folds) if unit not in self.units]

    @property
    def labels(self) -> list[str]:
        """The caveats to show wherever this run's scores appear."""
        applies = {
            SYNTHETIC: self.record.synthetic,
            "SMOKE RUN": self.record.identity.profile == "smoke",
            "predictions made elsewhere": self.record.external is not None,
            "no probabilities": self.record.external == "labels",
            "scored on validation": self.record.identity.split == "validation",
        }
        tuned = self.record.tuning.labels if self.record.tuning else []
        return [*(label for label, true in applies.items() if true), *self._one_class(), *tuned]

    @property
    def unranked_because(self) -> str | None:
        if self.record.identity.profile == "smoke":
            return "it is a smoke run"
        if self.record.identity.split == "validation":
            return "it is scored on validation"
        if self.missing:
            return f"it lacks {plural(len(self.missing), 'unit')}"
        return None

    def has(self, seeds: Sequence[int] | None = None, folds: Sequence[int] | None = None) -> bool:
        """Whether all its units are stored, or all of the given seeds and folds."""
        return all(unit in self.units for unit in product(seeds or self.seeds, folds or self.folds))

    def predictions(self, seed: int, folds: Sequence[int] | None = None) -> Predictions:
        """A seed's predictions, pooled over all folds or the given ones."""
        return Predictions.pool([self._of_unit(seed, fold) for fold in folds or self.folds])

    def by_seed(
        self, seeds: Sequence[int] | None = None, folds: Sequence[int] | None = None
    ) -> list[Predictions]:
        """The predictions of every seed, or of the given ones."""
        return [self.predictions(seed, folds) for seed in seeds or self.seeds]

    def _of_unit(self, seed: int, fold: int) -> Predictions:
        targets, groups = self._truth[fold]
        output = np.array(self.units[seed, fold].output)
        return Predictions(self.record.target, targets, output, groups, np.full(len(targets), fold))

    @cached_property
    def _truth(self) -> list[tuple[np.ndarray, np.ndarray]]:
        return [(np.array(fold.targets), np.array(fold.groups)) for fold in self.record.truth]

    def _one_class(self) -> list[str]:
        """The label for seeds that predict one class throughout, if there are any."""
        if not self.record.target.classes:
            return []
        folds_of = defaultdict(list)
        for seed, fold in sorted(self.units):
            folds_of[seed].append(fold)
        count = sum(_predicts_one_class(self.predictions(*each)) for each in folds_of.items())
        some = f" in {count} of {len(folds_of)} seeds" if count < len(folds_of) else ""
        return [f"predicts one class{some}"] if count else []


def _predicts_one_class(predictions: Predictions) -> bool:
    """Whether no fold's model tells classes apart, though the samples have several."""
    decisions = np.eye(predictions.target.width)[predictions.predicted]
    return (
        np.ptp(predictions.truth) > 0 and not replace(predictions, output=decisions).ranking.any()
    )
