"""Probes of a frozen encoder's inner layers, which hold information that its last one drops."""

from typing import Annotated, Literal

from pydantic import PositiveFloat, PositiveInt

from harness import OMIT_DEFAULT, Checkpoint, ModelSpec, hookimpl

from ...backbones.languages import outside_english
from ...backbones.precision import PrecisionParams
from ..probes import ProbeParams


class TextLayersParams(PrecisionParams, ProbeParams):
    encoder: Checkpoint = Checkpoint("FacebookAI/roberta-base")
    depth: PositiveInt = 6  # layers, from the bottom
    max_length: PositiveInt = 512  # tokens

    smoke = {"encoder": "random:roberta", "depth": 1}


class WhisperParams(PrecisionParams, ProbeParams):
    encoder: Checkpoint = Checkpoint("openai/whisper-small")
    # Cut a clip's ends that lie this far below its loudest frame, and scale it to a peak of 1.
    trim_db: Annotated[PositiveFloat | None, OMIT_DEFAULT] = None
    layers: Annotated[Literal["all", "middle_third"], OMIT_DEFAULT] = "all"  # that are averaged

    smoke = {"encoder": "random:whisper"}


XLM_ROBERTA = "FacebookAI/xlm-roberta-base"

WHISPER_PROBE = ModelSpec(
    name="whisper_probe",
    summary="Whisper's frozen encoder, averaged over time and layers, under a linear model",
    implementation=f"{__name__}.whisper:WhisperProbe",
    inputs=("audio",),
    params=WhisperParams,
    deterministic=True,
    try_first=True,
    values={"head": "linear"},
    notes=("A recording is encoded in equal windows of at most 30 s, unpadded.",),
)


@hookimpl
def bench_models() -> list[ModelSpec]:
    return [
        ModelSpec(
            name="roberta_probe",
            summary="Frozen RoBERTa's lower six layers, averaged, under an RBF SVM",
            implementation=f"{__name__}.text:TextLayersProbe",
            version=2,
            oldest_saved_version=1,
            inputs=("text",),
            params=TextLayersParams,
            deterministic=True,
            per_language=outside_english(encoder=XLM_ROBERTA),
            notes=(
                "It reads the first max_length tokens of a text.",
                "If the task's language is unknown, the encoder is the English one. For your own "
                "corpus, give --language.",
            ),
        ),
        WHISPER_PROBE,
        WHISPER_PROBE.preset(
            "whisper_trimmed_probe",
            "Whisper's middle layers on trimmed clips of one level, under a linear model",
            trim_db=30,
            layers="middle_third",
        ),
    ]
