"""Multimodal BERT: Ilias 2024, section 4.2 with linguistic features, and 7.4.2 with speech."""

from pathlib import Path
from typing import Any, Literal

from pydantic import Field, NonNegativeFloat, PositiveInt

from harness import Checkpoint, ModelSpec, hookimpl

from ...backbones.image_params import FINE_TUNING, SMALL_VIT, SpeechImageParams
from ...backbones.languages import LANGUAGE_NOTE, MultilingualSpec
from ...backbones.speech_text_params import FIXED_EPOCHS
from ...backbones.text_params import MENTAL_BERT, SMALL_BERT, TextEncoderParams
from ...text.text_transformers import POSTS_NOTE, POSTS_RECIPE, SMALL_ON_CPU


class MultimodalBertParams(TextEncoderParams):
    freeze_text_encoder: bool = True  # the first one
    second_encoder: Checkpoint | None = None  # if it is not a copy of the first
    feature_width: PositiveInt = 128  # what the feature vector is projected to
    beta: NonNegativeFloat = 1e-4  # 0 is the control: the same network, with nothing injected
    dropout: float = Field(default=0.1, ge=0, lt=1)  # of the shifted words
    summary_dropout: float = Field(default=0, ge=0, lt=1)  # of the second encoder's [CLS]


class LexiconParams(MultimodalBertParams):
    features: Literal["nrc", "liwc", "empath"]
    lexicon: Path | None = None  # NRC and Empath also come as packages

    def check_available(self) -> None:
        self.open_lexicon()

    def open_lexicon(self) -> Any:
        """The callable that maps texts to their features."""
        from ...features.liwc import liwc
        from ...features.word_lists import empath, nrc

        read = {"nrc": nrc, "liwc": liwc, "empath": empath}[self.features]
        return read(self.lexicon.expanduser() if self.lexicon else None)


class LdaParams(MultimodalBertParams):
    topics: int = Field(default=25, ge=2)


class Top2VecParams(MultimodalBertParams):
    sentence_encoder: Checkpoint = Checkpoint(
        "sentence-transformers/distiluse-base-multilingual-cased-v2"
    )

    smoke = {**MultimodalBertParams.smoke, "sentence_encoder": "random:distilbert"}


class VitParams(MultimodalBertParams, SpeechImageParams):
    smoke = {**MultimodalBertParams.smoke, **SpeechImageParams.smoke}


BOTH_SMALL = {**SMALL_ON_CPU, "second_encoder": SMALL_BERT}

GATE_NOTE = "The frozen first encoder gives its word vectors without dropout. Padding is masked."
POSTS_NOTES = (
    "The first encoder is taken to be frozen, as in chapter 7. The dropout rate is not stated.",
    "β is the thesis's 0.0001, so the features shift a word vector by 0.01% of its length at most.",
    POSTS_NOTE,
    GATE_NOTE,
    "In the cpu profile both encoders are BERTs of two layers, but a frozen MentalBERT stays.",
    LANGUAGE_NOTE,
    "The lexicons and the stop words are English, unless a lexicon is your own file.",
)
SCALING_NOTE = "The features are standardised by the training part."


def _posts(model: str, params: type[MultimodalBertParams], *notes: str) -> ModelSpec:
    return MultilingualSpec(
        name="mbert",
        summary="",
        implementation=f"{__name__}.linguistic:{model}",
        inputs=("text",),
        params=params,
        values=POSTS_RECIPE,
        family="mbert",
        citation="Ilias 2024, section 4.2.1",
        notes=(*notes, *POSTS_NOTES),
    )


def _lexicon(features: str, *notes: str) -> ModelSpec:
    """The smoke profile counts a few made-up words, so that it needs nothing from the user."""
    spec = _posts("LexiconModel", LexiconParams, *notes, SCALING_NOTE)
    made_up = Path(__file__).with_name(f"made_up_{features}.txt")
    return spec.replace(
        values={**spec.values, "features": features}, profiles={"smoke": {"lexicon": made_up}}
    )


