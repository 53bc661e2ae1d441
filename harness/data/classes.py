"""A choice of classes, as `--classes` writes it: `A,C`, or `dementia=A+F,control=C`."""

import re
from collections.abc import Iterable

from ..errors import BenchError
from .manifest.cells import spelling

_PLUS = re.compile(r"\+(?=[^+])")  # a label may end in one, as "amyloid+" does


def parse_classes(choices: Iterable[str], flag: str = "--classes") -> dict[str, str]:
    """The class of each label that is kept. Both are in their canonical spelling."""
    classes: dict[str, str] = {}
    for choice in choices:
        name, renames, merged = choice.partition("=")
        labels = [*map(spelling, _PLUS.split(merged) if renames else [name])]
        if not all([spelling(name), *labels]):
            raise BenchError(f"{flag} takes LABEL or NAME=LABEL+LABEL, not {choice!r}.")
        for label in labels:
            if classes.setdefault(label, spelling(name)) != spelling(name):
                raise BenchError(f"{flag} puts {label!r} in two classes.")
    if len({*classes.values()}) < 2:
        raise BenchError(f"{flag} needs two classes or more, separated by commas.")
    return classes
