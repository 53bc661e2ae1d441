"""Which rows of a manifest are copies of each other, or nearly so."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping
from typing import Any

from ...cache.input_digest import digest_input
from ..groups import linked_components
from ..modalities import MODALITIES, Modality
from .association import NEARLY_ALWAYS, agreement
from .grouping import Link, Names
from .labels import Labels
from .table import ManifestRow

COPIES_PARTED = "copies cross the split"

_MANY = 0.01  # of the rows
_RARE = 5  # rows: a short text in so few may be a copy, if people are unknown or its labels agree
_SHORTEST_DIALOGUE = 4  # turns: fewer, such as two greetings, may recur by chance

Inputs = Mapping[ManifestRow, Mapping[str, Any]]


def copy_links(inputs: Inputs, labels: Labels, *, has_people: bool, has_split: bool) -> list[Link]:
    """Each input is compared on its own, as a model may read only one."""
    present = {name for own in inputs.values() for name in own}
    modalities = [modality for modality in MODALITIES.values() if modality.name in present]
    # People may read one passage aloud, and say one sentence in two dialogues.
    may_recur = "dialogue" in present or any(modality.is_recording for modality in modalities)

    links = [Link("copied dialogue", _repeated(dict(_dialogue_keys(inputs))))]
    for modality in modalities:
        values = {row: own[modality.name] for row, own in inputs.items() if modality.name in own}
        same, near, stock = _compare(values, modality)
        is_copy = modality.is_recording or not may_recur
        if is_copy and has_split and (modality.is_recording or not has_people):
            links.append(Link(f"copied {modality.name}", near))
        else:
            caveat = _caveat(same, labels)
            required = modality.is_recording or (is_copy and (has_split or bool(caveat)))
            links.append(Link(f"copied {modality.name}", same, required, caveat))
            if near != same:
                caveat = _caveat(near, labels)
                links.append(Link(f"nearly copied {modality.name}", near, False, caveat))
        caveat = _caveat(stock, labels, at_least=NEARLY_ALWAYS)
        if caveat or not has_people:
            links.append(Link(f"repeated short {modality.name}", stock, False, caveat))
    return [link for link in links if link.names]


def _caveat(copies: Names, labels: Labels, at_least: float = 0) -> str | None:
    """What to say if they cross the split: nothing if that can hardly raise a score."""
    are_many = len(copies) - len({*copies.values()}) >= _MANY * len(labels.by_row)
    labelled = ((name, labels.by_row.get(row)) for row, name in copies.items())
    return COPIES_PARTED if are_many and agreement(labelled) > at_least else None


def _compare(values: Mapping[ManifestRow, Any], modality: Modality) -> tuple[Names, Names, Names]:
    """Names that are equal for copies, for near copies too, and for a rare stock phrase."""
    if copy_key := modality.copy_key:
        values = {row: copy_key(value) for row, value in values.items()}
    keys = {row: digest_input(value) for row, value in values.items()}
    # In the order of their digests, so that the order of the rows changes nothing.
    distinct = dict(sorted({key: values[row] for row, key in keys.items()}.items()))
    if modality.may_recur and distinct:
        recurring = zip(distinct, modality.may_recur([*distinct.values()]), strict=True)
        distinct = {key: distinct[key] for key, is_stock in recurring if not is_stock}
    pairs = modality.near_copies([*distinct.values()]) if modality.near_copies and distinct else ()
    position = {key: number for number, key in enumerate(distinct)}
    first = linked_components(len(distinct), pairs)
    same = {row: position[key] for row, key in keys.items() if key in position}
    near = {row: first[number] for row, number in same.items()}
    stock = {row: key for row, key in keys.items() if key not in position}
    return _repeated(same), _repeated(near), _repeated(stock, at_most=_RARE)


def _dialogue_keys(inputs: Inputs) -> Iterator[tuple[ManifestRow, Hashable]]:
    """Names that are equal for the same turn of dialogues whose every text is the same."""
    turns = defaultdict(list)
    for row, own in inputs.items():
        if own.keys() >= {"dialogue", "turn_order", "text"} and not own.keys() & {"audio", "video"}:
            turns[own["dialogue"]].append(row)
    for rows in (rows for rows in turns.values() if len(rows) >= _SHORTEST_DIALOGUE):
        rows.sort(key=lambda row: inputs[row]["turn_order"])
        whole = digest_input([inputs[row]["text"].casefold().split() for row in rows])
        yield from ((row, (whole, turn)) for turn, row in enumerate(rows))


def _repeated(names: Names, at_most: float = float("inf")) -> Names:
    sizes = Counter(names.values())
    return {row: name for row, name in names.items() if 1 < sizes[name] <= at_most}
