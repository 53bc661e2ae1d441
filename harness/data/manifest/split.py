"""How a manifest is split: its protocol, its groups, and what to say beside its scores."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ...errors import plural
from ...specs.external import PROTOCOL
from ...specs.protocol_name import parse_protocol
from ...specs.task import Protocol
from .cells import is_number, spelling
from .columns import Columns
from .copies import copy_links
from .grouping import FOLDS, Grouping, Link, group_rows, joined
from .labels import Labels
from .options import ManifestOptions
from .partition import Part, check_cross_validation, check_given_split, read_parts
from .people import NOT_BY_PERSON, check_for_hidden_people, people_to_score, person_links
from .segments import whole_digests
from .table import Findings, ManifestRow

STRICT = Protocol(
    name="strict",
    summary=f"stratified {FOLDS}-fold, with each person and all copies of a sample together",
    version=2,
    scheme="k_fold",
    folds=FOLDS,
)
K_FOLD = STRICT.replace(name="k_fold", summary=f"stratified {FOLDS}-fold, {NOT_BY_PERSON}")
GIVEN = Protocol(
    name="given", summary="the manifest's split column", version=2, scheme="official_split"
)


@dataclass(frozen=True)
class Split:
    protocol: Protocol
    groups: Mapping[ManifestRow, int]
    units: Mapping[ManifestRow, int]  # what is independent: the people if named, else the groups
    copies: Mapping[ManifestRow, str]  # a name, for the rows that have a copy
    people: Mapping[ManifestRow, str]  # empty unless they are what is scored
    parts: Mapping[ManifestRow, Part]  # empty under cross-validation
    caveats: Sequence[str]

    def answers(self, asked: str | None) -> str | None:
        """The protocol to run. The manifest decides which kind of cross-validation it gets."""
        return self.protocol.name if asked in (STRICT.name, K_FOLD.name, PROTOCOL) else asked


def plan_split(
    inputs: Mapping[ManifestRow, Mapping[str, Any]],
    columns: Columns,
    labels: Labels,
    options: ManifestOptions,
    protocol: str | None,
    findings: Findings,
) -> Split:
    rows, column = list(inputs), columns.by_role
    wants_folds = parse_protocol(protocol or "")[0] in (STRICT.name, K_FOLD.name)
    is_test_set = protocol == PROTOCOL  # it is never split, so it may be of any size
    has_split = "split" in column and not (wants_folds or is_test_set)
    parts = read_parts(rows, column["split"], findings) if has_split else {}

    people = person_links(inputs, columns, options, findings)
    check_for_hidden_people(rows, columns, people, labels, options, findings)
    if columns.recordings and "start" not in column:
        _check_whole_files(rows, columns, labels, findings)
    files = _file_links(inputs, columns, required=not people) if "start" in column else []
    copies = copy_links(inputs, labels, has_people=bool(people), has_split=has_split)
    grouping = group_rows(rows, [*people, *files, *copies], labels, parts)
    if has_split:
        check_given_split(parts, grouping, labels, column.get("dialogue"), findings)
    elif not is_test_set:
        check_cross_validation(grouping, labels, column.get("dialogue"), findings)

    knows_people = any(link.caveat == NOT_BY_PERSON for link in people)
    caveats = [] if knows_people else [NOT_BY_PERSON]
    caveats += sorted({link.caveat for link in grouping.parted if link.caveat} - {*caveats})
    findings.notes += [] if is_test_set else _describe(grouping, knows_people=knows_people)
    chosen = GIVEN if has_split else K_FOLD if NOT_BY_PERSON in caveats else STRICT
    kept_copies = [link for link in copies if link not in grouping.parted]
    scored = (
        {}
        if NOT_BY_PERSON in caveats
        else people_to_score(people, columns, labels, options, findings)
    )
    named = [link for link in people if link.what in columns.people]
    units = joined(rows, *(link.names for link in named or grouping.kept))
    tied = _name_copies(rows, kept_copies)
    return Split(chosen, grouping.groups, units, tied, scored, parts, caveats)


def _check_whole_files(
    rows: Sequence[ManifestRow], columns: Columns, labels: Labels, findings: Findings
) -> None:
    """Rows that name one file, and differ in their labels or numbers, seem to be parts of it."""
    numeric = [n for n in columns.unread if all(is_number(spelling(row[n])) for row in rows)]
    for name in columns.recordings:
        distinct = {(row[name], labels.by_row.get(row), *(row[n] for n in numeric)) for row in rows}
        sizes = Counter(file for file, *_ in distinct)
        if 2 * sum(size > 1 for size in sizes.values()) > len(sizes):
            findings.add(
                f"most {name} files have several rows that differ. If the rows are parts of them, "
                "name the times in seconds with --start-column and --end-column; if they are "
                "raters' labels, give each file one row"
            )


def _file_links(
    inputs: Mapping[ManifestRow, Mapping[str, Any]], columns: Columns, *, required: bool
) -> list[Link]:
    """The parts of one recording have its people and its room in common, under any file name."""

    def file_of(row: ManifestRow, name: str) -> Hashable:
        parts = (inputs[row].get(role) for role, own in columns.by_role.items() if own == name)
        return tuple(whole_digests(parts)) or spelling(row[name])  # if it could not be read

    caveat = None if columns.people else NOT_BY_PERSON
    return [
        Link(f"{name} file", {row: file_of(row, name) for row in inputs}, required, caveat)
        for name in columns.recordings
    ]


def _name_copies(rows: Sequence[ManifestRow], links: Sequence[Link]) -> dict[ManifestRow, str]:
    first = joined(rows, *(link.names for link in links))
    sizes = Counter(first.values())
    return {row: str(number) for row, number in first.items() if sizes[number] > 1}


def _describe(grouping: Grouping, *, knows_people: bool) -> list[str]:
    notes = []
    if grouping.kept:
        kept = " and each ".join(link.what for link in grouping.kept)
        count = plural(len({*grouping.groups.values()}), "group")
        notes.append(f"The split keeps each {kept} on one side ({count}).")
    notes += [
        f"It does not keep each {link.what} on one side: the rows could not be split then."
        for link in grouping.parted
    ]
    if not knows_people:
        notes.append(
            f"Nothing says who is who, so the scores are labelled {NOT_BY_PERSON!r}: they are too "
            "high if a person has several samples. Name the person's column with --group-column."
        )
    return notes
