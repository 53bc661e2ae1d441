"""What an Androids name says: `01_CF56_1` is control 01, female, 56, with education level 1."""

import re
from typing import NamedTuple

from harness import BenchError

from ..reading import GENDERS
from . import AGE_GROUP, AGES, EDUCATION, GENDER

DIAGNOSES = {"C": "control", "P": "depression"}

# The fold lists put names in single quotes.
NAME = re.compile(r"'?(\d+)_([CP])([FM])(\d\d)_([1-4X])'?", re.IGNORECASE)


class Participant(NamedTuple):
    speaker: str  # such as 01_C: the numbers repeat among controls and patients
    diagnosis: str
    auxiliary: dict[str, str | None]
    attributes: dict[str, str]


def parse_name(name: str) -> Participant:
    if not (match := NAME.fullmatch(name.upper())):
        raise BenchError(f"{name!r} is not a name like 01_CF56_1")
    number, condition, gender, age, education = match.groups()
    groups = zip(AGE_GROUP.classes, AGES, strict=True)
    auxiliary = {
        GENDER.name: GENDERS[gender],
        AGE_GROUP.name: next((g for g, (low, high) in groups if low <= int(age) <= high), None),
        EDUCATION.name: None if education == "X" else education,
    }
    attributes = {"gender": GENDERS[gender], "age": age}
    return Participant(f"{int(number):02}_{condition}", DIAGNOSES[condition], auxiliary, attributes)
