"""The weighted fusion of sound and words: Verkholyak 2021, sections 7.2.3 and 7.3.2."""

from collections.abc import Mapping
from typing import Any, ClassVar, Literal

from pydantic import Field

from harness import EnsembleParams, EnsembleSpec, ModelNames, ModelSpec, hookimpl

from ...features.vector_params import VECTORS_NOTE

Sentiment = Literal["negative", "neutral", "positive"]

# The thesis's seven emotions, and other corpora's by their side of Russell's circumplex.
EMOTIONS: dict[Sentiment, str] = {
    "negative": "anger angry boredom bored disgust disgusted fear scared frustration frustrated "
    "sadness sad",
    "neutral": "neutral",
    "positive": "calm excitement excited happiness happy joy surprise surprised",
}
SENTIMENTS = {name: sentiment for sentiment, names in EMOTIONS.items() for name in names.split()}


class FusionParams(EnsembleParams):
    roles = ("acoustic", "text")  # the text model learns both emotion and sentiment
    optional_members: ClassVar[tuple[str, ...]] = ("acoustic",)

    members: ModelNames = ("is13_logreg", "word2vec_logreg")
    sentiments: dict[str, Sentiment] = Field(default=SENTIMENTS)  # by class, in any letter case

    smoke: ClassVar[Mapping[str, Any]] = {"is13_logreg": {"feature_set": "IS10"}}


FUSION_NOTES = (
    "The thesis picks alpha and beta, in steps of 0.1, by test scores. Here the validation part's "
    "UAR picks them, with members that have not seen it, and a tie goes to those nearest the "
    "thesis's 0.7 and 0.3. The members then learn from both parts. Each unit's fusion.json gives "
    "the weights and the sentiments.",
    "Each emotion gets its sentiment's whole probability, as in the thesis, so the sum is rescaled "
    "to 1. Name your own classes' with --set sentiments.CLASS=negative, neutral or positive. A "
    "class that is not named is a sentiment of its own.",
    "If no two classes share a sentiment, as in depression and dementia, or all do, or the target "
    "is a number, there is no third member, and beta is 1 − alpha. For a number the squared error "
    "picks alpha.",
)


@hookimpl
def bench_models() -> list[ModelSpec]:
    return [
        EnsembleSpec(
            name="bimodal_fusion",
            summary="A weighted sum of acoustic emotion, textual emotion and textual sentiment",
            implementation=f"{__name__}.model:BimodalFusion",
            inputs=("text",),
            optional_inputs=("audio",),
            params=FusionParams,
            deterministic=True,
            citation="Verkholyak 2021, sections 7.2.3 and 7.3.2",
            notes=(
                "The members are the thesis's best: is13_logreg, weighing alpha, and "
                "word2vec_logreg, weighing beta, and once more for sentiment, weighing the rest. "
                "members=ACOUSTIC,TEXT chooses any two installed models instead.",
                *FUSION_NOTES,
                "A corpus without audio has only the text members, and one without text is "
                "transcribed. A sample that lacks a modality, as when its transcript has no word, "
                "is predicted by the other members, with their weights rescaled, or equal if those "
                "are all 0. With neither, it gets the training samples' class shares or mean.",
                "The text members read a sample's own text. The thesis's read its whole dialogue, "
                "as those of dialogue_fusion do.",
                f"text.{VECTORS_NOTE}",
            ),
        )
    ]
