"""Splitting a dataset as its protocol says.

Shuffling is by hash, with no random generator and no library, so that no upgrade moves a fold.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ..digests import digest
from ..errors import BenchError, Problems, plural
from ..specs.task import Protocol, check_trainable
from .dataset import Dataset

REGRESSION_STRATA = 4
LOPSIDED = 2  # times its share of the samples, in one of k folds


@dataclass(frozen=True, eq=False)
class Fold:
    """Rows of the dataset, each part in the dataset's order."""

    train: np.ndarray
    validation: np.ndarray
    test: np.ndarray

    @property
    def parts(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        return self.train, self.validation, self.test


def make_folds(dataset: Dataset, protocol: Protocol, *, develop: bool = False) -> list[Fold]:
    """The protocol's folds.

    To `develop` a model, each fold's test part is dropped and its validation part is scored. A new
    validation part is then cut from train, so that nothing is scored on what the model has seen.
    """
    check_trainable(dataset.task)
    folds = []
    official = _rows_in_split(dataset, "validation")
    has_official = protocol.scheme == "official_split" and len(official) > 0
    for number, held in enumerate(SCHEMES[protocol.scheme](dataset, protocol)):
        test, rest = _hold_out(dataset, protocol, np.arange(len(dataset)), held)
        if has_official:
            held = np.intersect1d(rest, official)
        else:
            usable = dataset.scorable if develop else dataset.learnable
            held = _validation(dataset, protocol, rest[usable[rest]], f"validation {number}")
        scored, rest = _hold_out(dataset, protocol, rest, held)
        train = rest[dataset.learnable[rest]]
        if develop:
            validation = _validation(dataset, protocol, train, f"dev {number}")
            folds.append(Fold(np.setdiff1d(train, validation), validation, scored))
        else:
            folds.append(Fold(train, held[dataset.learnable[held]], test))
    _check(dataset, protocol, folds)
    return folds


def are_lopsided(folds: Sequence[Fold], protocol: Protocol) -> bool:
    """Whether folds that should be of one size are far from it, because of a large group."""
    sizes = [len(fold.test) for fold in folds]
    return protocol.scheme == "k_fold" and max(sizes) * len(sizes) > LOPSIDED * sum(sizes)


def digest_folds(dataset: Dataset, folds: Sequence[Fold]) -> str:
    return digest([[[dataset.ids[row] for row in part] for part in fold.parts] for fold in folds])


def crossing(groups: np.ndarray, fold: Fold) -> list[str]:
    """The groups that have samples in more than one part of the fold."""
    present = np.concatenate([np.unique(groups[part]) for part in fold.parts])
    names, parts = np.unique(present, return_counts=True)
    return names[parts > 1].tolist()


def _k_fold(dataset: Dataset, protocol: Protocol) -> list[np.ndarray]:
    rows = np.flatnonzero(dataset.scorable)
    problems = Problems(dataset.task.name, "Add samples, or merge or remove the class.")
    for index, name in enumerate(dataset.task.target.classes):
        if (count := int(sum(dataset.targets[rows] == index))) < protocol.folds:
            problems.add(f"class {name!r} has {plural(count, 'sample')} for {protocol.folds} folds")
    problems.raise_if_any()
    return _stratified_parts(dataset, protocol, rows, [1] * protocol.folds, salt="test")


def _holdout(dataset: Dataset, protocol: Protocol) -> list[np.ndarray]:
    shares = [1 - protocol.test_share, protocol.test_share]
    rows = np.flatnonzero(dataset.scorable)
    return _stratified_parts(dataset, protocol, rows, shares, salt="test")[1:]


def _leave_group_out(dataset: Dataset, protocol: Protocol) -> list[np.ndarray]:
    scored = np.unique(dataset.groups[dataset.scorable])
    return [np.flatnonzero(dataset.groups == group) for group in scored]


def _official_split(dataset: Dataset, protocol: Protocol) -> list[np.ndarray]:
    return [_rows_in_split(dataset, "test")]


def _official_folds(dataset: Dataset, protocol: Protocol) -> list[np.ndarray]:
    problems = Problems(dataset.task.name)
    for sample in dataset.samples:
        if sample.fold is None and sample.only != "train":
            problems.add(f"{sample.origin}: it is in none of the official folds")
    problems.raise_if_any()
    numbers = np.array([sample.fold for sample in dataset.samples])
    return [np.flatnonzero(numbers == number) for number in np.unique(numbers[dataset.scorable])]


# Each gives the rows that every fold holds out for its test.
SCHEMES: dict[str, Callable[[Dataset, Protocol], list[np.ndarray]]] = {
    "k_fold": _k_fold,
    "holdout": _holdout,
    "leave_group_out": _leave_group_out,
    "official_split": _official_split,
    "official_folds": _official_folds,
}


def _rows_in_split(dataset: Dataset, split: str) -> np.ndarray:
    return np.flatnonzero([sample.split == split for sample in dataset.samples])


def _split_units(dataset: Dataset, protocol: Protocol) -> np.ndarray:
    """A name for each row, equal for those that must stay on one side of a split."""
    return dataset.groups if protocol.grouped else dataset.ties


def _hold_out(
    dataset: Dataset, protocol: Protocol, rows: np.ndarray, held: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Those of `held` that may be scored, and what is left of `rows`.

    Train-only rows are never held out, so those linked to a held row must be dropped here.
    """
    names = _split_units(dataset, protocol)
    linked = np.isin(names[rows], names[held]) & ~dataset.scorable[rows]
    return held[dataset.scorable[held]], np.setdiff1d(rows[~linked], held)


def _validation(dataset: Dataset, protocol: Protocol, rows: np.ndarray, salt: str) -> np.ndarray:
    shares = [1 - protocol.validation_share, protocol.validation_share]
    return _stratified_parts(dataset, protocol, rows, shares, salt)[1]


def _stratified_parts(
    dataset: Dataset, protocol: Protocol, rows: np.ndarray, shares: Sequence[float], salt: str
) -> list[np.ndarray]:
    """Divide `rows` into parts of the given shares: whole groups, in the same mix of targets.

    Groups are assigned largest first, each to the part that is furthest behind in that group's
    strata, as seats are under the Sainte-Laguë method.
    """
    names, group_of = np.unique(_split_units(dataset, protocol)[rows], return_inverse=True)
    if len(names) < len(shares):
        raise BenchError(
            f"{dataset.task.name}: there are too few groups to split: {len(shares)} parts cannot "
            f"be made from {plural(len(names), 'group')}. Copies of one sample count as one group."
        )
    strata = _strata(dataset, rows)
    counts = np.zeros((len(names), strata.max() + 1), dtype=int)  # (groups, strata)
    np.add.at(counts, (group_of, strata), 1)
    rarity = 1 / counts.sum(axis=0)
    members = counts.sum(axis=1).tolist()
    order = sorted(range(len(names)), key=lambda g: (-members[g], digest(salt, names[g])))

    parts = list(range(len(shares)))
    filled = np.zeros((len(shares), counts.shape[1]), dtype=int)  # (parts, strata)
    sizes = [0] * len(shares)
    part_of = np.empty(len(names), dtype=int)
    for assigned, group in enumerate(order):
        count = counts[group]
        fullness = ((filled + count / 2) * count * rarity).sum(axis=1) / shares
        rounded = fullness.round(9).tolist()  # so that the last bit of a float never settles a tie
        empty = [part for part in parts if not sizes[part]]
        choices = empty if len(empty) == len(order) - assigned else parts  # none may stay empty
        part = min(choices, key=lambda p: (rounded[p], sizes[p] / shares[p]))
        part_of[group] = part
        filled[part] += count
        sizes[part] += members[group]
    return [rows[part_of[group_of] == part] for part in parts]


def _strata(dataset: Dataset, rows: np.ndarray) -> np.ndarray:
    """The class of each row or, for a number, its quantile; counted from 0 with no gaps."""
    targets = dataset.targets[rows]
    if dataset.task.target.kind == "regression":
        targets = np.searchsorted(np.sort(targets), targets) * REGRESSION_STRATA // len(targets)
    return np.unique(targets, return_inverse=True)[1]


def _check(dataset: Dataset, protocol: Protocol, folds: Sequence[Fold]) -> None:
    problems = Problems(f"{dataset.task.name} under protocol {protocol.name}")
    classes, names = dataset.task.target.classes, _split_units(dataset, protocol)
    for number, fold in enumerate(folds):
        if not len(fold.test):
            problems.add(f"fold {number} has no test samples")
        for absent in np.setdiff1d(np.arange(len(classes)), dataset.targets[fold.train]):
            problems.add(
                f"fold {number} has no {classes[absent]!r} to train on: too few groups have it"
            )
        for group in crossing(names, fold):
            members = (dataset.samples[row] for row in np.flatnonzero(names == group))
            problems.add(
                f"one group, or copies of one sample, on both sides of fold {number}: "
                + ", ".join(sorted(sample.origin for sample in members))
            )
    problems.raise_if_any()
