"""A manifest's labels, and the target that they define."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ...errors import listed
from ...specs.task import Target
from ..classes import parse_classes
from ..samples import Label
from .cells import is_number, read_names, read_numbers, spelling
from .names import SCALE
from .options import ManifestOptions
from .positive import choose_positive
from .table import Findings, ManifestRow

MAX_NUMBERED_CLASSES = 10  # with more different numbers, they are more likely measurements

_DIGITS = 9  # significant digits kept: spreadsheets change later ones
_LIST_MARKS = re.compile(r"""[][(){}'"]""")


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
    levels, lists = findings.manifest.levels, []
    if options.classes:
        class_of = parse_classes(options.classes)
        names = {row: class_of[name] for row, name in names.items()}
        levels = {label: text for label, text in levels.items() if class_of.get(label) == label}
    elif lists := _lists(names, column):
        if options.kind is None:
            findings.add(
                f"{column} has lists such as {listed([*map(repr, lists[:3])])}, and a sample has "
                "one label. If each list is a class, add --classification; if they are numbers "
                "with decimal commas, --regression"
            )
        names = {
            row: row[column] if row[column] in lists and is_number(name) else name
            for row, name in names.items()
        }
    rows_by_class = defaultdict(list)
    for row, name in names.items():
        rows_by_class[name].append(row)
    numbered = [*filter(is_number, rows_by_class)]
    if not (options.kind or options.classes or lists) and _look_measured(numbered, column):
        findings.add(
            f"{column} has {len(numbered)} different numbers: add --regression to predict the "
            "number, or --classification if each is a class"
        )
        return Labels(names, {})
    classes = sorted(rows_by_class, key=lambda name: (len(name) if name.isdecimal() else 0, name))
    if len(classes) == 1:
        findings.add(f"{column} is {classes[0]!r} in every row, so there is nothing to learn")
    positive = choose_positive(classes, column, options.positive, levels, findings)
    return Labels(names, {name: rows_by_class[name] for name in classes}, positive)


def _lists(names: Mapping[ManifestRow, str], column: str) -> list[str]:
    """The cells that hold several classes, such as "sad;angry" or "0,2"."""
    name_of = {row[column]: name for row, name in names.items()}
    items = {cell: re.split(r"[,;|]", _LIST_MARKS.sub("", cell)) for cell in name_of}
    classes = {spelling(own[0]) for own in items.values() if len(own) == 1}
    several = [cell for cell, own in items.items() if len(own) > 1]
    if all(re.fullmatch(r"-?\d+,[05]", cell) for cell in several):
        return []  # whole and half points
    with_comma = Counter(name_of[cell] for cell in several if is_number(name_of[cell]))
    return sorted(
        cell
        for cell in several
        if classes.issuperset(map(spelling, items[cell])) or with_comma[name_of[cell]] > 1
    )


def _look_measured(numbers: Sequence[str], column: str) -> bool:
    """Whether they are more like a test's scores than like codes, which count from 0 or 1."""
    if len(numbers) <= 2:
        return False
    if len(numbers) > MAX_NUMBERED_CLASSES or (len(numbers) > 4 and SCALE.fullmatch(column)):
        return True
    whole = sorted(int(number) for number in numbers if number.removeprefix("-").isdecimal())
    is_counted = len(whole) == len(numbers) and whole[-1] - whole[0] <= len(whole)
    return not whole or whole[0] > 1 or (len(numbers) > 5 and not is_counted)
