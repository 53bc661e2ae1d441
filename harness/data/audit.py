"""What a corpus is like, and how much each protocol's splits leak. It quotes none of its text."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..specs.task import Protocol
from .agreement import krippendorff_alpha
from .dataset import Dataset
from .folds import crossing, make_folds
from .groups import duplicate_keys
from .modalities import MODALITIES
from .modalities.modality import Length
from .samples import Sample


@dataclass(frozen=True)
class Spread:
    min: float
    median: float
    max: float


@dataclass(frozen=True)
class Lengths:
    """Lengths by class: where they differ, length alone predicts the label."""

    unit: str
    overall: Spread
    by_class: dict[str, Spread]


@dataclass(frozen=True)
class Duplicate:
    """Samples with one content: the file or row of each, and its label."""

    origins: list[str]
    labels: list[str | float | None]
    conflicting: bool


@dataclass(frozen=True)
class Leak:
    n_folds: int
    crossing_groups: int  # in more than one of train, validation and test, in any fold
    n_test: int  # over all folds
    n_test_exposed: int  # of those, the ones whose group is also in train or validation


@dataclass(frozen=True)
class Audit:
    target_spread: Spread | None  # where the target is a number
    largest_group: int
    mixed_groups: int  # with more than one label
    krippendorff_alpha: float | None  # where the raters' own labels are known
    lengths: dict[str, Lengths]
    duplicates: list[Duplicate]
    leaks: dict[str, Leak]  # by protocol


def audit_corpus(loaded: Sequence[tuple[Protocol, Dataset]]) -> Audit:
    """Describe the first dataset, and the splits that each protocol makes of its own."""
    _, dataset = loaded[0]
    groups = _group_by(dataset.samples, dataset.groups.tolist())
    return Audit(
        target_spread=None if dataset.task.target.classes else _spread(dataset.targets),
        largest_group=max(map(len, groups)),
        mixed_groups=sum(map(_has_several_labels, groups)),
        krippendorff_alpha=krippendorff_alpha(sample.ratings for sample in dataset.samples),
        lengths={
            name: _lengths(dataset, name, length)
            for name in dataset.task.inputs
            if name in MODALITIES and (length := MODALITIES[name].length)
        },
        duplicates=_duplicates(dataset),
        leaks={protocol.name: _leak(own, protocol) for protocol, own in loaded},
    )


def _lengths(dataset: Dataset, name: str, length: Length) -> Lengths:
    unit, measure = length
    lengths = np.array([measure(sample.inputs[name]) for sample in dataset.samples])
    classes = enumerate(dataset.task.target.classes)
    by_class = {label: _spread(lengths[dataset.targets == index]) for index, label in classes}
    return Lengths(unit, _spread(lengths), by_class)


def _duplicates(dataset: Dataset) -> list[Duplicate]:
    keys = duplicate_keys(dataset.samples) if dataset.task.infer_groups else dataset.ties.tolist()
    in_order = sorted(  # 9, then 10
        zip(dataset.samples, keys, strict=True), key=lambda p: (len(p[0].origin), p[0].origin)
    )
    return [
        Duplicate(
            [copy.origin for copy in copies],
            [copy.target for copy in copies],
            _has_several_labels(copies),
        )
        for copies in _group_by(*zip(*in_order, strict=True))
        if len(copies) > 1
    ]


def _leak(dataset: Dataset, protocol: Protocol) -> Leak:
    folds = [] if dataset.task.test_only else make_folds(dataset, protocol)
    crossed: set[str] = set()
    exposed = 0
    for fold in folds:
        groups = set(crossing(dataset.groups, fold))
        crossed |= groups
        exposed += sum(group in groups for group in dataset.groups[fold.test])
    return Leak(len(folds), len(crossed), sum(len(fold.test) for fold in folds), exposed)


def _group_by(samples: Sequence[Sample], keys: Sequence[str]) -> list[list[Sample]]:
    grouped = defaultdict(list)
    for key, sample in zip(keys, samples, strict=True):
        grouped[key].append(sample)
    return list(grouped.values())


def _has_several_labels(samples: Sequence[Sample]) -> bool:
    return len({sample.target for sample in samples}) > 1


def _spread(values: np.ndarray) -> Spread:
    return Spread(*np.quantile(values, [0, 0.5, 1]).tolist())
