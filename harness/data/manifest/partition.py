"""A manifest's groups and splits: reading them, and checking that they can be used."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from typing import Literal, TypeVar

from ...errors import plural
from ..groups import connected_components
from .cells import read_names
from .labels import Labels
from .table import Findings, ManifestRow, places

FOLDS = 5

Part = Literal["train", "validation", "test"]
Links = Mapping[
    str, Mapping[ManifestRow, str]
]  # the rows' groups and, if they have them, dialogues
K = TypeVar("K")

_PARTS: dict[str, Part] = {
    **dict.fromkeys(["train", "training"], "train"),
    **dict.fromkeys(["validation", "valid", "val", "dev", "devel", "development"], "validation"),
    **dict.fromkeys(["test", "testing"], "test"),
}


def read_groups(
    rows: Sequence[ManifestRow], column: str, findings: Findings
) -> dict[ManifestRow, str]:
    groups = read_names(rows, column, findings)
    findings.notes.append(
        f"The split keeps each {column} on one side ({plural(len({*groups.values()}), 'group')})."
    )
    return groups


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
    parts: Mapping[ManifestRow, Part], links: Links, labels: Labels, findings: Findings
) -> None:
    for kind, names in links.items():
        for name, members in _rows_by(names).items():
            sides = _rows_by({row: parts[row] for row in members if row in parts})
            if len(sides) > 1:
                where = " and ".join(f"{part} ({places(rows)})" for part, rows in sides.items())
                findings.add(
                    f"the {kind} {name!r} is on both sides of the split, in {where}: move its rows "
                    "to one side, or cross-validate with --protocol strict"
                )
    for name, rows in labels.rows_by_class.items():
        if "train" in parts.values() and all(parts.get(row) != "train" for row in rows):
            findings.add(f"{places(rows)}: {_class(name, labels)} is not in the train split")


def check_cross_validation(links: Links, labels: Labels, findings: Findings) -> None:
    linked = dict.fromkeys(row for names in links.values() for row in names)
    joined = connected_components(
        [{kind: names.get(row) for kind, names in links.items()} for row in linked]
    )
    if 0 < (count := len(set(joined))) < FOLDS:
        meaning = (
            "Dialogues that share a speaker are one group, so a speaker's name must not be a role, "
            "such as A or patient"
            if "dialogue" in links
            else "The group is the speaker or author, not the diagnosis"
        )
        findings.add(
            f"{FOLDS} folds cannot be made from {plural(count, 'group')}. {meaning}. With so few, "
            "give a split column"
        )
    for name, rows in labels.rows_by_class.items():
        if len(rows) < FOLDS:
            findings.add(
                f"{places(rows)}: {_class(name, labels)} has {plural(len(rows), 'sample')} for "
                f"{FOLDS} folds: correct, merge or remove it"
            )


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
