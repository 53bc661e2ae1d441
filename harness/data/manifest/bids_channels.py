"""Which channels of a BIDS folder's recordings are read, by their channels.tsv.

Patients often have more bad channels than controls, and a model can tell an interpolated channel
from a recorded one. So by default, a channel that is bad in any recording is left out of all.
"""

import re
from collections.abc import Mapping
from dataclasses import replace
from glob import escape
from pathlib import Path
from statistics import mode
from typing import TYPE_CHECKING, NamedTuple

from ...errors import BenchError, listed, plural
from ...io.eeg_channels import channel_key
from ...io.eeg_file import read_eeg
from ...io.eeg_recording import Recording
from .bids_tables import read_tsv
from .options import ManifestOptions
from .table import Manifest

if TYPE_CHECKING:
    from mne_bids import BIDSPath

_EEG_TYPES = {"eeg", "ecog", "seeg", "dbs"}
_LONGEST_LINK = 1024  # bytes


class _Channels(NamedTuple):
    eeg: frozenset[str]
    bad: frozenset[str]


def with_channels(
    manifest: Manifest, recordings: Mapping[Path, "BIDSPath"], options: ManifestOptions
) -> Manifest:
    """The manifest with a reader of its recordings, and with what there is to say about them."""
    notes, problems, stated = [*manifest.notes], [*manifest.problems], {}
    for path in recordings:
        if sidecar := _channels_table(path, manifest.folder):
            try:
                stated[path] = _read_channels(sidecar, options.encoding)
            except BenchError as error:
                problems.append(str(error))
    if stated and (unstated := [path.name for path in recordings if path not in stated]):
        notes.append(f"Without a channels.tsv, all channels count as good in {listed(unstated)}.")

    wanted = frozenset(map(channel_key, options.eeg_channels))
    if stated and not wanted:
        wanted = mode(own.eeg for own in stated.values())
        common = wanted.intersection(*(own.eeg for own in stated.values()))
        if 2 * len(common) >= len(wanted):
            wanted = common
        else:  # the reader then names the recordings that lack some
            problems.append(
                f"the recordings have {plural(len(common), 'EEG channel')} in common, of the usual "
                f"{len(wanted)}: remove those that lack the rest, or choose with --eeg-channels"
            )

    bad = sorted(wanted & {name for own in stated.values() for name in own.bad})
    affected = plural(sum(not own.bad.isdisjoint(bad) for own in stated.values()), "recording")
    interpolated = bad if options.interpolate_bad_channels or options.eeg_channels else []
    if interpolated:
        notes.append(f"Bad channels are interpolated in {affected}: {listed(bad)}.")
    elif 2 * len(bad) > len(wanted):
        problems.append(
            f"{len(bad)} of the {len(wanted)} channels are bad in some recording, too many to "
            "leave out of all: add --interpolate-bad-channels, or choose with --eeg-channels"
        )
    elif bad:
        wanted = wanted.difference(bad)
        notes.append(f"Channels that are bad in {affected} are left out of all: {listed(bad)}.")

    def read(path: Path) -> Recording:
        for part in path.parent.glob(f"{escape(path.stem)}.*"):  # such as .fdt beside .set
            _check_fetched(part)
        own = stated[path].bad if path in stated else frozenset()
        traits: dict[str, str | float] = {f"interpolation of {n}": n in own for n in interpolated}
        if len(options.bids_tasks) > 1 and options.column("label") != "task":
            traits["task"] = recordings[path].task or ""
        if path in stated:
            traits["number of bad channels"] = len(own & stated[path].eeg)
        repaired = own.intersection(interpolated)
        return read_eeg(path, sorted(wanted), options.eeg_rate, bad=repaired, traits=traits)

    return replace(
        manifest, notes=notes, problems=[*dict.fromkeys(problems)], readers={"eeg": read}
    )


def _channels_table(recording: Path, root: Path) -> Path | None:
    """The nearest whose entities are all the recording's, by BIDS's inheritance principle.

    mne-bids's own search misses it under a folder with brackets in its name.
    """
    entities = {*recording.stem.split("_"), "channels"}
    for folder in recording.relative_to(root).parents:
        tables = (root / folder).glob("*channels.tsv")
        if found := [table for table in tables if entities.issuperset(table.stem.split("_"))]:
            return max(found, key=lambda table: (table.name.count("_"), table.name))
    return None


def _read_channels(path: Path, encoding: str | None) -> _Channels:
    table = read_tsv(path, ["name", "type"], encoding)
    rows = {channel_key(row.cells["name"]): row.cells for row in table.rows}
    eeg = frozenset(name for name, row in rows.items() if row["type"].lower() in _EEG_TYPES)
    if not eeg:
        raise BenchError(f"{path.name} gives no channel the type EEG")
    bad = frozenset(name for name, row in rows.items() if row.get("status", "").lower() == "bad")
    return _Channels(eeg, bad)


def _check_fetched(path: Path) -> None:
    """DataLad leaves a link in the place of a file's content or, on Windows, the link's text."""
    is_small = path.is_file() and path.stat().st_size < _LONGEST_LINK
    if (path.is_symlink() and not path.exists()) or (
        is_small and re.match(rb"[./]*(git/)?annex/objects/", path.read_bytes())
    ):
        raise BenchError("is a link to content that is not here: fetch it, as with `datalad get`")
