"""Synthetic samples for the checks. Every input varies in length and follows the class."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ..digests import digest
from ..specs.task import Target
from .dialogues import DIALOGUE_INPUTS
from .facts import FACTS
from .inputs import Examples
from .modalities import MODALITIES

LEVELS = 3
# Every six samples are two dialogues: (dialogue, turn, speaker, gender).
DIALOGUE_TURNS = (
    ("long", 0, "a", "female"),
    ("long", 1, "b", "male"),
    ("long", 2, "b", "male"),
    ("long", 3, "a", "female"),
    ("short", 0, "c", ""),
    ("short", 1, "d", "female"),
)


def make_examples(
    numbers: Sequence[int], inputs: Sequence[str], target: Target, auxiliary: Mapping[str, Target]
) -> Examples:
    """The samples with these numbers. Neighbouring numbers differ in class."""

    def labels(of: Target) -> np.ndarray:
        levels = np.array(numbers) % (len(of.classes) or LEVELS)
        return levels if of.classes else 10.0 + 7 * levels

    ids = [digest(number) for number in numbers]
    levels = [number % (len(target.classes) or LEVELS) % LEVELS for number in numbers]
    return Examples(
        ids,
        {
            name: [_input(name, *pair) for pair in zip(numbers, levels, strict=True)]
            for name in inputs
        },
        labels(target),
        {name: labels(of) for name, of in auxiliary.items()},
        np.array(ids),
    )


def _input(name: str, number: int, level: int) -> Any:
    if name in DIALOGUE_INPUTS:
        return _dialogue_inputs(number)[name]
    if name in FACTS:
        return {"age": 50.0 + 10 * level + number % 7, "kind": "ab"[number % 2]}
    if name not in MODALITIES:
        known = ", ".join([*MODALITIES, *DIALOGUE_INPUTS, *FACTS])
        raise LookupError(f"The checks can make no input {name!r}, only {known}.")
    return MODALITIES[name].synthesise(np.random.default_rng(number), level)


def _dialogue_inputs(number: int) -> dict[str, Any]:
    block, turn = divmod(number, len(DIALOGUE_TURNS))
    dialogue, order, speaker, gender = DIALOGUE_TURNS[turn]
    return {
        "dialogue": digest(block, dialogue),
        "turn_order": float(order),
        "speaker": digest(block, speaker),
        "gender": gender,
    }
