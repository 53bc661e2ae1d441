"""IEMOCAP: emotion in acted English dialogues (Verkholyak 2021, section 4.1.1 and chapter 5)."""

from pathlib import Path

from harness import Corpus, Protocol, Target, TaskSpec, hookimpl

TURNS = 10_039
COUNTS = {"anger": 1103, "happiness": 1636, "neutral": 1708, "sadness": 1084}

AROUSAL = Target(name="arousal", classes=("low", "medium", "high"))
VALENCE = Target(name="valence", classes=("negative", "neutral", "positive"))
RATING = Target(name="rating")  # the mean on the scale of 1 to 5, from which the level is cut

IEMOCAP = Corpus(
    name="iemocap",
    title="IEMOCAP",
    access="restricted",
    citation=(
        "Busso, Bulut, Lee, Kazemzadeh, Mower, Kim, Chang, Lee and Narayanan 2008. IEMOCAP: "
        "interactive emotional dyadic motion capture database. Language Resources and Evaluation "
        "42, 335-359."
    ),
    terms="For research, under a licence from USC SAIL. Never redistribute it.",
    obtain="Request IEMOCAP_full_release at https://sail.usc.edu/iemocap.",
    language="en",
    model_settings=Path(__file__).with_name("model_settings.toml"),
    stand_in=f"{__name__}.stand_in:write",
)


@hookimpl
def bench_tasks() -> list[TaskSpec]:
    published = Protocol(
        name="published",
        summary="leave one session out",
        scheme="leave_group_out",
        n_samples=sum(COUNTS.values()),
    )
    emotion = TaskSpec(
        name="iemocap",
        summary="Four emotions from a turn of an acted dialogue",
        corpus=IEMOCAP,
        inputs=("audio", "text", "dialogue", "turn_order", "speaker", "gender"),
        target=Target(name="emotion", classes=tuple(COUNTS)),
        main_metric="uar",
        protocols=(published,),
        loader=f"{__name__}.loader:load_emotions",
        demographics=True,
    )
    levels = [
        emotion.replace(
            name=f"iemocap_{target.name}",
            summary=f"Three levels of {target.name} from a turn of an acted dialogue",
            target=target,
            auxiliary=(RATING,),
            protocols=(published.replace(n_samples=TURNS),),
            loader=f"{__name__}.loader:load_levels",
            options={"dimension": target.name},
        )
        for target in (AROUSAL, VALENCE)
    ]
    return [emotion, *levels]
