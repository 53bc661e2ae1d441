"""The inputs that place a sample in a dialogue, anonymised.

A corpus's own names and numbers may reveal a file's name or a label, and differ between copies.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any

from ..cache.input_digest import digest_input
from ..digests import digest

NAMES = ("speaker", "dialogue")
DIALOGUE_INPUTS = ("dialogue", "turn_order", "speaker", "gender")
GENDERS = ("female", "male", "")

InputValues = Mapping[str, Any]  # one sample's inputs


def dialogue_input_error(name: str, value: Any) -> str | None:
    """What is wrong with a loader's value for an input, if it is a dialogue input."""
    if name == "gender" and value not in GENDERS:
        return "is not female, male or empty"
    if name == "turn_order" and not (isinstance(value, Real) and math.isfinite(value)):
        return "is no number"
    return None


def anonymised(rows: Sequence[InputValues], labels: Sequence[object]) -> list[InputValues]:
    """The rows with turn numbers replaced by ranks, and names by hashes of what was said.

    `labels` only settle the order of dialogues or speakers that are exact copies.
    """
    names = [name for name in NAMES if name in rows[0]]
    if not names:
        return list(rows)
    if "dialogue" in names:
        rows = _with_ranks(rows)
    contents = [_digest_without(row, NAMES) for row in rows]
    # Two speakers who each say only "yes" still differ in the dialogues that they say it in.
    contexts = [group_digests([row[name] for row in rows], contents) for name in names]
    positions = [digest(*parts) for parts in zip(contents, *contexts, strict=True)]
    for name in names:
        opaque = _hashed_names([row[name] for row in rows], positions, labels)
        rows = [{**row, name: new} for row, new in zip(rows, opaque, strict=True)]
        positions = [digest(*parts) for parts in zip(positions, opaque, strict=True)]
    return list(rows)


def group_digests(names: Sequence[str], parts: Sequence[str]) -> list[str]:
    """For each row, a digest of the parts of all the rows that have its name."""
    members = defaultdict(list)
    for name, part in zip(names, parts, strict=True):
        members[name].append(part)
    digests = {name: digest(sorted(own)) for name, own in members.items()}
    return [digests[name] for name in names]


def _with_ranks(rows: Sequence[InputValues]) -> list[InputValues]:
    """Turns that start together are put in the order of their contents."""
    turns = [
        (row["dialogue"], row["turn_order"], _digest_without(row, (*NAMES, "turn_order")))
        for row in rows
    ]
    earlier: Counter[str] = Counter()
    rank = {}
    for turn in sorted(set(turns)):
        rank[turn] = float(earlier[turn[0]])
        earlier[turn[0]] += 1
    return [{**row, "turn_order": rank[turn]} for row, turn in zip(rows, turns, strict=True)]


def _hashed_names(
    names: Sequence[str], positions: Sequence[str], labels: Sequence[object]
) -> list[str]:
    """A name is a hash of its turns, and of which occurrence of those turns this is."""
    contents = dict(zip(names, group_digests(names, positions), strict=True))
    salted = [digest(*pair) for pair in zip(positions, labels, strict=True)]
    order = dict(zip(names, group_digests(names, salted), strict=True))
    seen: Counter[str] = Counter()
    opaque = {}
    for name in sorted(contents, key=order.__getitem__):
        opaque[name] = digest(contents[name], seen[contents[name]])
        seen[contents[name]] += 1
    return [opaque[name] for name in names]


def _digest_without(row: InputValues, names: Sequence[str]) -> str:
    return digest({name: digest_input(value) for name, value in row.items() if name not in names})
