"""Mumtaz 2016: resting EEG of people with major depressive disorder, and of controls."""

from pathlib import Path

from harness import Corpus, Download, Target, TaskSpec, hookimpl

from ..protocols import resting_protocols

COUNTS = {"control": 28, "depression": 31}

MUMTAZ = Corpus(
    name="mumtaz",
    title="Mumtaz's depression EEG corpus",
    access="open",
    citation="Mumtaz 2016. MDD patients and healthy controls EEG data (new). figshare, version 2.",
    terms="CC BY 4.0.",
    obtain="Its EDF files are at https://doi.org/10.6084/m9.figshare.4244171.v2.",
    downloads=(
        Download(
            "https://codeload.github.com/vedarthv/GNN_EEG/tar.gz/"
            "e690db0f472a417c8a66deb09aa24c629b487d90",
            "mumtaz.tar.gz",
            sha256=None,
        ),
    ),
    model_settings=Path(__file__).parents[1] / "resting_eeg.toml",
    stand_in=f"{__name__}.stand_in:write",
)


@hookimpl
def bench_tasks() -> list[TaskSpec]:
    task = TaskSpec(
        name="mumtaz",
        summary="Major depression from a minute of resting EEG, with eyes open",
        corpus=MUMTAZ,
        inputs=("eeg",),
        target=Target(name="diagnosis", classes=tuple(COUNTS), positive="depression"),
        main_metric="uar",
        protocols=resting_protocols(
            people=(59, "58310bd8cbdd3d0713545ef8a49a3829"),
            windows=(885, "6807ea6600b571df20ba03bb730a9365"),
        ),
        loader=f"{__name__}.loader:load",
        demographics=True,
        caveats=("label follows recording set-up",),
    )
    return [task]