# By the preset's ending: what is injected, and the model that injects it.
FEATURES = {
    "nrc": ("NRC emotions", _lexicon("nrc", "Words are looked up as written, not by lemma.")),
    "liwc": (
        "LIWC categories",
        _lexicon(
            "liwc",
            "LIWC-22's results give the thesis's 117 scores. A .dic file gives each category's "
            "share of the words, without emoticons or the rules that look at a word's neighbours.",
        ),
    ),
    "empath": (
        "Empath categories",
        _lexicon("empath", "Not in the thesis: Empath is an open counterpart of LIWC."),
    ),
    "lda": (
        "LDA topics",
        _posts(
            "LdaModel",
            LdaParams,
            "The topics and the GOSS statistics come from the training part alone. The stop words "
            "are scikit-learn's English ones.",
        ),
    ),
    "top2vec": (
        "Top2Vec's document vector",
        _posts(
            "Top2VecModel",
            Top2VecParams,
            "A 512-wide distillation stands for the Universal Sentence Encoder, which needs "
            "TensorFlow. It reads a text's first 128 tokens.",
        ),
    ),
}
# By the preset's beginning: the encoder's title, its values, and those of the cpu profile.
ENCODERS: dict[str, tuple[str, dict[str, Any], dict[str, Any]]] = {
    "mbert": ("BERT", {}, BOTH_SMALL),
    "mmentalbert": (
        "MentalBERT",
        {"text_encoder": MENTAL_BERT},
        {**BOTH_SMALL, "text_encoder": MENTAL_BERT},
    ),
}
WITH_FEATURES = [
    spec.preset(
        f"{prefix}_{ending}", f"{title}, its words shifted by {features}", **values
    ).replace(profiles={**spec.profiles, "cpu": on_cpu})
    for prefix, (title, values, on_cpu) in ENCODERS.items()
    for ending, (features, spec) in FEATURES.items()
]
SMOOTHED = [
    spec.preset(
        f"{spec.name}_ls", f"{spec.summary}, with label smoothing", label_smoothing=0.001
    ).replace(notes=(*spec.notes, "The smoothing is not stated: it is chapter 8's 0.001."))
    for spec in WITH_FEATURES
]

SPEECH_ON_CPU = {**BOTH_SMALL, "beta": 1, "standardise_targets": True}
EGEMAPS = MultilingualSpec(
    name="mbert_egemaps",
    summary="BERT, its words shifted by the recording's eGeMAPS features",
    implementation=f"{__name__}.speech:EgemapsModel",
    inputs=("audio", "text"),
    params=MultimodalBertParams,
    values={
        **FINE_TUNING,
        "feature_width": 256,
        "beta": 0.01,
        "dropout": 0.4,
        "summary_dropout": 0.2,
        "standardise_targets": False,
    },
    profiles={"cpu": {**SPEECH_ON_CPU, **FIXED_EPOCHS}},
    citation="Ilias 2024, sections 7.4.2 and 7.5.2",
    notes=(
        "The batch size and the most epochs are not stated: 8 and 100.",
        "eGeMAPS, where it is used, is standardised by the training part.",
        "A regression minimises the squared error, not its root. Its last bias begins at the "
        "training mean, so that the final ReLU is not dead from the start.",
        "The cpu profile has small encoders, and a β of 1. At the thesis's β its short training "
        "all but ignores the recording.",
        GATE_NOTE,
        LANGUAGE_NOTE,
    ),
)
EGEMAPS_VIT = EGEMAPS.replace(
    name="mbert_egemaps_vit",
    summary="BERT, its words shifted by eGeMAPS and by ViT's view of the log-Mel image",
    implementation=f"{__name__}.speech:EgemapsVitModel",
    params=VitParams,
    profiles={
        "cpu": {
            **SPEECH_ON_CPU,
            "image_encoder": SMALL_VIT,
            "freeze_image_encoder": True,
            "epochs": 50,
            "patience": 6,
        }
    },
)
VIT = EGEMAPS_VIT.preset(
    "mbert_vit", "BERT, its words shifted by ViT's view of the log-Mel image", beta=0.001
).replace(implementation=f"{__name__}.speech:VitModel")


@hookimpl
def bench_models() -> list[ModelSpec]:
    return [*WITH_FEATURES, *SMOOTHED, EGEMAPS, VIT, EGEMAPS_VIT]
