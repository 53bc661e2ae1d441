"""A manifest's inputs: all that a model may see. Nothing here needs a label."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from ..modalities import MODALITIES, Modality
from .cells import filled
from .columns import Columns
from .dialogues import read_dialogue_inputs
from .features import read_features
from .options import INPUT_ROLES, ManifestOptions
from .paths import Folder
from .table import Findings, ManifestRow


def read_inputs(
    rows: Sequence[ManifestRow], columns: Columns, options: ManifestOptions, findings: Findings
) -> dict[ManifestRow, dict[str, Any]]:
    """Each row's inputs by name. They are all there unless `findings` has a problem."""
    values: dict[str, Mapping[ManifestRow, Any]] = {
        name: _read_column(rows, columns.by_role[name], MODALITIES[name], options, findings)
        for name in INPUT_ROLES
        if name in columns.by_role
    }
    if columns.features:
        values["features"] = read_features(rows, columns.features, findings)
    values |= read_dialogue_inputs(rows, columns, findings)
    return {row: {name: of[row] for name, of in values.items() if row in of} for row in rows}


def _read_column(
    rows: Sequence[ManifestRow],
    column: str,
    modality: Modality,
    options: ManifestOptions,
    findings: Findings,
) -> dict[ManifestRow, Any]:
    values = {}
    # File names often reveal the label, so they must not be taken for the values themselves.
    file_names = sum(row[column].lower().endswith(modality.suffixes) for row in rows)
    if modality.read_cell and 2 * file_names <= len(rows):
        for row in rows:
            with findings.at(row, column):
                values[row] = modality.read_cell(filled(row[column]))
    elif read_file := modality.read_file:
        folder = Folder(findings.manifest.folder)
        read_once = cache(lambda path: read_file(path, options))
        for row in rows:
            with findings.at(row, f"{column} {row[column][:200]}".strip()):
                values[row] = read_once(folder.find(filled(row[column])))

    if modality.harmonise and values:
        read_rows = list(values)
        harmonised, summary, mismatches = modality.harmonise(list(values.values()))
        values = dict(zip(read_rows, harmonised, strict=True))
        findings.notes.append(summary)
        for position, mismatch in mismatches:
            findings.add(f"{column} {mismatch}", read_rows[position])
    return values
