"""A manifest's precomputed features."""

import json
from collections.abc import Sequence
from statistics import mode
from textwrap import shorten

import numpy as np

from ...errors import BenchError, plural
from .cells import filled, read_numbers
from .table import Findings, ManifestRow


def read_features(
    rows: Sequence[ManifestRow], columns: Sequence[str], findings: Findings
) -> dict[ManifestRow, np.ndarray]:
    """Each row's vector. A column holds a number, or a list of them."""
    blocks = [
        (_vectors if any(row[name].startswith("[") for row in rows) else read_numbers)(
            rows, name, findings
        )
        for name in columns
    ]
    # Formats and spreadsheets keep 7 to 17 digits, and the fingerprint must not depend on the last.
    fractions, exponents = np.frexp(np.column_stack(blocks))
    single_precision = np.ldexp(fractions.astype(np.float32).astype(float), exponents)
    return dict(zip(rows, single_precision, strict=True))


def _vectors(rows: Sequence[ManifestRow], column: str, findings: Findings) -> np.ndarray:
    """(rows, length), from a column of lists such as embeddings. NaN where there is a problem."""
    vectors = {}
    for row in rows:
        with findings.at(row, column):
            vectors[row] = _vector(filled(row[column]))
    length = mode([len(vector) for vector in vectors.values()] or [1])
    block = np.full((len(rows), length), np.nan)
    for index, row in enumerate(rows):
        if row in vectors and len(vectors[row]) != length:
            findings.add(f"{column} has {plural(len(vectors[row]), 'number')}, not {length}", row)
        elif row in vectors:
            block[index] = vectors[row]
    return block


def _vector(cell: str) -> np.ndarray:
    error = BenchError(f"is {shorten(cell, 40)!r}, not a list of finite numbers such as [0.5, 2]")
    try:
        vector = np.array(json.loads(cell), dtype=float)
    except (OverflowError, RecursionError, TypeError, ValueError):
        raise error from None
    if vector.ndim != 1 or not vector.size or not np.isfinite(vector).all():
        raise error
    return vector + 0.0
