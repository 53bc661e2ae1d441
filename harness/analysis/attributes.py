"""From gender and age, as a corpus writes them, to the names of subgroups."""

import re

from ..data.facts import UNKNOWN, attribute_value


def subgroup(attribute: str, written: str) -> str:
    """An age in years gives its decade. Anything else, such as `twenties`, names its own group."""
    if isinstance(value := attribute_value(attribute, written), str):
        return value
    first = int(value) // 10 * 10
    return f"{first}-{first + 9}"


def in_order(name: str) -> tuple[bool, int, str]:
    """A sorting key: 90-99 before 100-109, and the unknown last."""
    number = re.match(r"\d{1,9}", name)
    return name == UNKNOWN, int(number[0]) if number else 0, name
