"""Ilias 2024, chapter 9: a searched network for speech, alone or fused with BERT."""

from typing import Literal, Self

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt, model_validator

from harness import ModelSpec, Range, Recipe, hookimpl

from ...backbones.languages import LANGUAGE_NOTE, MultilingualSpec
from ...backbones.text_params import SMALL_BERT, TextEncoderParams
from ...blocks.fusion_sizes import check_fusion_sizes


class DartsParams(Recipe):
    cells: int = Field(default=8, ge=3)
    nodes: PositiveInt = 4  # inner nodes of a cell
    channels: int = Field(default=16, ge=2, multiple_of=2)
    architecture_lr: PositiveFloat = 1e-2
    architecture_decay: NonNegativeFloat = 1e-3
    predictor: Literal["derived", "supernet"] = "derived"
    search_epochs: PositiveInt | None = None  # before a derived network; `epochs` at most

    mel_bands: PositiveInt = 224
    hop: PositiveInt = 1024
    image_size: int = Field(default=224, ge=32, multiple_of=32)

    smoke = {**Recipe.smoke, "cells": 3, "nodes": 1, "channels": 4, "image_size": 64}

    def search_recipe(self) -> Self:
        """The search needs the validation part, so `train_on` is for the derived network alone."""
        epochs = self.epochs
        if self.predictor == "derived":
            epochs = min(self.search_epochs or epochs, epochs)
        return self.model_copy(update={"train_on": "train", "epochs": epochs})

    def most_epochs(self) -> int:
        search = Recipe.most_epochs(self.search_recipe())
        return search + super().most_epochs() if self.predictor == "derived" else search


class DartsBertParams(DartsParams, TextEncoderParams):
    width: PositiveInt = 64  # of z^v and z^t
    fusion: Literal["tucker", "mfb", "mfh", "block", "concat"] = "block"
    fusion_sizes: dict[str, int | float] = Field(default_factory=dict)
    fused_width: PositiveInt = 16

    smoke = {**DartsParams.smoke, **TextEncoderParams.smoke}

    @model_validator(mode="after")
    def _check_sizes(self) -> Self:
        check_fusion_sizes(self.fusion, self.fusion_sizes)
        return self


SEARCH_NOTES = (
    "The list of operations is cut off in the text: it is taken as DARTS's eight.",
    "Not stated, and taken from DARTS: 4 inner nodes, 16 channels, reductions at one and two "
    "thirds, the ImageNet stem, and first-order Adam steps on validation batches.",
    "The architecture's rate is tuned in the thesis, and not stated. At DARTS's 3e-4 the "
    "operations' shares hardly move on so few samples, so it is 1e-2.",
    "At the search's best epoch, each edge becomes its strongest operation. 'none' removes an "
    "edge, but every node keeps two. A new network of those cells is trained, and predicts. With "
    "predictor=supernet, the search runs for all the epochs, and its supernet predicts.",
    "The first and the found cells are saved and drawn beside each unit's result (figure 9.2).",
)
# Chosen on EmoDB's validation parts: see docs/models.md.
SMALL_SEARCH = {
    "cells": 3,
    "nodes": 1,
    "channels": 32,
    "mel_bands": 64,
    "hop": 512,
    "image_size": 64,
    "search_epochs": 3,
    "epochs": 36,
    "batch_size": 16,
    "train_on": "both",
    "optimizer": "adamw",
    "lr": 2e-3,
    "weight_decay": 0.05,
    "schedule": "cosine",
    "balanced": ("main",),
    "spec_augment": {"masks": 1, "frequency_mask": 0.1, "frequency_shift": 0.02, "time_shift": 0.5},
}

DARTS = MultilingualSpec(
    name="darts",
    summary="A CNN found by DARTS on the log-Mel image",
    version=2,
    oldest_saved_version=1,
    implementation=f"{__name__}.model:DartsModel",
    inputs=("audio",),
    params=DartsParams,
    values={"epochs": 50},
    profiles={"cpu": SMALL_SEARCH},
    # Section 9.4.2 names what its random search varies. The only bounds are section 9.6's depths.
    ranges={
        "cells": Range(4, 30),
        "lr": Range(1e-4, 1e-2, log=True),
        "architecture_lr": Range(1e-3, 1e-1, log=True),
        "weight_decay": Range(1e-6, 1e-2, log=True),
    },
    citation="Ilias 2024, section 9.3",
    notes=(
        *SEARCH_NOTES,
        "The thesis tunes its learning rates, and does not state them.",
        "Its output layer is not described: one dense layer reads the pooled last cell.",
    ),
)
DARTS_BERT = DARTS.replace(
    implementation=f"{__name__}.model:DartsBertModel",
    inputs=("audio", "text"),
    params=DartsBertParams,
    values={**DARTS.values, "group_lr": {"pretrained": 1e-5}},
    profiles={
        "cpu": {
            **SMALL_SEARCH,
            "text_encoder": SMALL_BERT,
            "group_lr": {"pretrained": 1e-4},
        }
    },
    ranges={
        **DARTS.ranges,
        "group_lr.pretrained": Range(1e-6, 1e-4, log=True),
        "fused_width": (8, 16, 32, 64, 128),
    },
    notes=(
        *SEARCH_NOTES,
        "The thesis tunes its learning rates and the fusion's inner sizes, and states neither.",
        "Padding is masked.",
        LANGUAGE_NOTE,
    ),
)


def _fused(fusion: str, title: str, **sizes: int) -> ModelSpec:
    summary = f"{DARTS.summary} and BERT on the transcript, fused by {title}"
    return DARTS_BERT.preset(f"darts_bert_{fusion}", summary, fusion=fusion, fusion_sizes=sizes)


@hookimpl
def bench_models() -> list[ModelSpec]:
    return [
        DARTS,
        _fused("block", "BLOCK", width=128, chunks=8, rank=10),
        _fused("tucker", "a Tucker decomposition", width=64),
        _fused("mfb", "MFB", width=128, factor=2),
        _fused("mfh", "MFH", width=128, factor=2),
        _fused("concat", "concatenation"),
    ]
