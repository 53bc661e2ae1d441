"""Ilias 2024, section 4.3: Italian BERT and AlexNet, scaled by cross-attention and fused."""

from itertools import combinations
from typing import Any, Literal, Self

from pydantic import Field, PositiveInt, model_validator

from harness import ModelSpec, hookimpl

from ...backbones.languages import LANGUAGE_NOTE, MultilingualSpec
from ...backbones.speech_text_params import SMALL_ENCODERS, SMALL_ENCODERS_NOTE, SpeechTextParams
from ...blocks.fusion_sizes import check_fusion_sizes

# Each fusion's name in words, and its inner sizes.
FUSIONS: dict[str, tuple[str, dict[str, float]]] = {
    "block": ("BLOCK", {"width": 1600, "chunks": 20, "rank": 15}),
    "concat": ("concatenation", {"dropout": 0.4}),
    "gmu": ("a gated multimodal unit", {}),
    "mlb": ("MLB", {"width": 1200}),
    "mutan": ("MUTAN", {"width": 512, "rank": 10}),
    "mfb": ("MFB", {"width": 1200, "factor": 2}),
    "mfh": ("MFH", {"width": 1200, "factor": 2}),
    "none": ("no fusion", {}),
}
AUXILIARY_TASKS = {"gender": "gender", "education": "education", "age": "age_group"}
AUXILIARY_WEIGHT = 0.1  # α, β and γ
ON_CPU = {**SMALL_ENCODERS, "patience": 8, "train_on": "train"}


class XattnParams(SpeechTextParams):
    cross_attention: Literal[
        "whole", "none", "not_shared", "no_concatenation", "no_feed_forward"
    ] = "whole"
    fusion: Literal["block", "concat", "gmu", "mlb", "mutan", "mfb", "mfh", "none"] = "block"
    fusion_sizes: dict[str, int | float] = Field(default_factory=dict)
    fused_width: PositiveInt = 128

    smoke = {**SpeechTextParams.smoke, "image_encoder": "random:cnn"}

    @model_validator(mode="after")
    def _check_sizes(self) -> Self:
        check_fusion_sizes(self.fusion, self.fusion_sizes)
        return self


def _fused_by(fusion: str) -> ModelSpec:
    in_words, sizes = FUSIONS[fusion]

    def narrowed(width: int) -> dict[str, Any]:
        return {"fusion_sizes": {"width": width}} if "width" in sizes else {}

    return MultilingualSpec(
        name=f"xattn_{fusion}",
        summary=f"Italian BERT and AlexNet, cross-attention, then {in_words}",
        implementation=f"{__name__}.model:XattnModel",
        inputs=("audio", "text"),
        version=2,
        oldest_saved_version=1,
        params=XattnParams,
        values={
            "text_encoder": "dbmdz/bert-base-italian-cased",
            "image_encoder": "torchvision:alexnet",
            "hop": 512,
            "fusion": fusion,
            "fusion_sizes": sizes,
            "lr": 1e-4,
            "group_lr": {"pretrained": 1e-5},
            "epochs": 40,
            "batch_size": 4,
            "train_on": "both",
        },
        profiles={"cpu": {**ON_CPU, **narrowed(320)}, "smoke": narrowed(80)},
        citation="Ilias 2024, section 4.3.1 and table 4.4",
        notes=(
            "Which Italian BERT is not stated: it is the base cased one. A new layer takes "
            "AlexNet's 4096 units to BERT's width.",
            "The optimiser is not stated: it is Adam. The thesis has no validation set, so all 40 "
            "epochs run on both parts, and the last predicts.",
            "The inner sizes of the bilinear fusions are assumed, as is the ReLU after "
            "concatenation's dense layer.",
            "Padding is masked.",
            SMALL_ENCODERS_NOTE,
            LANGUAGE_NOTE,
        ),
    )


BLOCK = _fused_by("block")


def _multi_task(tasks: tuple[str, ...]) -> ModelSpec:
    return BLOCK.preset(
        f"xattn_mtl_{'_'.join(tasks)}",
        f"xattn_block, also learning the speaker's {' and '.join(tasks)}",
        auxiliary={AUXILIARY_TASKS[task]: AUXILIARY_WEIGHT for task in tasks},
    ).replace(
        citation="Ilias 2024, section 4.3.1.2 and table 4.4",
        notes=(
            *BLOCK.notes,
            "The multi-task models' fusion is not stated: it is BLOCK, the best single-task one.",
            "A speaker whose auxiliary class is unknown adds nothing to that loss.",
        ),
    )


def _ablations() -> list[ModelSpec]:
    bare = _fused_by("none").preset(
        "xattn_no_attention_no_fusion",
        "xattn_block without cross-attention or fusion: one layer reads both vectors",
        cross_attention="none",
    )
    layers = [
        ("xattn_no_attention", "none", "without the cross-attention layer"),
        ("xattn_not_shared", "not_shared", "with a feed-forward network for each modality"),
        ("xattn_no_concatenation", "no_concatenation", "fusing only the feed-forward outputs"),
        ("xattn_no_feed_forward", "no_feed_forward", "without the shared feed-forward network"),
    ]
    others = [
        BLOCK.preset(name, f"xattn_block {change}", cross_attention=layer)
        for name, layer, change in layers
    ]
    citation = "Ilias 2024, section 4.3.4 and table 4.5"
    return [spec.replace(citation=citation) for spec in (bare, *others)]


@hookimpl
def bench_models() -> list[ModelSpec]:
    task_sets = [tasks for size in (3, 2, 1) for tasks in combinations(AUXILIARY_TASKS, size)]
    single_task = [_fused_by(fusion) for fusion in FUSIONS if fusion != "none"]
    return [*single_task, *map(_multi_task, task_sets), *_ablations()]
