"""Checking that each row of a manifest is a sample, and that no id repeats."""

import re
from collections import Counter

from .columns import Columns
from .table import Findings, Manifest, ManifestRow

_SUMMARY = re.compile(r"((grand |sub)?totals?|sum|mean|average)( ?\(.*\))?:?", re.IGNORECASE)


def sample_rows(manifest: Manifest, columns: Columns, findings: Findings) -> list[ManifestRow]:
    """The rows without any row of totals, which could be mistaken for a sample of numbers."""
    for problem in manifest.problems:
        findings.add(problem)
    rows = []
    # "Average" may also be a class, and "mean" a text.
    text_columns = {columns.by_role.get(role) for role in ("label", "text")}
    first_cells = [
        next((pair for pair in row.cells.items() if pair[1]), ("", "")) for row in manifest.rows
    ]
    occurrences = Counter(first_cells)
    for row, (column, cell) in zip(manifest.rows, first_cells, strict=True):
        is_last = row is manifest.rows[-1] and occurrences[column, cell] == 1
        if _SUMMARY.fullmatch(cell) and (is_last or column not in text_columns):
            findings.add(f"{cell!r} marks a summary of other rows, not a sample: remove it", row)
        else:
            rows.append(row)
    if not rows:
        findings.raise_if_any()
    _check_ids(rows, columns, findings)
    return rows


def _check_ids(rows: list[ManifestRow], columns: Columns, findings: Findings) -> None:
    column = columns.by_role.get("id")
    if column is None or column == columns.by_role.get("group"):
        return
    first_with: dict[str, ManifestRow] = {}
    for row in rows:
        if row[column] and (first := first_with.setdefault(row[column], row)) is not row:
            findings.add(
                f"{column} {row[column]} is also on {first.place}. Give each sample its own or, "
                f"if it names the speaker, add --group-column {column}",
                row,
            )
