"""One fixed vector a sample, standardised, under an SVM or a linear model."""

from typing import Literal

from pydantic import PositiveFloat, PositiveInt

from harness import Checkpoint, ModelSpec, Params, hookimpl

from ...backbones.languages import MULTILINGUAL, outside_english
from ...backbones.precision import PrecisionParams


class ProbeParams(Params):
    head: Literal["linear", "linear_svm", "rbf_svm"] = "rbf_svm"  # linear: logistic, or ridge
    c: PositiveFloat = 1  # the inverse strength of the regularisation
    balanced: bool = True  # every class weighs the same


class FunctionalsParams(ProbeParams):
    feature_set: Literal["eGeMAPSv02", "ComParE_2016"] = "eGeMAPSv02"


class TextProbeParams(PrecisionParams, ProbeParams):
    encoder: Checkpoint = Checkpoint("sentence-transformers/all-MiniLM-L6-v2")
    max_length: PositiveInt = 256  # tokens

    smoke = {"encoder": "random:bert"}


class SpeechProbeParams(PrecisionParams, ProbeParams):
    encoder: Checkpoint = Checkpoint("facebook/wav2vec2-base-960h")

    smoke = {"encoder": "random:wav2vec2"}


@hookimpl
def bench_models() -> list[ModelSpec]:
    egemaps = ModelSpec(
        name="egemaps_svm",
        summary="The 88 eGeMAPS functionals under an RBF SVM",
        implementation=f"{__name__}.functionals:FunctionalsProbe",
        version=2,
        oldest_saved_version=1,
        inputs=("audio",),
        params=FunctionalsParams,
        deterministic=True,
        try_first=True,
        citation="A baseline of Ilias 2024, section 4.3",
        notes=("A re-implementation. The thesis names no kernel or C: they are fixed here.",),
    )
    return [
        egemaps,
        egemaps.preset(
            "compare_svm",
            "The 6373 ComParE 2016 functionals under a linear SVM",
            feature_set="ComParE_2016",
            head="linear_svm",
            c=0.01,
        ),
        ModelSpec(
            name="text_probe",
            summary="A frozen sentence encoder, averaged over the tokens, under an RBF SVM",
            implementation=f"{__name__}.text:TextProbe",
            version=2,
            oldest_saved_version=1,
            inputs=("text",),
            params=TextProbeParams,
            deterministic=True,
            try_first=True,
            per_language=outside_english(encoder=str(MULTILINGUAL)),
            notes=(
                "It reads the first max_length tokens of a text.",
                "If the task's language is unknown, the encoder is the English one. For your own "
                "corpus, give --language.",
            ),
        ),
        ModelSpec(
            name="speech_probe",
            summary="Frozen wav2vec 2.0, averaged over time and layers, under a linear model",
            implementation=f"{__name__}.speech:SpeechProbe",
            inputs=("audio",),
            params=SpeechProbeParams,
            deterministic=True,
            values={"head": "linear"},
            notes=("A recording is encoded whole, in equal windows of at most 20 s.",),
        ),
    ]
