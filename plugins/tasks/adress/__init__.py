"""The ADReSS 2020 challenge: Alzheimer's dementia from descriptions of a picture."""

from pathlib import Path

from harness import Corpus, Demo, TaskSpec, hookimpl

from ..dementia import DIAGNOSIS, MMSE, SEVERITY, TERMS, challenge_protocols

ADRESS = Corpus(
    name="adress",
    title="ADReSS 2020",
    access="restricted",
    citation=(
        "Luz, Haider, de la Fuente, Fromm and MacWhinney 2020. Alzheimer's dementia recognition "
        "through spontaneous speech: the ADReSS Challenge. Interspeech 2020."
    ),
    terms=TERMS,
    obtain=(
        "Join DementiaBank (https://dementia.talkbank.org), then download the ADReSS train and "
        "test archives and the test labels into one folder."
    ),
    language="en",
    model_settings=Path(__file__).with_name("model_settings.toml"),
    stand_in=f"{__name__}.stand_in:write",
    demo=Demo(
        task="adress",
        on_stand_in=("majority", "tfidf_logreg", "egemaps_svm"),
        on_real_data=("majority", "shortcut_length", "tfidf_logreg"),
    ),
)


@hookimpl
def bench_tasks() -> list[TaskSpec]:
    diagnosis = TaskSpec(
        name="adress",
        summary="Alzheimer's dementia from speech and its manual transcript",
        corpus=ADRESS,
        inputs=("audio", "text", "spoken", "turns"),
        target=DIAGNOSIS,
        auxiliary=(MMSE, SEVERITY),
        main_metric="accuracy",
        protocols=challenge_protocols(train=108, test=48),
        loader=f"{__name__}.loader:load",
        options={"target": DIAGNOSIS.name},
        demographics=True,
    )
    mmse = diagnosis.replace(
        name="adress_mmse",
        summary="The MMSE score, 0 to 30, from speech and its manual transcript",
        target=MMSE,
        auxiliary=(DIAGNOSIS,),
        main_metric="rmse",
        protocols=challenge_protocols(train=107, test=48),  # one control has no score
        options={"target": MMSE.name},
    )
    severity = mmse.replace(
        name="adress_severity",
        summary="Four classes of the MMSE score, from speech and its manual transcript",
        target=SEVERITY,
        main_metric="f1_weighted",
        options={"target": SEVERITY.name},
    )
    return [diagnosis, mmse, severity]
