"""The Androids corpus: depression from Italian speech (Ilias 2024, section 4.3)."""

from pathlib import Path

from harness import Corpus, Demo, Protocol, Target, TaskSpec, hookimpl

INTERVIEW_COUNTS = {"control": 52, "depression": 64}
READING_COUNTS = {"control": 54, "depression": 58}

# The youngest and the oldest age of each group (section 4.3.1.2).
AGES = ((19, 25), (26, 32), (33, 39), (40, 46), (47, 53), (54, 60), (61, 67), (68, 71))

GENDER = Target(name="gender", classes=("female", "male"))
AGE_GROUP = Target(name="age_group", classes=tuple(f"{low}-{high}" for low, high in AGES))
EDUCATION = Target(name="education", classes=("1", "2", "3", "4"))  # primary school to university

ANDROIDS = Corpus(
    name="androids",
    title="the Androids corpus",
    access="restricted",
    citation=(
        "Tao, Esposito and Vinciarelli 2023. The Androids Corpus: a new publicly available "
        "benchmark for speech based depression detection. Interspeech 2023, 4149-4153."
    ),
    terms="For research only. Never redistribute it.",
    obtain="Download Androids-Corpus.zip by the link at https://github.com/androidscorpus/data.",
    language="it",
    model_settings=Path(__file__).with_name("model_settings.toml"),
    stand_in=f"{__name__}.stand_in:write",
    demo=Demo(task="androids", on_real_data=("majority", "shortcut_length")),
)


@hookimpl
def bench_tasks() -> list[TaskSpec]:
    strict = Protocol(
        name="strict",
        summary="the official 5 folds, on the participant's speech only",
        scheme="official_folds",
        seeds=4,
        n_samples=sum(INTERVIEW_COUNTS.values()),
        options={"with_interviewer": False},
    )
    published = strict.replace(
        name="published",
        summary="the official 5 folds, on whole recordings",
        options={"with_interviewer": True},
    )
    interview = TaskSpec(
        name="androids",
        summary="Depression from an interview in Italian",
        corpus=ANDROIDS,
        inputs=("audio", "turns"),
        target=Target(name="diagnosis", classes=tuple(INTERVIEW_COUNTS), positive="depression"),
        auxiliary=(GENDER, AGE_GROUP, EDUCATION),
        main_metric="f1",
        protocols=(strict, published),
        loader=f"{__name__}.loader:load_interviews",
        demographics=True,
    )
    reading = interview.replace(
        name="androids_reading",
        summary="Depression from a fable read aloud in Italian",
        inputs=("audio",),
        # Nobody else speaks in these recordings, so the two protocols come to the same.
        protocols=tuple(
            protocol.replace(n_samples=sum(READING_COUNTS.values()), options={})
            for protocol in interview.protocols
        ),
        loader=f"{__name__}.loader:load_readings",
    )
    return [interview, reading]
