"""Which of two classes is the disorder. It is chosen only where the names show it."""

import re
from collections.abc import Sequence

from ...errors import listed, plural
from .cells import spelling
from .table import Findings, Levels

# Classes that say nothing by themselves: their meaning is in their column's name.
OPPOSITES = [
    ("0", "1"),
    ("-1", "1"),
    ("false", "true"),
    ("no", "yes"),
    ("n", "y"),
    ("negative", "positive"),
    ("neg", "pos"),
]
_HEALTHY = re.compile(r"(healthy[ _-]?)?controls?|healthy|normal|hc|cc|cn|ctrl")
_ABSENT = re.compile(r"(?:(?:non|not|no|without)[ _-]?(.+)|(.+?)[ _-]?(?:free|absent))")
# Under a column of such a name, 1 or "yes" is the healthy class, or may be.
_OF_HEALTH = re.compile(
    r"health|control|(?<!ab)normal|free|without|absen|remi(ssion|tted)|recover|intact|euthym"
    r"|asympto|negative|(?<!a)typical|ruled"
    r"|(^|[ _.-]|^is)(non|not(?!e)|un(impaired|affected|depr)|no(de|se|ep|ad)"
    r"|(no|hc|cc|cn|ctrl|well|neg|ok)($|[ _.-]))"
)
_PEOPLE = re.compile(r" (group|subjects?|participants?|volunteers?)$")  # as in "healthy group"
_STEM = 5  # letters that "depressed" shares with "depression"


def choose_positive(
    classes: Sequence[str], column: str, given: str | None, levels: Levels, findings: Findings
) -> str | None:
    if given is not None:
        if len(classes) != 2 or spelling(given) not in classes:
            findings.add(
                f"--positive {given} must be one of exactly two classes, but {column} has "
                f"{plural(len(classes), 'value')}: {listed(classes)}"
            )
        return spelling(given)
    if len(classes) != 2:
        return None
    meaning = {name: _PEOPLE.sub("", levels.get(name, name)) for name in classes}
    evident = [
        disorder
        for healthy, disorder in (classes, classes[::-1])
        if _means_absence(healthy, disorder, column)
        or (levels and _means_absence(meaning[healthy], meaning[disorder], column))
    ]
    if len(evident) != 1:
        findings.notes.append(
            f"It is not evident whether {classes[0]!r} or {classes[1]!r} is the disorder, so "
            "precision, recall, f1 and specificity are left out. Name it with --positive."
        )
        return None
    findings.notes.append(f"The positive class is {evident[0]!r}; --positive changes it.")
    return evident[0]


def _means_absence(healthy: str, disorder: str, column: str) -> bool:
    """Whether the class `healthy` says that `disorder` is absent."""
    if (healthy, disorder) in OPPOSITES:
        return not _OF_HEALTH.search(column)
    if _HEALTHY.fullmatch(healthy):
        is_negation = disorder.endswith(healthy) and disorder != healthy  # as "abnormal" is
        return not _OF_HEALTH.search(disorder) or (is_negation and not _HEALTHY.fullmatch(disorder))
    absent = _ABSENT.fullmatch(healthy)
    lacked = absent and (absent[1] or absent[2])
    return bool(lacked and lacked[:_STEM] == disorder[:_STEM] and not _OF_HEALTH.search(disorder))
