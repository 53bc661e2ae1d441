"""Which samples must stay on one side of a split."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

from ..cache.input_digest import digest_input
from ..digests import digest
from .dialogues import DIALOGUE_INPUTS, NAMES, group_digests
from .modalities import MODALITIES
from .samples import Sample

RECORDINGS = [name for name, modality in MODALITIES.items() if modality.is_recording]
STOCK_PHRASE = 50  # characters: a shorter turn may repeat without being a copy

Links = Mapping[str, str | None]  # by kind: samples with the same name are linked


def duplicate_keys(samples: Sequence[Sample]) -> list[str]:
    """Equal for copies of one recording or, without one, of a text up to case and spacing."""
    keys, has = [_content_key(sample) for sample in samples], samples[0].inputs.keys()
    if has & {*RECORDINGS} or not has >= {"text", "dialogue"}:
        return keys
    # "Yes" occurs everywhere, so a short turn is a copy only if its whole dialogue is.
    dialogues = group_digests([sample.inputs["dialogue"] for sample in samples], keys)
    return [
        digest(key, dialogue)
        if len(" ".join(sample.inputs["text"].split())) < STOCK_PHRASE
        else key
        for sample, key, dialogue in zip(samples, keys, dialogues, strict=True)
    ]


def sample_links(samples: Sequence[Sample], *, infer: bool) -> tuple[list[Links], list[Links]]:
    """What links samples of the same words or sound; and that, with the same person or dialogue."""
    ties: list[Links] = [{"tie": sample.tie} for sample in samples]
    if infer:
        ties = [
            {**own, "content": key} for own, key in zip(ties, duplicate_keys(samples), strict=True)
        ]
    return ties, [
        {**own, "group": sample.group, "person": sample.person}
        | {name: sample.inputs.get(name) for name in NAMES if infer}
        for own, sample in zip(ties, samples, strict=True)
    ]


def connected_components(links: Sequence[Mapping[Any, Hashable]]) -> list[int]:
    """For each row, the first row that a chain of equal names, each of one kind, leads to."""
    first_with: dict[Hashable, int] = {}
    pairs = (
        (first_with.setdefault((kind, name), row), row)
        for row, own in enumerate(links)
        for kind, name in own.items()
        if name is not None
    )
    return linked_components(len(links), pairs)


def linked_components(count: int, pairs: Iterable[tuple[int, int]]) -> list[int]:
    """For each of `count` rows, the first row of its connected component (union-find)."""
    parent = list(range(count))

    def find(row: int) -> int:
        while parent[row] != row:
            parent[row] = parent[parent[row]]
            row = parent[row]
        return row

    for one, other in pairs:
        earlier, later = sorted([find(one), find(other)])
        parent[later] = earlier
    return [find(row) for row in range(count)]


def _content_key(sample: Sample) -> str:
    inputs = {name: value for name, value in sample.inputs.items() if name not in DIALOGUE_INPUTS}
    contents = {name: inputs[name] for name in RECORDINGS if name in inputs}
    if not contents and "text" in inputs:
        contents = {"text": inputs["text"].casefold().split()}
    return digest({name: digest_input(value) for name, value in (contents or inputs).items()})
