"""Resting EEG of people with epilepsy and of controls, from a consumer headset in Guinea-Bissau."""

from pathlib import Path

from harness import Corpus, Download, Target, TaskSpec, hookimpl

from ..protocols import resting_protocols

COUNTS = {"control": 33, "epilepsy": 51}  # of those who began with their eyes closed
TABLE_NAME = "metadata_guineabissau.csv"

GUINEA_BISSAU = Corpus(
    name="guinea_bissau",
    title="the Guinea-Bissau epilepsy EEG corpus",
    access="open",
    citation="van Hees et al. 2018. Zenodo, record 1252141.",
    terms="CC BY 4.0.",
    obtain=f"Its signals and {TABLE_NAME} are at https://zenodo.org/records/1252141.",
    downloads=(
        Download(
            "https://codeload.github.com/SatvikTripathi/epilepsy-detection-using-ML/tar.gz/"
            "03f1ec04f2fd47999b99de0905c98f05de7c5821",
            "signals.tar.gz",
            sha256=None,
        ),
        Download(
            "https://raw.githubusercontent.com/StaniszewskiA/ml4neuro_project/"
            f"3262e535bb73f4bf452149b90d129ae6ddbcccfc/src/notebooks/DATASET/{TABLE_NAME}",
            TABLE_NAME,
            "26859d25f379d2c191a8c41f4e2e7726655c0b83115b431a4ed657856c15d311",
        ),
    ),
    model_settings=Path(__file__).parents[1] / "resting_eeg.toml",
    stand_in=f"{__name__}.stand_in:write",
)


@hookimpl
def bench_tasks() -> list[TaskSpec]:
    task = TaskSpec(
        name="guinea_bissau",
        summary="Epilepsy from a minute of resting EEG, with eyes closed",
        corpus=GUINEA_BISSAU,
        inputs=("eeg",),
        target=Target(name="diagnosis", classes=tuple(COUNTS), positive="epilepsy"),
        main_metric="uar",
        protocols=resting_protocols(
            people=(84, "dedd3702baeb3b2fa68847eb6d2d768c"),
            windows=(1260, "077cb93963e14b2cbb10212190ea4f88"),
        ),
        loader=f"{__name__}.loader:load",
        caveats=("label follows recording date",),
    )
    return [task]
