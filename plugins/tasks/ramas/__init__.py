"""RAMAS: emotion in acted Russian dialogues (Verkholyak 2021, section 4.1.2 and chapter 7)."""

from typing import Annotated

from pydantic import Field, ValidationInfo, field_validator

from harness import Corpus, Params, Protocol, Target, TaskSpec, hookimpl

# Each emotion's sentiment (section 7.2.3).
SENTIMENTS = {
    "anger": "negative",
    "disgust": "negative",
    "fear": "negative",
    "happiness": "positive",
    "neutral": "neutral",
    "sadness": "negative",
    "surprise": "positive",
}
EMOTION = Target(name="emotion", classes=tuple(SENTIMENTS))
SENTIMENT = Target(name="sentiment", classes=("negative", "neutral", "positive"))

Level = Annotated[int, Field(ge=1, le=5)]  # every recording has five raters or more


class RamasParams(Params):
    agreement: Level = Field(default=4, description="how many raters must agree on an interval")
    train_agreement: Level | None = Field(
        default=None, description="another level for the training and validation parts"
    )

    @field_validator("train_agreement")
    @classmethod
    def _only_if_another(cls, level: int | None, info: ValidationInfo) -> int | None:
        """So that one set of samples has one board."""
        return None if level == info.data.get("agreement") else level


RAMAS = Corpus(
    name="ramas",
    title="RAMAS",
    access="restricted",
    citation=(
        "Perepelkina, Kazimirova and Konstantinova 2018. RAMAS: Russian multimodal corpus of "
        "dyadic interaction for affective computing. SPECOM 2018."
    ),
    terms="For research only. Never redistribute it.",
    obtain="Request it from its makers, Neurodata Lab.",
    language="ru",
    stand_in=f"{__name__}.stand_in:write",
)


@hookimpl
def bench_tasks() -> list[TaskSpec]:
    strict = Protocol(
        name="strict",
        summary="stratified 5-fold by dialogue, or by actor given actors.csv",
        scheme="k_fold",
    )
    published = Protocol(
        name="published",
        summary="one stratified 70/30 split",
        scheme="holdout",
        test_share=0.3,
        grouped=False,
    )
    fixed_split = Protocol(
        name="fixed_split",
        summary="the same seventh of the dialogues is tested at every level of agreement",
        scheme="official_split",
        options={"fixed_split": True},
    )
    emotion = TaskSpec(
        name="ramas",
        summary="Seven emotions from an interval of an acted Russian dialogue",
        corpus=RAMAS,
        inputs=("audio", "dialogue", "turn_order"),
        target=EMOTION,
        main_metric="uar",
        protocols=(strict, published, fixed_split),
        params=RamasParams,
        loader=f"{__name__}.loader:load_emotions",
    )
    sentiment = emotion.replace(
        name="ramas_sentiment",
        summary="Three sentiments from an interval of an acted Russian dialogue",
        target=SENTIMENT,
        loader=f"{__name__}.loader:load_sentiments",
    )
    video = emotion.replace(
        name="ramas_video",
        summary="Seven emotions from the voice and face in an interval of a Russian dialogue",
        inputs=("audio", "video", "dialogue", "turn_order"),
        protocols=(strict, fixed_split),
        options={"with_video": True},
    )
    return [emotion, sentiment, video]
