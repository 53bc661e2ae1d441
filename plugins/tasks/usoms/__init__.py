"""USoMS-e: the mood of stories told by elderly Germans (Verkholyak 2021, 4.1.4 and chapter 6)."""

from typing import Literal

from pydantic import Field, ValidationInfo, field_validator

from harness import Corpus, Params, Protocol, Target, TaskSpec, hookimpl

STORIES_PER_PARTITION = 87
LEVELS = ("low", "medium", "high")

Transcripts = Literal["manual", "machine"]


class UsomsParams(Params):
    transcripts: Transcripts = Field(default="manual", description="which of the corpus's two")
    train_transcripts: Transcripts | None = Field(
        default=None, description="the other kind, for the training and validation parts"
    )

    @field_validator("train_transcripts")
    @classmethod
    def _only_if_another(cls, kind: Transcripts | None, info: ValidationInfo) -> Transcripts | None:
        """So that one set of samples has one board."""
        return None if kind == info.data.get("transcripts") else kind


USOMS = Corpus(
    name="usoms",
    title="USoMS-e, the ComParE 2020 Elderly corpus",
    access="restricted",
    citation=(
        "Schuller et al. 2020. The INTERSPEECH 2020 Computational Paralinguistics Challenge: "
        "elderly emotion, breathing & masks. Interspeech 2020."
    ),
    terms="For research, under the challenge's licence agreement. Never redistribute it.",
    obtain="Request ComParE2020_Elderly from the challenge's organisers.",
    language="de",
    stand_in=f"{__name__}.stand_in:write",
)


@hookimpl
def bench_tasks() -> list[TaskSpec]:
    published = Protocol(
        name="published",
        summary="the official training, development and test partitions",
        scheme="official_split",
        n_samples=3 * STORIES_PER_PARTITION,
        options={"splits": {"train": "train", "devel": "validation", "test": "test"}},
    )
    cv = Protocol(
        name="cv",
        summary="stratified 4-fold by speaker of the training and development partitions",
        scheme="k_fold",
        folds=4,
        without_official_test=True,
        n_samples=2 * STORIES_PER_PARTITION,
        options={"splits": {"train": "train", "devel": "validation"}},
    )
    devel = Protocol(
        name="devel",
        summary="the training partition, scored on the development partition",
        scheme="official_split",
        n_samples=2 * STORIES_PER_PARTITION,
        options={"splits": {"train": "train", "devel": "test"}},
    )
    return [
        TaskSpec(
            name=f"usoms_{dimension}",
            summary=f"Three levels of {dimension} from a story told in German",
            corpus=USOMS,
            inputs=("audio", "text", "speaker"),
            target=Target(name=dimension, classes=LEVELS),
            main_metric="uar",
            protocols=(published, cv, devel),
            params=UsomsParams,
            loader=f"{__name__}.loader:load",
            options={"column": column},
        )
        for dimension, column in [("valence", "v_cat"), ("arousal", "a_cat")]
    ]
