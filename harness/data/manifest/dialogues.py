"""A manifest's dialogues: who speaks in which, and in what order."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from ...errors import listed
from .cells import GENDERS, NO_VALUE, read_names, read_numbers, spelling
from .columns import Columns
from .table import Findings, ManifestRow


def read_dialogue_inputs(
    rows: Sequence[ManifestRow], columns: Columns, findings: Findings
) -> dict[str, Mapping[ManifestRow, Any]]:
    """By input, for those that the manifest has, the rows' values."""
    column = columns.by_role
    values: dict[str, Mapping[ManifestRow, Any]] = {}
    if "dialogue" in column:
        values["dialogue"] = dialogues = _dialogues(rows, column, findings)
        values["turn_order"] = _turn_orders(rows, column["turn_order"], dialogues, findings)
    if "speaker" in column:
        values["speaker"] = read_names(rows, column["speaker"], findings)
    if "gender" in column:
        values["gender"] = _genders(rows, column["gender"], findings)
    return values


def _dialogues(
    rows: Sequence[ManifestRow], column: Mapping[str, str], findings: Findings
) -> dict[ManifestRow, str]:
    names = read_names(rows, column["dialogue"], findings)
    if "split" not in column:
        return names
    # As in MELD, each split may number its dialogues afresh. Then they begin in several splits.
    splits_of = defaultdict(set)
    for row, name in names.items():
        splits_of[name, spelling(row[column["turn_order"]])].add(spelling(row[column["split"]]))
    shared = {name for (name, _), splits in splits_of.items() if len(splits) > 1}
    if len(shared) < 2:
        return names
    findings.notes.append(f"Each {column['split']} numbers its own dialogues.")
    return {row: f"{name} of {spelling(row[column['split']])}" for row, name in names.items()}


def _turn_orders(
    rows: Sequence[ManifestRow],
    column: str,
    dialogues: Mapping[ManifestRow, str],
    findings: Findings,
) -> dict[ManifestRow, float]:
    numbers = zip(rows, read_numbers(rows, column, findings).tolist(), strict=True)
    orders = {row: number for row, number in numbers if not math.isnan(number)}
    first_with: dict[tuple[str, float], ManifestRow] = {}
    for row in (row for row in orders if row in dialogues):
        if (first := first_with.setdefault((dialogues[row], orders[row]), row)) is not row:
            findings.add(
                f"{column} {row[column]} of the dialogue {dialogues[row]!r} is also on "
                f"{first.place}: give each turn its own number",
                row,
            )
    return orders


def _genders(
    rows: Sequence[ManifestRow], column: str, findings: Findings
) -> dict[ManifestRow, str]:
    written = {row: spelling(row[column]) for row in rows}
    genders = {row: GENDERS.get(name.rstrip("."), "") for row, name in written.items()}
    if others := sorted({written[row] for row in rows if not genders[row]} - {"", *NO_VALUE}):
        findings.notes.append(
            f"Models know female and male, and get these as an unknown {column}: {listed(others)}."
        )
    return genders
