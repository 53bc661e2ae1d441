"""The parameters of the two stages. Specs import this: no heavy imports."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt

from harness import OMIT_DEFAULT, Params, Recipe, Target, UnavailableError

from .scale import Dimension, Scale, even_scale, scale_of

DESCRIPTORS = 130
MADE_UP = "random:corpus"
RATING = "rating"


class FrameRecipe(Recipe):
    """The first stage. A frame lasts 10 ms; a step is what the LSTM reads at a time."""

    # Whose frames are z-scored together: a speaker's in one dialogue, or in all of them.
    normalise_by: Annotated[Literal["dialogue", "speaker"], OMIT_DEFAULT] = "dialogue"
    frames_per_step: PositiveInt = 1  # averaged
    context_steps: PositiveInt = 300
    hop_steps: PositiveInt = 10  # from the end of one window to the end of the next
    cells: tuple[PositiveInt, PositiveInt] = (80, 60)
    dropout: float = Field(default=0.3, ge=0, lt=1)

    optimizer: Literal["adam", "adamw", "sgd", "rmsprop"] = "rmsprop"
    batch_size: PositiveInt = 128
    patience: PositiveInt | None = 5
    balanced: tuple[str, ...] = ("main",)

    smoke: ClassVar[Mapping[str, Any]] = {
        **Recipe.smoke,
        "frames_per_step": 10,
        "context_steps": 10,
        "hop_steps": 10,
        "cells": (16, 16),
    }

    @property
    def by_speaker(self) -> bool:
        return self.normalise_by == "speaker"


class TurnRecipe(Recipe):
    """The second stage."""

    context: PositiveInt = 20  # turn changes, with the one that is predicted
    cells: PositiveInt = 128

    lr: PositiveFloat = 1e-4
    weight_decay: NonNegativeFloat = 0.01
    batch_size: PositiveInt = 32
    epochs: PositiveInt = 500
    patience: PositiveInt | None = 20
    balanced: tuple[str, ...] = ("main",)


class StagedParams(Params):
    frames: FrameRecipe = FrameRecipe()


class SourceParams(StagedParams):
    """A first stage that learns activation or valence from another corpus."""

    # A folder, so that a result's key covers the recordings and tables as well as their manifest.
    source: Literal["random:corpus"] | Path | None = None
    components: int | None = Field(default=None, ge=1, le=DESCRIPTORS)  # of PCA-CCA; None for none
    dimension: Dimension | None = None  # only if the target does not name it

    smoke: ClassVar[Mapping[str, Any]] = {"source": MADE_UP, "frames": FrameRecipe.smoke}

    def scale(self, target: Target) -> Scale:
        if self.source == MADE_UP:
            return even_scale(len(target.classes))
        return scale_of(target, self.dimension)

    def check_available(self) -> None:
        if self.source is None:
            raise UnavailableError(
                "The first stage learns from a corpus with continuous ratings, such as "
                "CreativeIT, which USC SAIL gives on request. Add `--set source=FOLDER`, a folder "
                "with its recordings, their tables of time, activation and valence, and a "
                "manifest.csv of the two: see docs/thesis-models.md. The _self presets need none."
            )
        if isinstance(self.source, Path):
            from .source import read_source

            # To report its faults before any training.
            read_source(self.source.expanduser(), needs_speakers=self.frames.by_speaker)


class DialogueParams(StagedParams):
    turns: TurnRecipe = TurnRecipe()


class SourceDialogueParams(SourceParams, DialogueParams):
    use_ratings: bool = False  # regress on the task's mean ratings, not on its classes' centres

    smoke: ClassVar[Mapping[str, Any]] = {**SourceParams.smoke, "turns": TurnRecipe.smoke}

    def auxiliary_targets(self) -> tuple[str, ...]:
        return (RATING,) if self.use_ratings else ()


class OwnDialogueParams(DialogueParams):
    inner_folds: int = Field(default=3, ge=2)  # that give the second stage held-out states

    smoke: ClassVar[Mapping[str, Any]] = {
        "inner_folds": 2,
        "frames": FrameRecipe.smoke,
        "turns": TurnRecipe.smoke,
    }
