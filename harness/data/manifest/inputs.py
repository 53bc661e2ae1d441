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
from .segments import cut_recordings, read_spans
from .table import Findings, ManifestRow


def read_inputs(
    rows: Sequence[ManifestRow], columns: Columns, options: ManifestOptions, findings: Findings
) -> dict[ManifestRow, dict[str, Any]]:
    """Each row's inputs by name. They are all there unless `findings` has a problem."""
    values: dict[str, Mapping[ManifestRow, Any]] = {}
    spans = read_spans(rows, columns.by_role, findings)
    for name in (name for name in INPUT_ROLES if name in columns.by_role):
        column, modality = columns.by_role[name], MODALITIES[name]
        values[name] = _read_column(rows, column, modality, options, findings)
        if modality.cut and spans is not None:
            values[name] = cut_recordings(values[name], spans, modality.cut, column, findings)
    if columns.features:
        values["features"] = read_features(rows, columns.features, findings)
    values |= read_dialogue_inputs(rows, columns, findings)
    return {row: {name: of[row] for name, of in values.items() if row in of} for row in rows}


def harmonised(
    inputs: Mapping[ManifestRow, Mapping[str, Any]], columns: Columns, findings: Findings
) -> dict[ManifestRow, dict[str, Any]]:
    """The inputs of a study, with its recordings in one form."""
    alike = {row: dict(own) for row, own in inputs.items()}
    for name in columns.inputs:
        rows = [row for row in inputs if name in inputs[row]]
        if rows and (harmonise := MODALITIES[name].harmonise):
            values, summary, mismatches = harmonise([inputs[row][name] for row in rows])
            findings.notes.append(summary)
            for row, value in zip(rows, values, strict=True):
                alike[row][name] = value
            for position, mismatch in mismatches:
                row, column = rows[position], columns.by_role[name]
                findings.add(f"{column} {row[column][:200]} {mismatch}", row)
    return alike


def _read_column(
    rows: Sequence[ManifestRow],
    column: str,
    modality: Modality,
    options: ManifestOptions,
    findings: Findings,
) -> dict[ManifestRow, Any]:
    values, folder = {}, Folder(findings.manifest.folder)
    # File names often reveal the label, so they must not be taken for the values themselves.
    cells = [row[column] for row in rows]
    if read := findings.manifest.readers.get(column):
        for row in rows:
            with findings.at(row, column):
                values[row] = read(folder.root / row[column])
    elif modality.read_cell and not folder.holds_paths(cells, modality.suffixes):
        for row in rows:
            with findings.at(row, column):
                values[row] = modality.read_cell(filled(row[column]))
    elif modality.read_cell and not any(c.lower().endswith(modality.suffixes) for c in cells):
        findings.add(
            f"the {column} cells name files, such as {cells[0][:200]}, and only "
            f"{' and '.join(modality.suffixes)} files are read. Put what they hold in the cells"
        )
    elif read_file := modality.read_file:
        read_once = cache(lambda path: read_file(path, options))
        for row in rows:
            with findings.at(row, f"{column} {row[column][:200]}".strip()):
                values[row] = read_once(folder.find(filled(row[column])))
    return values
