"""Who is who in a manifest: by its columns' names, and by their contents."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any

from .association import NEARLY_ALWAYS, agreement
from .cells import NO_VALUE, is_number, read_names, spelling
from .columns import Columns
from .grouping import FOLDS, Link, Names, joined, largest
from .labels import Labels
from .names import COVARIATE, DATE, DIALOGUE, FEATURE
from .options import ManifestOptions
from .table import Findings, ManifestRow

NOT_BY_PERSON = "not split by person"

_HIGHEST_SCORE = 100


def person_links(
    inputs: Mapping[ManifestRow, Mapping[str, Any]],
    columns: Columns,
    options: ManifestOptions,
    findings: Findings,
) -> list[Link]:
    """The links of people, groups and dialogues. Those that name people have a caveat.

    A column that the user gave as the group comes first, and otherwise people do.
    """
    rows, group = list(inputs), columns.by_role.get("group")
    dialogue, is_chosen = columns.by_role.get("dialogue"), "group" in options.columns
    links = {
        name: Link(name, _read_people(rows, name, findings), not is_chosen, NOT_BY_PERSON)
        for name in columns.people
    }
    if group and (is_chosen or not links):
        is_person = group in links or not (links or DIALOGUE.fullmatch(group))
        names = _read_people(rows, group, findings)
        links[group] = Link(group, names, caveat=NOT_BY_PERSON if is_person else None)
    elif group:
        names = _read_people(rows, group, findings)
        # Beside a `pid` that names the posts, the group is still the person.
        are_ids = all(largest(link.names) == 1 for link in links.values())
        links[group] = Link(group, names, required=are_ids and len({*names.values()}) >= FOLDS)
    if dialogue:
        names = {row: own["dialogue"] for row, own in inputs.items() if "dialogue" in own}
        links[dialogue] = Link(dialogue, names)
    return list(links.values())


def _read_people(
    rows: Sequence[ManifestRow], column: str, findings: Findings
) -> dict[ManifestRow, str]:
    """As names, but 1.1 and 1.10 are two people."""
    names = read_names(rows, column, findings).items()
    return {row: row[column] if "." in name and is_number(name) else name for row, name in names}


def people_to_score(
    links: Sequence[Link],
    columns: Columns,
    labels: Labels,
    options: ManifestOptions,
    findings: Findings,
) -> dict[ManifestRow, str]:
    """Each row's person as written, if some have several rows and all have one label."""
    naming = _naming_people(columns, options)
    found = [link for link in links if link.what in naming and largest(link.names) > 1]
    if not found:
        return {}
    link = min(found, key=lambda link: len({*link.names.values()}))
    count = len({*link.names.values()})
    if len({(name, labels.by_row.get(row)) for row, name in link.names.items()}) > count:
        findings.notes.append(f"Scores are by sample, as a {link.what} may have several labels.")
        return {}
    findings.notes.append(
        f"Scores are by person: the mean of the predictions for each {link.what}."
    )
    written = {name: row[link.what] for row, name in link.names.items()}
    return {row: written[name] for row, name in link.names.items()}


def _naming_people(columns: Columns, options: ManifestOptions) -> Sequence[str]:
    """The columns that may name who is scored. A site or a dialogue is a group, but nobody."""
    group = columns.by_role.get("group")
    if not group or COVARIATE.fullmatch(group) or DIALOGUE.fullmatch(group):
        return columns.people
    is_chosen_person = "group" in options.columns and group in columns.people
    return [group] if is_chosen_person or not columns.people else columns.people


def check_for_hidden_people(
    rows: Sequence[ManifestRow],
    columns: Columns,
    links: Sequence[Link],
    labels: Labels,
    options: ManifestOptions,
    findings: Findings,
) -> None:
    """Refuse a column, unread or taken by a glob, whose values repeat and fix the label."""
    rows = [row for row in rows if row in labels.by_row]
    groups = joined(rows, *(link.names for link in links))
    globbed = (
        name
        for name in columns.features
        if name not in options.named_features and not FEATURE.fullmatch(name)
    )
    codes = (name for name in globbed if all(row[name].isdecimal() for row in rows))
    for column in (*columns.unread, *codes):
        if COVARIATE.fullmatch(column) or DATE.fullmatch(column):
            continue
        spelt = {cell: spelling(cell) for cell in {row[column] for row in rows}}
        names = {row: name for row in rows if (name := spelt[row[column]]) and name not in NO_VALUE}
        if _looks_like_people(names, groups, labels):
            findings.add(
                f"the column {column} looks like a person: its {len({*names.values()})} values "
                f"repeat, each with the same label. If it is one, add --group-column '{column}'; "
                f"if not, --ignore-columns '{column}'"
            )


def _looks_like_people(names: Mapping[ManifestRow, str], groups: Names, labels: Labels) -> bool:
    # With fewer values it is more likely a site, or a finer diagnosis.
    if len({*names.values()}) < max(FOLDS, len(labels.rows_by_class) + 2):
        return False
    if 3 * largest(names) > len(groups) or _is_measure(names, labels):
        return False
    once_a_group = {(name, labels.by_row[row], groups[row]) for row, name in names.items()}
    return agreement((name, label) for name, label, _ in once_a_group) >= NEARLY_ALWAYS


def _is_measure(names: Mapping[ManifestRow, str], labels: Labels) -> bool:
    """Whether they are numbers like a test's scores, from which a diagnosis may follow."""
    sizes = Counter(names.values())
    if not all(map(is_number, sizes)):
        return False
    if not all(name.isdecimal() for name in sizes):
        return True
    # People numbered class by class have as many rows each, or are counted off with no gaps.
    in_order = sorted(names, key=lambda row: (int(names[row]), labels.by_row[row]))
    changes = len([*groupby(labels.by_row[row] for row in in_order)])
    return (
        max(map(int, sizes)) <= _HIGHEST_SCORE
        and changes <= 2 * len({*labels.by_row.values()})
        and len({*sizes.values()}) > 2
        and not (max(map(int, sizes)) <= len(sizes) and min(sizes.values()) > 1)
    )
