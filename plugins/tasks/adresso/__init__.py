"""The ADReSSo 2021 challenge: Alzheimer's dementia and its progression, from speech alone."""

from pathlib import Path

from harness import Corpus, Demo, Target, TaskSpec, hookimpl

from ..dementia import DIAGNOSIS, MMSE, TERMS, challenge_protocols

TRAINING_COUNTS = {"no_decline": 58, "decline": 15}  # of the progression task

ADRESSO = Corpus(
    name="adresso",
    title="ADReSSo 2021",
    access="restricted",
    citation=(
        "Luz, Haider, de la Fuente, Fromm and MacWhinney 2021. Detecting cognitive decline using "
        "speech only: the ADReSSo Challenge. Interspeech 2021, 3780-3784."
    ),
    terms=TERMS,
    obtain=(
        "Join DementiaBank (https://dementia.talkbank.org), then download ADReSSo's train and "
        "test archives, of diagnosis or progression, and the test labels into one folder."
    ),
    language="en",
    model_settings=Path(__file__).with_name("model_settings.toml"),
    stand_in=f"{__name__}.stand_in:write",
    demo=Demo(task="adresso", on_real_data=("majority", "shortcut_interviewer")),
)


@hookimpl
def bench_tasks() -> list[TaskSpec]:
    diagnosis = TaskSpec(
        name="adresso",
        summary="Alzheimer's dementia from speech alone",
        corpus=ADRESSO,
        inputs=("audio", "turns"),
        target=DIAGNOSIS,
        auxiliary=(MMSE,),
        main_metric="accuracy",
        protocols=challenge_protocols(train=166, test=71),
        loader=f"{__name__}.loader:load",
        options={"target": DIAGNOSIS.name},
    )
    mmse = diagnosis.replace(
        name="adresso_mmse",
        summary="The MMSE score, 0 to 30, from speech alone",
        target=MMSE,
        auxiliary=(DIAGNOSIS,),
        main_metric="rmse",
        options={"target": MMSE.name},
    )
    progression = TaskSpec(
        name="adresso_progression",
        summary="Cognitive decline over two years, from a patient's first category fluency test",
        corpus=ADRESSO,
        inputs=("audio",),
        target=Target(name="progression", classes=tuple(TRAINING_COUNTS), positive="decline"),
        main_metric="f1_macro",
        protocols=challenge_protocols(train=sum(TRAINING_COUNTS.values()), test=32),
        loader=f"{__name__}.progression:load",
    )
    return [diagnosis, mmse, progression]
