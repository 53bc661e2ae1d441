"""A BIDS folder as a manifest, with a row for each EEG recording."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ...errors import BenchError, Problems, listed, plural
from ...io.eeg_formats import READERS
from .bids_channels import with_channels
from .bids_tables import PARTICIPANT, Cells, Tables
from .options import ManifestOptions
from .selection import keep_classes
from .table import Manifest, ManifestRow

if TYPE_CHECKING:
    from mne_bids import BIDSPath

Recordings = Mapping[Path, "BIDSPath"]

# Others have a role only by request: here `group` is a diagnosis, and `onset` that of an illness.
_ROLES_BY_NAME = {PARTICIPANT, "eeg", "label", "split"}
_NONE = "n/a"  # the task or session of a recording whose name has none


def from_bids(source: str, folder: Path, options: ManifestOptions) -> Manifest:
    root, problems = folder.resolve(), Problems(source)
    recordings = _find_recordings(root, problems)
    if not recordings:
        problems.raise_if_any()
        raise BenchError(
            f"{source} has no EEG recording where BIDS puts them, such as "
            f"sub-01/eeg/sub-01_task-rest_eeg.edf. The formats are {', '.join(READERS)}."
        )
    recordings = _choose(source, recordings, "session", options.bids_sessions)
    recordings = _choose(source, recordings, "task", options.bids_tasks)
    if len(tasks := _values(recordings, "task")) > 1 and not options.bids_tasks:
        raise BenchError(f"{source} has several tasks: {listed(tasks)}. Choose with --bids-task.")

    tables = Tables(root, options.encoding, problems)
    notes = _describe(recordings, tables)
    cells = {
        path: tables.cells(name)
        | {PARTICIPANT: f"sub-{name.subject}", "eeg": path.relative_to(root).as_posix()}
        | ({"session_id": f"ses-{name.session}"} if name.session else {})
        | ({"task": _value(name, "task")} if len(tasks) > 1 else {})
        for path, name in recordings.items()
    }
    blank = {column: "" for own in (tables.columns, *cells.values()) for column in own}
    by_request = frozenset(blank) - _ROLES_BY_NAME
    if "id" not in blank and len(_values(recordings, "subject")) == len(recordings):
        blank["id"] = ""  # predictions then go by the participant's name, and not the file's
        cells = {path: own | {"id": own[PARTICIPANT]} for path, own in cells.items()}
    if (label := options.column("label")) in blank:
        missing = (name for path, name in recordings.items() if label not in cells[path])
        for cause in dict.fromkeys(tables.why_missing(name, label) for name in missing):
            problems.add(cause)
        cells = _labelled(cells, label, options, notes, problems)
    manifest = Manifest(
        source,
        root.relative_to(tables.study.parent).as_posix(),
        root,
        list(blank),
        [ManifestRow(path.name, blank | own) for path, own in cells.items()],
        notes=notes,
        problems=problems.found,
        by_request=by_request,
        levels=tables.levels(label),
    )
    manifest = keep_classes(manifest, options)
    kept = [root / row["eeg"] for row in manifest.rows]
    return with_channels(manifest, {path: recordings[path] for path in kept}, options)


def _describe(recordings: Recordings, tables: Tables) -> list[str]:
    people = _values(recordings, "subject")
    note = f"BIDS: {plural(len(recordings), 'recording')} of {plural(len(people), 'participant')}."
    for entity in ("task", "session"):
        if (values := _values(recordings, entity)) != [_NONE]:
            note += f" {entity.capitalize()}: {listed(values)}."
    if others := tables.other_participants(people):
        return [note, f"Left out, as they have no such recording: {listed(others)}."]
    return [note]


def _labelled(
    cells: dict[Path, Cells],
    label: str,
    options: ManifestOptions,
    notes: list[str],
    problems: Problems,
) -> dict[Path, Cells]:
    """Those whose label is not n/a. A score often is, for a whole group; a diagnosis seldom."""
    labelled = {path: own for path, own in cells.items() if own.get(label)}
    if lacking := listed([path.name for path, own in cells.items() if own.get(label) == ""]):
        if labelled and (options.classes or options.kind == "regression"):
            notes.append(f"Left out, as their {label} is n/a: {lacking}.")
        else:
            problems.add(
                f"{label} is n/a for {lacking}: fill it in, or name the labels to keep with "
                "--classes"
            )
    if not labelled:
        problems.raise_if_any()
    return labelled


def _find_recordings(root: Path, problems: Problems) -> Recordings:
    """Not by `mne_bids.find_matching_paths`, which skips unfetched and misnamed files silently."""
    from mne_bids import get_bids_path_from_fname

    recordings = {}
    for path in sorted([*root.glob("sub-*/eeg/[!.]*"), *root.glob("sub-*/ses-*/eeg/[!.]*")]):
        if path.suffix.lower() not in READERS or not path.stem.endswith("_eeg"):
            continue
        with problems.at(path.relative_to(root).as_posix()):
            try:
                name = get_bids_path_from_fname(path, check=False).update(root=root)
            except (KeyError, ValueError) as error:
                raise BenchError(f"its name is not valid in BIDS: {error.args[0]}") from error
            if name.directory != path.parent:
                raise BenchError("its name and its folder differ in the subject or the session")
            recordings[path] = name
    return recordings


def _value(name: "BIDSPath", entity: str) -> str:
    return name.entities[entity] or _NONE


def _values(recordings: Recordings, entity: str) -> list[str]:
    return sorted({_value(name, entity) for name in recordings.values()})


def _choose(source: str, recordings: Recordings, entity: str, wanted: Sequence[str]) -> Recordings:
    """Those of the wanted tasks or sessions, which may be written as in a file's name."""
    if not wanted:
        return recordings
    chosen, values = {each.split("-")[-1].lower() for each in wanted}, _values(recordings, entity)
    if absent := sorted(chosen.difference(map(str.lower, values))):
        raise BenchError(f"{source} has no {entity} {listed(absent)}. It has {listed(values)}.")
    return {p: name for p, name in recordings.items() if _value(name, entity).lower() in chosen}
