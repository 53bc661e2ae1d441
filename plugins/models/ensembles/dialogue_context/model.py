"""Members that are given, as a turn's text, that of the turns around it."""

from dataclasses import replace
from functools import cache
from typing import TypeVar

import numpy as np

from harness import EnsembleModel, Examples, Inputs

from ...dialogues import in_spoken_order
from ..bimodal_fusion.model import BimodalFusion
from .params import ContextParams, DialogueFusionParams, DialogueTextParams

Samples = TypeVar("Samples", bound=Inputs)


def with_context(samples: Samples, params: ContextParams) -> Samples:
    """Each text joined with those around it. Only these samples are read, so no part leaks."""
    before, after = (
        len(samples) if limit is None else limit
        for limit in (params.turns_before, params.turns_after)
    )
    joined = cache("\n\n".join)  # the turns of a whole dialogue share one string
    texts = list(samples.text)
    for rows in in_spoken_order(samples, *params.joined_by):
        turns = tuple(_as_sentence(samples.text[row]) for row in rows)
        for place, row in enumerate(rows):
            texts[row] = joined(turns[max(0, place - before) : place + after + 1])
    return replace(samples, columns={**samples.columns, "text": texts})


def _as_sentence(turn: str) -> str:
    """With a full stop, so that a turn's last "no" does not negate the next turn's first word."""
    return f"{turn}." if turn[-1:].isalnum() else turn


class DialogueText(EnsembleModel[DialogueTextParams]):
    needs_validation = False  # a member that needs such a part splits one off

    def fit(self, train: Examples, validation: Examples) -> None:
        self.members = self.fit_members(
            *(with_context(part, self.params) for part in (train, validation))
        )

    def predict(self, inputs: Inputs) -> np.ndarray:
        return self.member_predictions(self.members, with_context(inputs, self.params))[:, 0]


class DialogueFusion(BimodalFusion):
    """A turn without words of its own still has the text members, if its context has any."""

    params: DialogueFusionParams

    def fit(self, train: Examples, validation: Examples) -> None:
        super().fit(*(with_context(part, self.params) for part in (train, validation)))

    def predict(self, inputs: Inputs) -> np.ndarray:
        return super().predict(with_context(inputs, self.params))
