"""A run as it was stored: its record, and whichever of its units are done."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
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
        """What must be said wherever this run's scores are shown."""
        applies = {
            SYNTHETIC: self.record.synthetic,
            "SMOKE RUN": self.record.identity.profile == "smoke",
            "predictions made elsewhere": self.record.external is not None,
            "no probabilities": self.record.external == "labels",
            "scored on validation": self.record.identity.split == "validation",
            "predicts one class": self._predicts_one_class(),
        }
        tuned = self.record.tuning.labels if self.record.tuning else []
        return [*(label for label, true in applies.items() if true), *tuned]

    @property
    def unranked_because(self) -> str | None:
        if self.record.identity.profile == "smoke":
            return "it is a smoke run"
        if self.record.identity.split == "validation":
            return "it is scored on validation"
        if self.missing:
            return f"it lacks {plural(len(self.missing), 'unit')}"
        return None

    def predictions(self, seed: int, folds: Sequence[int] | None = None) -> Predictions:
        """A seed's predictions, pooled over all folds or the given ones."""
        return Predictions.pool([self._of_unit(seed, fold) for fold in folds or self.folds])

    def _of_unit(self, seed: int, fold: int) -> Predictions:
        targets, groups = self._truth[fold]
        output = np.array(self.units[seed, fold].output)
        return Predictions(self.record.target, targets, output, groups)

    @cached_property
    def _truth(self) -> list[tuple[np.ndarray, np.ndarray]]:
        return [(np.array(fold.targets), np.array(fold.groups)) for fold in self.record.truth]

    def _predicts_one_class(self) -> bool:
        """Whether some unit gave all its samples one class, though they have several."""
        if not self.record.target.classes:
            return False
        units = (self._of_unit(*unit) for unit in self.units)
        return any(np.ptp(unit.predicted) == 0 < np.ptp(unit.truth) for unit in units)
