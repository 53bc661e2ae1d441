"""A manifest's labels, and the target that they define."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ...errors import listed, plural
from ...specs.task import Target
from ..samples import Label
from .cells import read_names, read_numbers, spelling
from .options import ManifestOptions
from .table import Findings, ManifestRow

MAX_NUMBERED_CLASSES = 10  # with more different numbers, they are more likely measurements

_DIGITS = 9  # significant digits kept: spreadsheets change later ones
_NUMBER = re.compile(r"[+-]?[\d.,]*\d(e[+-]?\d+)?")
_OPPOSITES = [
    ("0", "1"),
    ("-1", "1"),
    ("false", "true"),
    ("no", "yes"),
    ("n", "y"),
    ("negative", "positive"),
    ("neg", "pos"),
]
_HEALTHY = re.compile(r"(healthy[ _-]?)?controls?|healthy|normal|hc|cc|cn|ctrl")


@dataclass(frozen=True)
class Labels:
    by_row: Mapping[ManifestRow, Label]  # lacks the rows that have a problem
    rows_by_class: Mapping[str, Sequence[ManifestRow]]  # in class order; empty for regression
    positive: str | None = None

    @property
    def target(self) -> Target:
        return Target(name="label", classes=tuple(self.rows_by_class), positive=self.positive)


def read_labels(
    rows: Sequence[ManifestRow], column: str, options: ManifestOptions, findings: Findings
) -> Labels:
    if options.kind == "regression":
        numbers = read_numbers(rows, column, findings)
        if (numbers == numbers[0]).all():
            findings.add(f"{column} is {numbers[0]:g} in every row, so there is nothing to learn")
        rounded = (float(f"{number:.{_DIGITS}g}") for number in numbers)
        return Labels(dict(zip(rows, rounded, strict=True)), {})

    names = read_names(rows, column, findings)
    rows_by_class = defaultdict(list)
    for row, name in names.items():
        rows_by_class[name].append(row)
    numbered = sum(bool(_NUMBER.fullmatch(name)) for name in rows_by_class)
    if numbered > MAX_NUMBERED_CLASSES and options.kind is None:
        findings.add(
            f"{column} has {numbered} different numbers: add --regression to predict the number, "
            "or --classification if each is a class"
        )
        return Labels(names, {})
    classes = sorted(rows_by_class, key=lambda name: (len(name) if name.isdecimal() else 0, name))
    if len(classes) == 1:
        findings.add(f"{column} is {classes[0]!r} in every row, so there is nothing to learn")
    positive = _positive(classes, column, options.positive, findings)
    return Labels(names, {name: rows_by_class[name] for name in classes}, positive)


def _positive(
    classes: Sequence[str], column: str, given: str | None, findings: Findings
) -> str | None:
    if given is not None:
        if len(classes) != 2 or spelling(given) not in classes:
            findings.add(
                f"--positive {given} must be one of exactly two classes, but {column} has "
                f"{plural(len(classes), 'value')}: {listed(classes)}"
            )
        return spelling(given)
    if len(classes) != 2:
        return None
    evident = [
        disorder
        for healthy, disorder in (classes, classes[::-1])
        if _means_absence(healthy, disorder, column)
    ]
    if len(evident) != 1:
        findings.notes.append(
            f"It is not evident whether {classes[0]!r} or {classes[1]!r} is the disorder, so "
            "precision, recall, f1 and specificity are left out. Name it with --positive."
        )
        return None
    findings.notes.append(f"The positive class is {evident[0]!r}; --positive changes it.")
    return evident[0]


def _means_absence(healthy: str, disorder: str, column: str) -> bool:
    """Whether the class `healthy` says that `disorder` is absent."""
    if (healthy, disorder) in _OPPOSITES:
        return not _HEALTHY.search(column)  # under "is_healthy", 1 is no disorder
    negated = re.fullmatch(rf"(non|not|no)[ _-]?{re.escape(disorder)}", healthy)
    return bool(negated or _HEALTHY.fullmatch(healthy)) and not _HEALTHY.fullmatch(disorder)
