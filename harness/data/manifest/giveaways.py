"""What gives a manifest's labels away, though it is no sign of the disorder."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from ...errors import listed
from ..facts import Facts, traits
from .association import predicts
from .columns import Columns
from .grouping import Names
from .labels import Labels
from .names import DATE
from .options import ManifestOptions
from .table import Findings, ManifestRow

Inputs = Mapping[ManifestRow, Mapping[str, Any]]

_MOSTLY = 0.85
_SLIPS = 0.04  # of the errors of always guessing the commonest class
_FEWEST_NUMBERS = 10  # different ones, before their order says anything


def check_features(
    inputs: Inputs,
    columns: Columns,
    labels: Labels,
    groups: Names,
    options: ManifestOptions,
    findings: Findings,
) -> None:
    """Refuse a copy of the label or a name, and a running number, unless it is named in full."""
    rows = [row for row in inputs if row in labels.by_row]
    if not (columns.features and rows):
        return
    targets = np.array([labels.by_row[row] for row in rows])
    if targets.dtype.kind == "U":
        targets = np.unique(targets, return_inverse=True)[1]
    by_target, in_groups = np.argsort(targets), np.array([groups[row] for row in rows])
    naming = [*filter(None, map(columns.by_role.get, ("id", "group"))), *columns.people]
    for name, numbers in _single_features(rows, inputs, columns):
        if name in options.named_features or np.isnan(numbers).any():
            continue
        if _repeats(numbers[by_target], targets[by_target]):
            cause = f"only repeats {columns.by_role['label']}"
        elif copied := [own for own in naming if all(row[name] == row[own] for row in rows)]:
            cause = f"only repeats {copied[0]}"
        elif _is_running(numbers, in_groups) and predicts(numbers, targets):
            cause = "is a running number that follows the label"
        else:
            continue
        findings.add(
            f"the feature {name} {cause}: add --ignore-columns '{name}' or, to use it, name it in "
            "full in --features"
        )


def _single_features(
    rows: Sequence[ManifestRow], inputs: Inputs, columns: Columns
) -> Iterator[tuple[str, np.ndarray]]:
    """The numbers of each feature column that holds no lists."""
    matrix, position = np.stack([inputs[row]["features"] for row in rows], axis=1), 0
    for name in columns.features:
        if not (cell := rows[0][name]).startswith("[") and position < len(matrix):
            yield name, matrix[position]
        position += cell.count(",") + 1 if cell.startswith("[") else 1


def _repeats(numbers: np.ndarray, targets: np.ndarray) -> bool:
    """Whether they are codes for the sorted classes, or rise or fall with a number to predict."""
    steps, is_tied = np.diff(numbers), np.diff(targets) == 0
    if not steps.any():
        return False
    if targets.dtype.kind != "i":
        return not steps[is_tied].any() and bool((steps >= 0).all() or (steps <= 0).all())
    codes = np.unique(numbers, return_inverse=True)[1]
    if codes.max() > 2 * targets.max() + 1:
        return False
    # Coarser codes follow from the class, and finer ones fix it, but for a slip or two.
    counts = np.zeros((codes.max() + 1, targets.max() + 1))
    np.add.at(counts, (codes, targets), 1)
    commonest, right = counts.sum(axis=0).max(), counts.max(axis=1).sum()
    return not steps[is_tied].any() or len(codes) - right <= _SLIPS * (len(codes) - commonest)


def _is_running(numbers: np.ndarray, units: np.ndarray) -> bool:
    """Whether whole numbers count rows, visits or people: measurements are not spread so evenly."""
    distinct, first_rows, sizes = np.unique(numbers, return_index=True, return_counts=True)
    if len(distinct) < _FEWEST_NUMBERS or (distinct % 1).any():
        return False
    pairs = np.unique([numbers, units], axis=1).shape[1]
    is_even = np.mean(sizes == np.median(sizes)) >= _MOSTLY
    if not (is_even or len(distinct) == pairs == len(np.unique(units))):
        return False
    gaps = np.diff(distinct) / np.median(np.diff(distinct))
    is_regular = np.mean((gaps >= 1 / 2) & (gaps <= 2)) >= _MOSTLY
    return bool(is_regular or len({*np.sign(np.diff(first_rows))}) == 1)


def how_recorded(inputs: Inputs, columns: Columns) -> dict[ManifestRow, Facts]:
    """What each row's files say of that, and the manifest's column of dates."""
    recorded = {row: traits(own) for row, own in inputs.items()}
    for name in filter(DATE.fullmatch, sorted(columns.unread)):
        for row, day in _days(list(inputs), name).items():
            recorded[row]["recording date"] = day
    return recorded


def recording_caveats(
    recorded: Mapping[ManifestRow, Facts], labels: Labels, groups: Names, findings: Findings
) -> list[str]:
    """Those facts about the recordings, such as their format or date, that predict the label."""
    by_trait: dict[str, dict[ManifestRow, Any]] = defaultdict(dict)
    for row, own in recorded.items():
        for trait, value in own.items():
            by_trait[trait][row] = value
    telling = [t for t in sorted(by_trait) if predicts(*_once_a_group(by_trait[t], labels, groups))]
    if not telling:
        return []
    findings.notes.append(
        f"The label can be told from the recordings' {listed(telling)}. A model may learn how or "
        "when they were made, and not the disorder."
    )
    named = telling if len(telling) <= 3 else [telling[0], f"{len(telling) - 1} more traits"]
    return [f"{' and '.join(named)} predict{'s' * (len(named) == 1)} the label"]


def _days(rows: Sequence[ManifestRow], column: str) -> dict[ManifestRow, float]:
    """Since 1970, as the readers of files count them."""
    import pandas as pd

    cells = [row[column] for row in rows]
    readings = (
        pd.to_datetime(cells, errors="coerce", format="mixed", dayfirst=day_first, utc=True)
        for day_first in (False, True)
    )
    # With day and month swapped, a study's dates are scattered over the year.
    days = min(
        ((dates - pd.Timestamp(0, tz="UTC")) / pd.Timedelta(days=1) for dates in readings),
        key=lambda days: days.to_series().std(),
    )
    return {row: day for row, day in zip(rows, days, strict=True) if not np.isnan(day)}


def _once_a_group(
    values: Mapping[ManifestRow, Any], labels: Labels, groups: Names
) -> tuple[list[Any], list[Any]]:
    """A typical value for each group and label, as one person's samples are not independent."""
    gathered = defaultdict(list)
    for row, value in values.items():
        gathered[groups[row], labels.by_row[row]].append(value)
    typical = [sorted(own)[len(own) // 2] for own in gathered.values()]
    return typical, [label for _, label in gathered]
