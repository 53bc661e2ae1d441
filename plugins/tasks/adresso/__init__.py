"""The ADReSSo 2021 challenge: Alzheimer's dementia from speech alone."""

from pathlib import Path

from harness import Corpus, Demo, TaskSpec, hookimpl

from ..dementia import DIAGNOSIS, MMSE, TERMS, challenge_protocols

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
        "Join DementiaBank (https://dementia.talkbank.org), then download ADReSSo's diagnosis "
        "train and test archives and the test labels into one folder."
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
    return [diagnosis, mmse]
