"""What a cell means, however a spreadsheet or a typist has spelt it."""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal

import numpy as np

from ...errors import BenchError
from ...io.tables import decimal_mark, parse_number
from .table import Findings, Manifest, ManifestRow

_SPREADSHEET_ERROR = re.compile(r"#(N/A|NAME\?|NULL!|NUM!|REF!|VALUE!|DIV/0!)")
NO_VALUE = {"na", "n/a", "n.a.", "nan", "<na>", "null", "unknown", "missing", "?", "-", "–", "."}
# Not codes such as 0 and 1: corpora do not agree on what they mean.
GENDERS = dict.fromkeys(["f", "female", "woman"], "female")
GENDERS |= dict.fromkeys(["m", "male", "man"], "male")
_NUMBER = re.compile(r"[+-]?[\d.,]*\d(e[+-]?\d+)?")
_ROUNDED = re.compile(r"\d[.,]\d+e\+\d+")
_THOUSANDS_POINT = re.compile(r"[+−-]?[1-9]\d{0,2}\.\d{3}")
# Not 1,000, which may be a thousand.
_PLAIN_NUMBER = re.compile(r"[+-]?\d{1,25}(\.\d+|,\d{1,2})?", re.ASCII)


def filled(cell: str) -> str:
    """The cell, unless it is empty or a spreadsheet error. The caller adds where it is."""
    if not cell:
        raise BenchError("is empty")
    if _SPREADSHEET_ERROR.fullmatch(cell):
        raise BenchError(f"is the spreadsheet error {cell}")
    return cell


def spelling(cell: str) -> str:
    """A canonical spelling: one for "Mild  AD" and "mild ad", and one for "01", "1" and "1.0"."""
    name = " ".join(unicodedata.normalize("NFKC", cell).casefold().replace("−", "-").split())
    if _PLAIN_NUMBER.fullmatch(name):
        return f"{Decimal(name.replace(',', '.')).normalize() + 0:f}"
    return name


def is_number(name: str) -> bool:
    """Whether a canonical spelling is that of a number."""
    return bool(_NUMBER.fullmatch(name))


def read_names(
    rows: Sequence[ManifestRow], column: str, findings: Findings
) -> dict[ManifestRow, str]:
    """The column's cells as names of classes, groups or splits, for the rows that have one."""
    names = {}
    for row in rows:
        with findings.at(row, column):
            if (name := spelling(filled(row[column]))) in NO_VALUE:
                raise BenchError(f"is {row[column]!r}, which stands for a missing value")
            if _ROUNDED.fullmatch(name):
                raise BenchError(
                    f"is {row[column]}, a long number that a spreadsheet has rounded: "
                    "restore it, and format the column as text"
                )
            names[row] = name
    return names


def read_numbers(rows: Sequence[ManifestRow], column: str, findings: Findings) -> np.ndarray:
    """The column's numbers, with NaN where there is a problem."""
    cells = [row[column] for row in rows]
    mark = "," if _may_have_thousands_points(cells, findings.manifest) else None
    with suppress(ValueError):  # the fast path: there may be thousands of columns
        numbers = np.array(cells, dtype=float)
        if not mark and np.isfinite(numbers).all() and "_" not in "".join(cells):  # 1_0 reads as 10
            return numbers + 0.0  # adding turns -0.0 into 0.0
    numbers, mark = np.full(len(rows), np.nan), decimal_mark(cells) or mark
    for index, row in enumerate(rows):
        with findings.at(row, column):
            numbers[index] = parse_number(filled(row[column]), mark) + 0.0
    return numbers


def _may_have_thousands_points(cells: Sequence[str], manifest: Manifest) -> bool:
    """Whether each point may be a thousands separator, in a table that has decimal commas."""
    with_point = [cell for cell in cells if "." in cell]
    ambiguous = bool(with_point) and all(map(_THOUSANDS_POINT.fullmatch, with_point))
    return ambiguous and manifest.has_decimal_commas
