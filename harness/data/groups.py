"""Which samples must stay on one side of a split."""

from collections.abc import Mapping, Sequence

from ..digests import digest
from .dialogues import DIALOGUE_INPUTS, NAMES, wholes
from .samples import Sample, digest_input

RECORDINGS = ("audio", "eeg")
STOCK_PHRASE = 50  # characters

Bonds = Mapping[str, str | None]  # by kind, a name that the samples of one set share


def duplicate_keys(samples: Sequence[Sample]) -> list[str]:
    """Equal for copies of one recording or, without one, of a text up to case and spacing."""
    keys, has = [_content_key(sample) for sample in samples], samples[0].inputs.keys()
    if has & {*RECORDINGS} or not has >= {"text", "dialogue"}:
        return keys
    # Every dialogue has its "yes". A short turn is a copy only in a copy of the whole dialogue.
    dialogues = wholes([sample.inputs["dialogue"] for sample in samples], keys)
    return [
        digest(key, dialogue)
        if len(" ".join(sample.inputs["text"].split())) < STOCK_PHRASE
        else key
        for sample, key, dialogue in zip(samples, keys, dialogues, strict=True)
    ]


def ties(samples: Sequence[Sample]) -> list[Bonds]:
    """What joins samples that hold the same words or sound, in whole or in part."""
    copies = zip(samples, duplicate_keys(samples), strict=True)
    return [{"content": key, "tie": sample.tie} for sample, key in copies]


def company(sample: Sample) -> Bonds:
    """What joins samples of the same people or occasion."""
    return {"group": sample.group, **{name: sample.inputs.get(name) for name in NAMES}}


def join(bonds: Sequence[Bonds]) -> list[int]:
    """For each row, the first row that it is joined to by any chain of shared bonds."""
    leader = list(range(len(bonds)))

    def find(row: int) -> int:
        while leader[row] != row:
            leader[row] = leader[leader[row]]
            row = leader[row]
        return row

    first_with: dict[tuple[str, str], int] = {}
    for row, own in enumerate(bonds):
        for kind, name in own.items():
            if name is not None:
                earlier, later = sorted([find(first_with.setdefault((kind, name), row)), find(row)])
                leader[later] = earlier
    return [find(row) for row in range(len(bonds))]


def _content_key(sample: Sample) -> str:
    inputs = {name: value for name, value in sample.inputs.items() if name not in DIALOGUE_INPUTS}
    contents = {name: inputs[name] for name in RECORDINGS if name in inputs}
    if not contents and "text" in inputs:
        contents = {"text": inputs["text"].casefold().split()}
    return digest({name: digest_input(value) for name, value in (contents or inputs).items()})
