"""The sound of a manifest's videos, as its audio."""

from collections.abc import Sequence
from dataclasses import replace

from .columns import Columns
from .inputs import read_inputs
from .names import TIMES
from .options import ManifestOptions
from .table import Findings, ManifestRow, places


def with_soundtracks(
    rows: Sequence[ManifestRow], columns: Columns, options: ManifestOptions, findings: Findings
) -> Columns:
    """The video column serves as the audio column too, if there is none and every row has sound.

    Otherwise the task has no audio: a silent stand-in for some rows would pass for their sound.
    """
    if "audio" in columns.by_role or not (column := columns.by_role.get("video")):
        return columns
    times = {role: name for role, name in columns.by_role.items() if role in TIMES}
    heard = read_inputs(
        rows, Columns({"audio": column, **times}, ()), options, Findings(findings.manifest)
    )
    if mute := [row for row in rows if "audio" not in heard[row]]:
        findings.notes.append(
            f"The task has no audio, as no sound can be read from the {column} of {places(mute)}."
        )
        return columns
    findings.notes.append(f"The audio is the sound of each {column} file.")
    return replace(columns, by_role={**columns.by_role, "audio": column})
