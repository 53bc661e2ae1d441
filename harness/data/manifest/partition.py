"""A manifest's groups and splits: reading them, and checking that they can be used."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from typing import Literal, TypeVar

from ...errors import listed, plural
from ..folds import LOPSIDED
from .cells import read_names
from .grouping import FOLDS, Grouping, Link, largest, parted_groups
from .labels import Labels
from .people import NOT_BY_PERSON
from .table import Findings, ManifestRow, places

Part = Literal["train", "validation", "test"]
K = TypeVar("K")

_PARTS: dict[str, Part] = {
    **dict.fromkeys(["train", "training"], "train"),
    **dict.fromkeys(["validation", "valid", "val", "dev", "devel", "development"], "validation"),
    **dict.fromkeys(["test", "testing"], "test"),
}


def read_parts(
    rows: Sequence[ManifestRow], column: str, findings: Findings
) -> dict[ManifestRow, Part]:
    parts = {}
    for row, name in read_names(rows, column, findings).items():
        if name in _PARTS:
            parts[row] = _PARTS[name]
        else:
            findings.add(f"{column} is {row[column]!r}, not train, validation or test", row)
    for part in ("train", "test"):
        if part not in parts.values():
            findings.add(
                f"no row has the {column} {part}: mark some, or cross-validate with "
                "--protocol strict"
            )
    return parts


def check_given_split(
    parts: Mapping[ManifestRow, Part],
    grouping: Grouping,
    labels: Labels,
    dialogue: str | None,
    findings: Findings,
) -> None:
    for link in grouping.kept:
        if not link.required or not (parted := parted_groups(link.names, parts)):
            continue
        members = _rows_by(link.names)
        sides = _rows_by({row: parts[row] for row in members[parted[0]] if row in parts})
        where = " and ".join(f"{part} ({rows[0].place})" for part, rows in sides.items())
        named = isinstance(parted[0], str)
        which = f"the {link.what} {parted[0]!r}" if named else f"a {link.what}"
        others = listed([repr(name) if named else members[name][0].place for name in parted[1:]])
        by_dialogue = dialogue and link.caveat == NOT_BY_PERSON and _by_dialogue(dialogue)
        findings.add(
            f"{which} is on both sides of the split, in {where}{others and f'. So are {others}'}: "
            f"move each to one side, or {by_dialogue or 'cross-validate with --protocol strict'}"
        )
    for name, rows in labels.rows_by_class.items():
        if "train" in parts.values() and all(parts.get(row) != "train" for row in rows):
            findings.add(f"{places(rows)}: {_class(name, labels)} is not in the train split")


def check_cross_validation(
    grouping: Grouping, labels: Labels, dialogue: str | None, findings: Findings
) -> None:
    groups, links = grouping.groups, [link for link in grouping.kept if link.required]
    count, most = len({*groups.values()}), largest(groups)
    is_chained = most > max((largest(link.names) for link in links), default=most)
    if is_chained and (count < FOLDS or 2 * most > len(groups)):
        findings.add(_chained(links, most, len(groups), dialogue))
    elif count < FOLDS and links:
        findings.add(
            f"{FOLDS} folds cannot be made from {plural(count, 'group')} of "
            f"{listed([link.what for link in links])}. The group is the speaker or author, not "
            "the diagnosis: name it with --group-column, and a column that is no person "
            "with --ignore-columns. With so few people, give a split column"
        )
    elif FOLDS * most > LOPSIDED * len(groups) and links:
        ((group, _),) = Counter(groups.values()).most_common(1)
        findings.notes.append(
            f"The folds are lopsided: one group has {most} of the {len(groups)} rows "
            f"({places(_rows_by(groups)[group][:1])} among them)."
        )
    for name, rows in labels.rows_by_class.items():
        if len(rows) < FOLDS:
            findings.add(
                f"{places(rows)}: {_class(name, labels)} has {plural(len(rows), 'sample')} for "
                f"{FOLDS} folds: correct, merge or remove it"
            )


def _chained(links: Sequence[Link], most: int, total: int, dialogue: str | None) -> str:
    cause = (
        f"{FOLDS} even folds cannot be made: keeping each "
        f"{' and each '.join(link.what for link in links)} on one side joins {most} of the "
        f"{total} rows into one group"
    )
    if not dialogue:
        return (
            f"{cause}. Name the person with --group-column, or a column that is none with "
            "--ignore-columns, and remove any copies"
        )
    return (
        f"{cause}. A speaker's name must not be a role, such as A or patient. If the same people "
        f"meet again, split by speaker without the dialogue's columns, or {_by_dialogue(dialogue)}"
    )


def _by_dialogue(column: str) -> str:
    return f"split by dialogue with --group-column '{column}', which is labelled {NOT_BY_PERSON!r}"


def _class(name: str, labels: Labels) -> str:
    """Names the class, with a suggestion: a rare class is often a typo for a common one."""
    common = [other for other, rows in labels.rows_by_class.items() if len(rows) >= FOLDS]
    nearest = get_close_matches(name, [other for other in common if other != name], n=1)
    return f"the class {name[:60]!r}" + (f" (a slip for {nearest[0]!r}?)" if nearest else "")


def _rows_by(values: Mapping[ManifestRow, K]) -> dict[K, list[ManifestRow]]:
    rows = defaultdict(list)
    for row, value in values.items():
        rows[value].append(row)
    return rows
