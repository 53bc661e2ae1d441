"""A run as it was stored: its record, and whichever of its units are done."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product

import numpy as np

from ..errors import plural
from ..io.synthetic import SYNTHETIC
from .predictions import Predictions
from .records import FailureRecord, RunRecord, UnitRecord, extra_data_labels
from .scored import Scored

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
        by_seed = self._stored()
        applies = {
            SYNTHETIC: self.record.synthetic,
            "SMOKE RUN": self.record.identity.profile == "smoke",
            "predictions made elsewhere": self.record.external is not None,
            "no probabilities": self.record.external == "labels",
            "scored on validation": self.record.identity.split == "validation",
            "folds ranked together": any(map(_ranks_across_folds, by_seed[:1])),
        }
        tuned = self.record.tuning.labels if self.record.tuning else []
        one_class = _one_class(by_seed) if self.record.target.classes else []
        true = [label for label, is_true in applies.items() if is_true]
        extra = extra_data_labels(self.record.extra_training_data)
        return [*true, *extra, *self.record.caveats, *self._fallbacks(), *one_class, *tuned]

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
        """A seed's predictions, of samples or of people, over all folds or the given ones."""
        return Predictions.pool([self._of_unit(seed, fold) for fold in folds or self.folds])

    def by_seed(
        self, seeds: Sequence[int] | None = None, folds: Sequence[int] | None = None
    ) -> list[Predictions]:
        """The predictions of every seed, or of the given ones."""
        return [self.predictions(seed, folds) for seed in seeds or self.seeds]

    @cached_property
    def by_sample(self) -> "Run":
        """This run with every sample scored alone, where it scores people."""
        if not self.record.n_people:
            return self
        truth = [fold.model_copy(update={"people": []}) for fold in self.record.truth]
        return replace(self, record=self.record.model_copy(update={"truth": truth}))

    @property
    def scored_ids(self) -> list[str]:
        """In the order of `predictions`: each sample's id, or that of a person's first sample."""
        folds = zip(self.record.truth, self._truth, strict=True)
        return [fold.ids[row] for fold, scored in folds for row in scored.first_rows]

    def _fallbacks(self) -> list[str]:
        """Such as "no face in 3 samples". A fold's samples count once, whatever the seeds."""
        by_fold: dict[int, Counter[str]] = defaultdict(Counter)
        for unit in self.units.values():
            by_fold[unit.fold] |= Counter(unit.fallbacks)
        counts = sum(by_fold.values(), Counter[str]())
        return [f"{cause} in {plural(count, 'sample')}" for cause, count in sorted(counts.items())]

    def _of_unit(self, seed: int, fold: int) -> Predictions:
        scored, output = self._truth[fold], np.array(self.units[seed, fold].output)
        folds = np.full(len(scored.targets), fold)
        return Predictions(
            self.record.target, scored.targets, scored.pooled(output), scored.groups, folds
        )

    @cached_property
    def _truth(self) -> list[Scored]:
        return [Scored(fold) for fold in self.record.truth]

    def _stored(self) -> list[Predictions]:
        """Each seed's predictions, of whichever folds are done."""
        folds_of = defaultdict(list)
        for seed, fold in sorted(self.units):
            folds_of[seed].append(fold)
        return [self.predictions(seed, folds) for seed, folds in folds_of.items()]


def _ranks_across_folds(predictions: Predictions) -> bool:
    """Whether AUROC and the correlations may be too low: see `strata`."""
    is_pooled = np.ptp(predictions.folds) > 0 and not predictions.strata.any()
    return bool(is_pooled and predictions.ranking.any())


def _one_class(by_seed: Sequence[Predictions]) -> list[str]:
    """The label for seeds in which no fold's model tells the classes apart."""
    count = sum(np.ptp(seed.truth) > 0 and not seed.decisions.any() for seed in by_seed)
    some = f" in {count} of {len(by_seed)} seeds" if count < len(by_seed) else ""
    return [f"predicts one class{some}"] if count else []
