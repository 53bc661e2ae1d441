"""Inputs that describe a sample and are no part of it: whose it is, and how it was recorded.

They are in no id or fingerprint. A model gets one only by asking for it, as a floor does.
"""

import math
import re
from collections.abc import Callable, Mapping
from typing import Any

from .manifest.cells import GENDERS, NO_VALUE, spelling
from .modalities import MODALITIES
from .samples import Sample

Facts = dict[str, str | float]

UNKNOWN = "unknown"
_OLDEST = 120  # above it, a number such as 999 stands for a missing value
_YEARS = re.compile(r"(-?\d+(?:[.,]\d+)?(?:e[+-]?\d+)?) ?(?:y|yrs?|years?(?: old)?)?")


def attribute_value(attribute: str, written: str) -> str | float:
    """An age in years as a number. Anything else, such as `twenties`, in one spelling."""
    name = spelling(written)
    if not name or name in NO_VALUE or name.startswith("#"):  # a spreadsheet's error, such as #N/A
        return UNKNOWN
    if attribute == "age" and (match := _YEARS.fullmatch(name)):
        years = float(match[1].replace(",", "."))
        return years if 0 <= years <= _OLDEST else UNKNOWN
    return GENDERS.get(name.rstrip("."), name) if attribute in ("gender", "sex") else name


def traits(inputs: Mapping[str, Any]) -> Facts:
    """What a sample's recordings show of how they were made."""
    describing = {name: each.traits for name, each in MODALITIES.items() if name in inputs}
    recorded = {name: describe(inputs[name]) for name, describe in describing.items() if describe}
    facts: Facts = {}
    for name, own in recorded.items():
        prefix = f"{name} " if len(recorded) > 1 else ""
        facts |= {prefix + key: v if isinstance(v, str) else float(v) for key, v in own.items()}
    return facts


def _demographics(sample: Sample) -> Facts:
    """An unknown age is NaN, so that it is not taken for 0."""
    values = {name: attribute_value(name, written) for name, written in sample.attributes.items()}
    age = values.pop("age", UNKNOWN)
    if isinstance(age, str):
        return {"age_group": age, **values, "age": math.nan}
    return {**values, "age": age}


FACTS: dict[str, Callable[[Sample], Facts]] = {
    "demographics": _demographics,
    "recording": lambda sample: traits(sample.inputs) | dict(sample.recording),
}
