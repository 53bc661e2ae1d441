"""Which samples must stay on one side of a split."""

from collections.abc import Mapping, Sequence

from ..cache.input_digest import digest_input
from ..digests import digest
from .dialogues import DIALOGUE_INPUTS, NAMES, group_digests
from .modalities import MODALITIES
from .samples import Sample

RECORDINGS = [name for name, modality in MODALITIES.items() if modality.is_recording]
STOCK_PHRASE = 50  # characters: a shorter turn may repeat without being a copy

_COPY_KEYS = {name: each.copy_key for name, each in MODALITIES.items() if each.copy_key}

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


def tie_links(samples: Sequence[Sample]) -> list[Links]:
    """Links between samples that hold the same words or sound, in whole or in part."""
    copies = zip(samples, duplicate_keys(samples), strict=True)
    return [{"content": key, "tie": sample.tie} for sample, key in copies]


def group_links(sample: Sample) -> Links:
    """Links between samples of the same person or dialogue."""
    return {"group": sample.group, **{name: sample.inputs.get(name) for name in NAMES}}


def connected_components(links: Sequence[Links]) -> list[int]:
    """For each row, the first row of its connected component (union-find)."""
    parent = list(range(len(links)))

    def find(row: int) -> int:
        while parent[row] != row:
            parent[row] = parent[parent[row]]
            row = parent[row]
        return row

    first_with: dict[tuple[str, str], int] = {}
    for row, own in enumerate(links):
        for kind, name in own.items():
            if name is not None:
                earlier, later = sorted([find(first_with.setdefault((kind, name), row)), find(row)])
                parent[later] = earlier
    return [find(row) for row in range(len(links))]


def _content_key(sample: Sample) -> str:
    inputs = {name: value for name, value in sample.inputs.items() if name not in DIALOGUE_INPUTS}
    contents = {name: inputs[name] for name in RECORDINGS if name in inputs}
    if not contents:
        contents = {name: key(inputs[name]) for name, key in _COPY_KEYS.items() if name in inputs}
    return digest({name: digest_input(value) for name, value in (contents or inputs).items()})
