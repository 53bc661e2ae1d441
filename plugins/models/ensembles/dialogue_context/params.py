"""Which turns are read with a turn, and by which members. Specs import this: no heavy imports."""

from collections.abc import Mapping
from typing import Any, ClassVar, Self

from pydantic import NonNegativeInt, model_validator

from harness import EnsembleParams, ModelNames

from ..bimodal_fusion import FusionParams


class ContextParams(EnsembleParams):
    turns_before: NonNegativeInt | None = None  # None for all
    turns_after: NonNegativeInt | None = None
    partner: bool = True  # false: only the speaker's own turns are read, and counted

    smoke: ClassVar[Mapping[str, Any]] = {"turns_before": 1}

    @property
    def joined_by(self) -> tuple[str, ...]:
        """The inputs that are equal for turns that are read together."""
        return ("dialogue",) if self.partner else ("dialogue", "speaker")

    @model_validator(mode="after")
    def _has_a_reader(self) -> Self:
        if (member := self.active.get("text")) and "text" not in member.spec.inputs:
            raise ValueError(f"its member {member.spec.name} reads no text")
        return self


class DialogueTextParams(ContextParams):
    roles = ("text",)

    members: ModelNames = ("word2vec_logreg",)


class DialogueFusionParams(FusionParams, ContextParams):
    smoke: ClassVar[Mapping[str, Any]] = {**FusionParams.smoke, **ContextParams.smoke}


class IntegratedParams(DialogueFusionParams):
    optional_members = ()

    members: ModelNames = ("dialogue_lstm_cca", "lexicon_combined")
    turns_before: NonNegativeInt | None = 19
    turns_after: NonNegativeInt | None = 0
    partner: bool = False

    smoke: ClassVar[Mapping[str, Any]] = ContextParams.smoke


class IntegratedSelfParams(IntegratedParams):
    members: ModelNames = ("dialogue_lstm_self", "lexicon_combined")
