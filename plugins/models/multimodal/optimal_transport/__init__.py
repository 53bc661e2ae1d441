"""Ilias 2024, chapter 8: BERT and DeiT, with context attention and optimal transport."""

from typing import Any, Literal

from pydantic import PositiveFloat, PositiveInt

from harness import ModelSpec, hookimpl

from ...backbones.languages import LANGUAGE_NOTE, MultilingualSpec
from ...backbones.speech_text_params import SMALL_ENCODERS, SMALL_ENCODERS_NOTE, SpeechTextParams


class TransportParams(SpeechTextParams):
    context: Literal["global", "deep", "deep_global", "none"] = "deep"
    layers: PositiveInt = 3  # of context attention, which table 8.6 varies from 1 to 5
    gate: bool = True  # in the image's self-attention
    transport: Literal["kernel", "repeated_mean", "none"] = "kernel"
    epsilon: PositiveFloat = 0.1  # the kernel's entropic regularisation
    fusion: Literal["coattention", "attention_fusion", "none"] = "attention_fusion"

    smoke = {**SpeechTextParams.smoke, "image_encoder": "random:deit", "image_size": 64}


FUSIONS = {"attention_fusion": "attention-based fusion", "coattention": "co-attention"}
LAYERS = {"deep": 3, "global": 1, "deep_global": 2}  # by context (section 8.4.2)
LABEL_SMOOTHING = 0.001
RECIPE = {
    "lr": 1e-4,
    "group_lr": {"pretrained": 1e-5},
    "batch_size": 4,
    "epochs": 100,
    "patience": 8,
    "schedule": "step",
    "schedule_epochs": 4,
}

# The rows of table 8.5: what each leaves out of the best model, and the values that do so.
ABLATIONS: dict[str, tuple[str, dict[str, Any]]] = {
    "ot_no_context": ("the context in the text's self-attention", {"context": "none"}),
    "ot_no_gate": ("the gate in the image's self-attention", {"gate": False}),
    "ot_no_transport": ("the kernel and the earth mover's transport", {"transport": "none"}),
    "ot_repeated_mean": ("the kernel: it repeats the mean patch", {"transport": "repeated_mean"}),
    "ot_no_fusion": ("the fusion: one layer reads the means of C and S", {"fusion": "none"}),
}


def _proposed(fusion: str, context: str) -> ModelSpec:
    return MultilingualSpec(
        name=f"ot_{fusion}_{context}",
        summary=f"BERT with {context.replace('_', '-')} context and DeiT, optimal transport, "
        f"then {FUSIONS[fusion]}",
        implementation=f"{__name__}.model:TransportModel",
        inputs=("audio", "text"),
        params=TransportParams,
        values={
            "image_encoder": "facebook/deit-base-distilled-patch16-224",
            "context": context,
            "layers": LAYERS[context],
            "fusion": fusion,
            **RECIPE,
        },
        profiles={"cpu": {**SMALL_ENCODERS, "schedule_epochs": 10, "epochs": 20}},
        citation="Ilias 2024, section 8.3, and tables 8.3 and 8.4",
        notes=(
            "Not stated, and assumed: Adam, at most 100 epochs, and learning rates of 1e-5 for the "
            "encoders and 1e-4 for the rest.",
            "Padding is masked, so the kernel gives the image as many positions as the text has "
            "tokens. Its settings are assumed: 30 Sinkhorn iterations in the log domain.",
            "Each sample's exact earth mover's plan is applied as a barycentric map, and has no "
            "gradient.",
            "If the encoders differ in width, the patches are projected first.",
            SMALL_ENCODERS_NOTE,
            LANGUAGE_NOTE,
        ),
    )


def _smoothed(spec: ModelSpec) -> ModelSpec:
    return spec.preset(
        f"{spec.name}_ls", f"{spec.name} with label smoothing", label_smoothing=LABEL_SMOOTHING
    ).replace(targets=("classification",))


def _ablated(name: str, without: str, values: dict[str, Any]) -> ModelSpec:
    best = _smoothed(_proposed("attention_fusion", "deep"))
    return best.preset(name, f"{best.name} without {without}", **values).replace(
        targets=("classification", "regression"),
        citation="Ilias 2024, section 8.6 and table 8.5",
        notes=(
            *best.notes,
            "Section 8.6 describes the change in words only. Label smoothing stays.",
        ),
    )


@hookimpl
def bench_models() -> list[ModelSpec]:
    proposed = [_proposed(fusion, context) for fusion in FUSIONS for context in LAYERS]
    ablated = [_ablated(name, *row) for name, row in ABLATIONS.items()]
    return [*proposed, *map(_smoothed, proposed), *ablated]
