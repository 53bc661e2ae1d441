"""Ilias 2024, sections 6.4, 7.4.1 and 7.4.3: BERT reads the transcript, ViT the spectrogram."""

from typing import Literal

from pydantic import Field, PositiveInt

from harness import ModelSpec, hookimpl

from ...backbones.image_params import FINE_TUNING, MFCC
from ...backbones.languages import LANGUAGE_NOTE, MultilingualSpec
from ...backbones.speech_text_params import SMALL_ENCODERS, SMALL_ENCODERS_NOTE, SpeechTextParams


class BertVitParams(SpeechTextParams):
    fusion: Literal["concat", "gmu", "crossmodal", "coattention", "gated_attention"] = "concat"
    fusion_width: PositiveInt = 512  # the dense layer's units, the GMU's, d_k = d_v, k, or d_g
    fusion_dropout: float = Field(default=0, ge=0, lt=1)

    dense_head: bool = False  # chapter 7's, in place of one linear layer
    head_dropout: float = Field(default=0, ge=0, lt=1)  # within that head

    smoke = {**SpeechTextParams.smoke, "fusion_width": 16}


NOTES = (
    "Padding is masked.",
    "The batch size and the cap on epochs are not stated: 8 and 100.",
    "Audio is resampled to 22,050 Hz. Each channel of its image is scaled to [0, 1], resized, "
    "then normalised for the ViT.",
    SMALL_ENCODERS_NOTE,
    LANGUAGE_NOTE,
)
CPU = {**SMALL_ENCODERS, "standardise_targets": True}

CONCAT = MultilingualSpec(
    name="bert_vit_concat",
    summary="BERT on the transcript and ViT on the log-Mel image, concatenated",
    implementation=f"{__name__}.model:BertVitModel",
    inputs=("audio", "text"),
    params=BertVitParams,
    values=FINE_TUNING,
    profiles={"cpu": CPU},
    citation="Ilias 2024, section 6.4",
    notes=NOTES,
)
GMU = CONCAT.preset(
    "bert_vit_gmu",
    "BERT on the transcript and ViT on the log-Mel image, in a gated multimodal unit",
    fusion="gmu",
    fusion_width=128,
)
CROSSMODAL = CONCAT.preset(
    "bert_vit_crossmodal",
    "BERT on the transcript and ViT on the log-Mel image, with crossmodal attention",
    fusion="crossmodal",
    fusion_width=768,
).replace(
    profiles={"cpu": {**CPU, "fusion_width": 128}},
    notes=(
        *NOTES,
        "d_k and d_v are not stated: both are the encoders' 768.",
        "The two attentions' outputs are joined along their positions, then averaged.",
    ),
)

CHAPTER_7 = CONCAT.replace(
    values={**FINE_TUNING, "dense_head": True, "standardise_targets": False},
    notes=(
        *NOTES,
        "The ViT's checkpoint is not named: it is that of section 6.3.",
        "A number's last ReLU has its bias begun at the training mean, and is left out if a "
        "training target is negative. The loss is the squared error, not its root.",
    ),
)
COATTENTION = CHAPTER_7.preset(
    "bert_vit_coattention",
    "BERT on the transcript and ViT on the log-Mel image, with co-attention",
    fusion="coattention",
    fusion_width=40,
    fusion_dropout=0.4,
    head_dropout=0.2,
).replace(citation="Ilias 2024, sections 7.4.1 and 7.5.2")
GATED_ATTENTION = CHAPTER_7.preset(
    "bert_vit_gated_attention",
    "BERT on the transcript and ViT on the log-Mel image, with gated self-attention over both",
    fusion="gated_attention",
    fusion_width=64,
    fusion_dropout=0.3,
).replace(
    citation="Ilias 2024, sections 7.4.3 and 7.5.2",
    notes=(*CHAPTER_7.notes, "If the encoders differ in width, the patches are projected first."),
)


def _on_mfccs(spec: ModelSpec) -> ModelSpec:
    return spec.preset(f"{spec.name}_mfcc", spec.summary.replace("log-Mel", "MFCC"), **MFCC)


@hookimpl
def bench_models() -> list[ModelSpec]:
    chapter_6 = [CONCAT, GMU, CROSSMODAL]
    return [*chapter_6, *map(_on_mfccs, chapter_6), COATTENTION, GATED_ATTENTION]
