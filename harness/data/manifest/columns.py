"""Which column of a manifest holds what."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase

from ...errors import listed
from ..dialogues import DIALOGUE_INPUTS
from ..modalities import MODALITIES
from .names import BOOKKEEPING, FEATURE, GROUP, PERSON, PLAIN_START, TIMES
from .options import ALL_ROLES, INPUT_ROLES, ROLES, TIME_ROLES, ManifestOptions, flag
from .table import Findings, Manifest

_ATTRIBUTES = ("gender", "sex", "age", "age_group")
_YES_OR_NO = {"0", "1", "y", "n", "yes", "no", "true", "false"}


@dataclass(frozen=True)
class Columns:
    by_role: Mapping[str, str]  # only the roles that the manifest has
    features: tuple[str, ...]  # in order of name, so that moving a column changes nothing
    attributes: tuple[str, ...] = ()  # they describe the speaker, for `bench analyze`
    people: tuple[str, ...] = ()  # those that name the person, by their own names
    unread: tuple[str, ...] = ()  # without those that the user ignores

    @property
    def inputs(self) -> tuple[str, ...]:
        roles = (role for role in INPUT_ROLES if role in self.by_role)
        return (*roles, *(["features"] if self.features else []))

    @property
    def recordings(self) -> tuple[str, ...]:
        return _recordings(self.by_role)

    @property
    def naming(self) -> tuple[str, ...]:
        """Those by which the user knows a row, the best first."""
        return (*filter(None, [self.by_role.get("id")]), *self.recordings, *self.people)

    @property
    def dialogue_inputs(self) -> tuple[str, ...]:
        return tuple(role for role in DIALOGUE_INPUTS if role in self.by_role)


def find_columns(
    manifest: Manifest, options: ManifestOptions, findings: Findings, *, labelled: bool = True
) -> Columns:
    """Only a `labelled` manifest must have a label column."""
    has = f"The columns are {listed(manifest.columns)}"
    manifest, ignored = _without_ignored(manifest, options, findings)
    for role in ALL_ROLES:
        needed = role in options.columns or (labelled and role == "label")
        if needed and (name := options.column(role)) not in manifest.columns:
            findings.add(f"there is no column {name!r}: name it with {flag(role)}. {has}")
    by_role = _find_roles(
        ROLES, manifest, options, {options.column(role) for role in options.columns}
    )
    if _only_names_videos(manifest, by_role, options):
        del by_role["video"]
    if labelled and "label" in manifest.columns and "label" not in by_role:
        findings.add("the column 'label' has another role: name the label with --label-column")

    unassigned = [name for name in manifest.columns if name not in by_role.values()]
    by_name = [name for name in unassigned if name not in manifest.by_request]
    if labelled and "group" not in by_role and "group" not in options.columns:
        by_role |= _one("group", [*filter(GROUP.fullmatch, by_name)], findings)
    by_role |= _dialogue_roles(manifest, by_role, options, findings)
    by_role |= _time_roles(manifest, by_role, by_name, options, findings)
    for role in (*INPUT_ROLES, *DIALOGUE_INPUTS, "split", "group"):
        if role in by_role and by_role[role] == by_role.get("label"):
            findings.add(f"the column {by_role[role]!r} cannot be both the label and the {role}")
    attributes = tuple(name for name in _ATTRIBUTES if name in unassigned)
    features = _features(manifest, by_role, options, findings)
    people = _people(manifest, by_role, {*unassigned} - {*features})
    read = {*by_role.values(), *features, *people}
    unread = tuple(name for name in unassigned if name not in read and name not in attributes)
    columns = Columns(by_role, features, attributes, people, unread)
    if not columns.inputs and not options.features and not options.columns.keys() & {*INPUT_ROLES}:
        findings.add(
            f"there is no {_either(INPUT_ROLES)} column. "
            f"Name one with {_either([*map(flag, INPUT_ROLES)])}, "
            f"or take all other columns as features with --features '*'. {has}"
        )
    findings.raise_if_any()

    if columns.features:
        findings.notes.append(f"Feature columns: {listed(columns.features)}.")
    if in_dialogue := [by_role[role] for role in columns.dialogue_inputs]:
        findings.notes.append(f"Columns for models that read dialogues: {listed(in_dialogue)}.")
    if described := [name for name in attributes if name not in read]:
        findings.notes.append(f"Columns for a floor and for `bench analyze`: {listed(described)}.")
    if unread or ignored:
        findings.notes.append(f"Columns not read: {listed([*unread, *ignored])}.")
    return columns


def names_an_input(name: str, options: ManifestOptions) -> bool:
    return name in map(options.column, INPUT_ROLES) or _is_feature(name, options)


def _either(names: Sequence[str]) -> str:
    return f"{', '.join(names[:-1])} or {names[-1]}"


def _one(role: str, names: Sequence[str], findings: Findings) -> dict[str, str]:
    if len(names) > 1:
        findings.add(f"{listed(names)} could each be the {role}: leave one with --ignore-columns")
    return {role: names[0]} if names else {}


def _without_ignored(
    manifest: Manifest, options: ManifestOptions, findings: Findings
) -> tuple[Manifest, list[str]]:
    ignored = []
    for pattern in options.ignore_columns:
        ignored += (found := [name for name in manifest.columns if _matches(name, pattern)])
        if not found:
            findings.add(f"--ignore-columns {pattern} matches none of {listed(manifest.columns)}")
    return replace(manifest, columns=[n for n in manifest.columns if n not in ignored]), ignored


def _recordings(by_role: Mapping[str, str]) -> tuple[str, ...]:
    names = (by_role[r] for r in INPUT_ROLES if r in by_role and MODALITIES[r].is_recording)
    return tuple(dict.fromkeys(names))  # one column may hold both the video and the audio


def _only_names_videos(
    manifest: Manifest, by_role: Mapping[str, str], options: ManifestOptions
) -> bool:
    """Beside another input, a column called video may hold ids or links, and no files."""
    if "video" not in by_role or "video" in options.columns:
        return False
    has_others = len(by_role.keys() & {*INPUT_ROLES}) > 1 or any(
        _is_feature(name, options) for name in manifest.columns
    )
    cells = (cell.lower() for cell in manifest.column(by_role["video"]))
    return has_others and not any(cell.endswith(MODALITIES["video"].suffixes) for cell in cells)


def _find_roles(
    roles: Sequence[str], manifest: Manifest, options: ManifestOptions, taken: Collection[str]
) -> dict[str, str]:
    """A column that is `taken` gets no role by name: "group" may hold the label."""
    taken = {*taken, *manifest.by_request}
    unclaimed = (name for name in manifest.columns if name not in taken)
    by_name = {re.sub(r"[ -]", "_", name): name for name in unclaimed}  # "Turn order" too
    found = {
        role: options.column(role) if role in options.columns else by_name.get(role)
        for role in roles
    }
    return {role: name for role, name in found.items() if name and name in manifest.columns}


def _dialogue_roles(
    manifest: Manifest, by_role: Mapping[str, str], options: ManifestOptions, findings: Findings
) -> dict[str, str]:
    """Outside dialogues, speaker and gender are inputs only if the user names their columns."""
    taken = {name for role, name in by_role.items() if role != "group"}
    found = _find_roles(DIALOGUE_INPUTS, manifest, options, taken)
    if "dialogue" in found and "turn_order" in found:
        return found
    named = {role: name for role, name in found.items() if role in options.columns}
    if "dialogue" in named or found.get("dialogue") not in (None, by_role.get("group")):
        findings.add(
            f"the turns of a {found['dialogue']} have no order: add a column turn_order that "
            "numbers them, or name it with --turn-order-column. To keep each on one side of the "
            f"split and no more, give --group-column {found['dialogue']}"
        )
    elif "turn_order" in named:
        findings.add("--turn-order-column needs a column dialogue: name it with --dialogue-column")
    return named


def _time_roles(
    manifest: Manifest,
    by_role: Mapping[str, str],
    unassigned: Sequence[str],
    options: ManifestOptions,
    findings: Findings,
) -> dict[str, str]:
    """The columns that say which part of its recording a row is: a start, and an end or length."""
    named = {role: options.column(role) for role in TIME_ROLES if role in options.columns}
    if not (recordings := _recordings(by_role)):
        if named:
            findings.add("a start and an end cut audio, video or EEG, and the manifest has none")
        return {}
    files = manifest.column(recordings[0])
    repeats, free = len({*files}) < len(files), [n for n in unassigned if n not in named.values()]
    names = {role: [*filter(pattern.fullmatch, free)] for role, pattern in TIMES.items()}
    if names["duration"] and not (names["start"] or "start" in named):
        names["start"], names["end"] = [n for n in names["end"] if "offset" in n], []  # as in NeMo
    if not repeats:
        names["start"] = [*filter(PLAIN_START.fullmatch, names["start"])]
    for role, name in named.items():
        is_length = role == "end" and TIMES["duration"].fullmatch(name)
        names |= {"end": [], "duration": [name]} if is_length else {role: [name]}

    if not (names["start"] or named):
        return {}
    other = "end" if names["end"] else "duration"
    found = _one("start", names["start"], findings) | _one(other, names[other], findings)
    if len(found) < 2 and (named or repeats):
        lacking = "end" if "start" in found else "start"
        findings.add(f"the rows' parts have no {lacking}: name its column with {flag(lacking)}")
    return found if len(found) == 2 else {}


def _people(
    manifest: Manifest, by_role: Mapping[str, str], unassigned: Collection[str]
) -> tuple[str, ...]:
    """Left unread, a column such as `speaker` would put one person on both sides of a split."""
    candidates = {*unassigned, *(by_role[role] for role in ("group", "id") if role in by_role)}
    people = {
        name
        for name in filter(PERSON.fullmatch, candidates)
        if not all(row[name].lower() in _YES_OR_NO for row in manifest.rows)  # as "patient" may be
    }
    return tuple(sorted({*people, *filter(None, [by_role.get("speaker")])}))


def _is_feature(name: str, options: ManifestOptions) -> bool:
    if not options.features:
        return bool(FEATURE.fullmatch(name))
    return any(_matches(name, pattern) for pattern in options.features)


def _matches(name: str, pattern: str) -> bool:
    # Brackets are literal: openSMILE's names have them.
    return fnmatchcase(name, pattern.lower().replace("[", "[[]"))


def _features(
    manifest: Manifest, by_role: Mapping[str, str], options: ManifestOptions, findings: Findings
) -> tuple[str, ...]:
    named = options.named_features
    for role, name in by_role.items():
        if name in named:
            findings.add(f"the column {name!r} cannot be both the {role} and a feature")
    features = [
        name
        for name in manifest.columns
        if _is_feature(name, options) and name not in by_role.values()
        if options.features or name not in manifest.by_request
        if name in named or not BOOKKEEPING.fullmatch(name)
    ]
    for pattern in sorted(named.difference(by_role.values(), features)):
        if not any(_matches(name, pattern) for name in features):
            findings.add(
                f"--features {pattern} matches no feature among {listed(manifest.columns)}"
            )
    return tuple(sorted(features))
