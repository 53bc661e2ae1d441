"""From gender and age, as a corpus writes them, to the names of subgroups."""

import re

from ..data.manifest.cells import GENDERS, NO_VALUE, spelling

UNKNOWN = "unknown"
OLDEST = 120  # above it, a number such as 999 stands for a missing value

YEARS = re.compile(r"(-?\d+(?:[.,]\d+)?(?:e[+-]?\d+)?) ?(?:y|yrs?|years?(?: old)?)?")


def subgroup(attribute: str, written: str) -> str:
    """An age in years gives its decade. Anything else, such as `twenties`, names its own group."""
    name = spelling(written)
    if not name or name in NO_VALUE or name.startswith("#"):  # a spreadsheet's error, such as #N/A
        return UNKNOWN
    if attribute == "age" and (match := YEARS.fullmatch(name)):
        return _decade(float(match[1].replace(",", ".")))
    return GENDERS.get(name.rstrip("."), name) if attribute in ("gender", "sex") else name


def in_order(name: str) -> tuple[bool, int, str]:
    """A sorting key: 90-99 before 100-109, and the unknown last."""
    number = re.match(r"\d{1,9}", name)
    return name == UNKNOWN, int(number[0]) if number else 0, name


def _decade(years: float) -> str:
    if not 0 <= years <= OLDEST:
        return UNKNOWN
    first = int(years) // 10 * 10
    return f"{first}-{first + 9}"
