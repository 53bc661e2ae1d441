"""Scalp EEG of ten people with epilepsy, from New Delhi. It names no patients, so it only tests."""

from harness import Corpus, Download, ExternalTest, Target, TaskSpec, hookimpl

from ..protocols import external_test

COUNTS = {"interictal": 50, "preictal": 48, "ictal": 48}  # without the four copies

_REPOSITORY = "RYH2077/EEG-Epilepsy-Datasets"

DELHI = Corpus(
    name="delhi",
    title="the Delhi epilepsy EEG corpus",
    access="open",
    citation=(
        "Swami, Gandhi, Panigrahi, Tripathi and Anand 2016. A novel robust diagnostic model to "
        "detect seizures in electroencephalography. Expert Systems with Applications 56, 116-130."
    ),
    terms="Under no licence: cite its authors, and never redistribute it.",
    obtain=f'It is the file "Delhi dataset.zip" of https://github.com/{_REPOSITORY}.',
    downloads=(
        Download(
            f"https://raw.githubusercontent.com/{_REPOSITORY}/"
            "185859ab48bc701c9a10f6bb2b5f76d8e28e4003/Delhi%20dataset.zip",
            "Delhi dataset.zip",
            "7e43b3b9081c5fdc200299a6a41c229b67b1bdfa00c7fb70fc5a5a259e48a310",
        ),
    ),
    stand_in=f"{__name__}.stand_in:write",
)

FROM_BONN = ExternalTest(
    train_on="bonn",
    test_on="delhi",
    summary="Seizures: from intracranial EEG in Bonn to scalp EEG in Delhi",
    positive="ictal",
)


@hookimpl
def bench_tasks() -> list[TaskSpec]:
    task = TaskSpec(
        name="delhi",
        summary="A test set only: the stage of a seizure from 5 s of scalp EEG",
        corpus=DELHI,
        inputs=("eeg",),
        target=Target(name="state", classes=tuple(COUNTS)),
        main_metric="uar",
        protocols=(external_test(sum(COUNTS.values()), "d4a3675a702f8a7ae1e84dfc9e34ebdc"),),
        loader=f"{__name__}.loader:load",
        test_only=True,
        external_tests=(FROM_BONN,),
    )
    return [task]
