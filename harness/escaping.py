"""Keeping users' text inert in a terminal and in a spreadsheet, and legible in any font."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable

# Control characters, line breaks, and marks that reorder text.
INVISIBLE = re.compile("[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]")

# Also after a semicolon, where a spreadsheet in some languages starts a new cell.
FORMULA = re.compile(r"(^|;)(?=[\s\"]*[=+\-@])")


def visible(text: str) -> str:
    """On one line, with whatever could steer a terminal or hide text spelt out."""
    return INVISIBLE.sub(lambda match: ascii(match[0])[1:-1], text)


def code_points(text: str, keep: Callable[[str], object]) -> str:
    """With each character that a font lacks written as its number, such as [U+4E2D]."""
    composed = unicodedata.normalize("NFC", text)
    return "".join(each if keep(each) else f"[U+{ord(each):04X}]" for each in composed)


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    """A table in which no text can become a formula."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_inert, row) for row in rows)
    return text.getvalue()


def _inert(cell: object) -> object:
    return FORMULA.sub(r"\1'", visible(cell)) if isinstance(cell, str) else cell
