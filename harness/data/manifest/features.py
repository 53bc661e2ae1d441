"""A manifest's precomputed features."""

import json
from collections.abc import Sequence
from statistics import mode
from textwrap import shorten

import numpy as np

from ...errors import BenchError, plural
from .cells import filled, read_numbers
from .table import Findings, ManifestRow, any_holds

PARTS = 32  # in which a table is rounded, since that makes several copies


def read_features(
    rows: Sequence[ManifestRow], columns: Sequence[str], findings: Findings
) -> dict[ManifestRow, np.ndarray]:
    """Each row's vector. A column holds a number, or a list of them."""
    lists = {
        name: _vectors(rows, name, findings)
        for name in columns
        if any_holds(rows, name, "[") and any(row[name].startswith("[") for row in rows)
    }
    widths = [len(lists[name][0]) if name in lists else 1 for name in columns]
    table = np.empty((len(rows), sum(widths)))  # filled in place, as it may be large
    for name, block in zip(columns, np.hsplit(table, np.cumsum(widths)[:-1]), strict=True):
        if name in lists:
            np.stack(lists.pop(name), out=block)
        else:
            block[:, 0] = read_numbers(rows, name, findings)
    # Formats and spreadsheets keep 7 to 17 digits, and the fingerprint must not depend on the last.
    for part in np.array_split(table, PARTS):
        fractions, exponents = np.frexp(part)
        part[:] = np.ldexp(fractions.astype(np.float32).astype(float), exponents)
    return dict(zip(rows, table, strict=True))


def _vectors(rows: Sequence[ManifestRow], column: str, findings: Findings) -> list[np.ndarray]:
    """Of one length, from a column of lists such as embeddings. NaN where there is a problem."""
    vectors = {}
    for row in rows:
        with findings.at(row, column):
            vectors[row] = _vector(filled(row[column]))
    length = mode([len(vector) for vector in vectors.values()] or [1])
    missing = np.full(length, np.nan)
    for row, vector in vectors.items():
        if len(vector) != length:
            findings.add(f"{column} has {plural(len(vector), 'number')}, not {length}", row)
            vectors[row] = missing
    return [vectors.get(row, missing) for row in rows]


def _vector(cell: str) -> np.ndarray:
    error = BenchError(f"is {shorten(cell, 40)!r}, not a list of finite numbers such as [0.5, 2]")
    try:
        vector = np.array(json.loads(cell), dtype=float)
    except (OverflowError, RecursionError, TypeError, ValueError):
        raise error from None
    if vector.ndim != 1 or not vector.size or not np.isfinite(vector).all():
        raise error
    return vector + 0.0
