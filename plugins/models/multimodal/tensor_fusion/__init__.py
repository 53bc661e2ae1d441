"""A literature baseline: transcript, spectrogram and eGeMAPS in a tensor fusion layer."""

from pydantic import Field, PositiveInt

from harness import ModelSpec, hookimpl

from ...backbones.image_params import FINE_TUNING
from ...backbones.languages import LANGUAGE_NOTE, MultilingualSpec
from ...backbones.speech_text_params import (
    FIXED_EPOCHS,
    SMALL_ENCODERS,
    SMALL_ENCODERS_NOTE,
    SpeechTextParams,
)


class TensorFusionParams(SpeechTextParams):
    embedding_width: PositiveInt = 32  # of each modality, before the outer product
    fused_width: PositiveInt = 128
    dropout: float = Field(default=0.2, ge=0, lt=1)

    smoke = {**SpeechTextParams.smoke, "embedding_width": 6}


@hookimpl
def bench_models() -> list[ModelSpec]:
    return [
        MultilingualSpec(
            name="tensor_fusion",
            summary="BERT, a ViT on the log-Mel image and eGeMAPS, in a tensor fusion layer",
            implementation=f"{__name__}.model:TensorFusionModel",
            inputs=("audio", "text"),
            params=TensorFusionParams,
            values=FINE_TUNING,
            profiles={"cpu": {**SMALL_ENCODERS, **FIXED_EPOCHS, "embedding_width": 16}},
            citation="Ilias et al. 2022, as described in Ilias 2024, table 8.1",
            notes=(
                "A re-implementation from the thesis's description, which names only the three "
                "modalities and the tensor fusion layer. The encoders, the eGeMAPS functionals "
                "and the recipe are those of its chapter 7. The sizes and the dropout are assumed.",
                "The functionals are standardised on the training part. Padding is masked.",
                SMALL_ENCODERS_NOTE,
                LANGUAGE_NOTE,
            ),
        )
    ]
