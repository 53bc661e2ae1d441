"""OpenNeuro ds004504: resting EEG in Alzheimer's disease, frontotemporal dementia and health."""

from pathlib import Path

from harness import Corpus, Download, Target, TaskSpec, hookimpl

from ..protocols import resting_protocols

COUNTS = {"control": 29, "alzheimers": 36, "frontotemporal": 23}
CHUNK = r"(?P<person>sub-\d+)_eeg_chunk_(?P<number>[0-3])\.set"  # those of the first minute

_MIRROR = "Leofierus/eeg-alzheimers-detection"

DS004504 = Corpus(
    name="ds004504",
    title="a third party's copy of OpenNeuro ds004504",
    access="open",
    citation=(
        "Miltiadous et al. 2023. A dataset of scalp EEG recordings of Alzheimer's disease, "
        "frontotemporal dementia and healthy subjects from routine EEG. Data 8(6), 95."
    ),
    terms="CC0.",
    obtain=(
        f"Its chunks are in https://github.com/{_MIRROR}, and participants.tsv is in "
        "https://github.com/OpenNeuroDatasets/ds004504."
    ),
    downloads=(
        Download(
            f"https://codeload.github.com/{_MIRROR}/tar.gz/"
            "1add7455287ab97570515822f49ac43b2987efaf",
            "chunks.tar.gz",
            "378652dbaad4385d9e75dac1fada04c794aae5c6aeb7416bcb12c3bf5690b2c0",
            members=CHUNK,
        ),
        Download(
            "https://raw.githubusercontent.com/OpenNeuroDatasets/ds004504/"
            "73b1b04c0a8e45e96c6f0682cc077a7919480fc4/participants.tsv",
            "participants.tsv",
            "bd17cf02ec9733c9029d4a6d977b2918309b3c667ff9ceb1b5dce6e3cebccbc1",
        ),
    ),
    model_settings=Path(__file__).parents[1] / "resting_eeg.toml",
    stand_in=f"{__name__}.stand_in:write",
)


@hookimpl
def bench_tasks() -> list[TaskSpec]:
    classes = ("control", "alzheimers")
    two = TaskSpec(
        name="ds004504",
        summary="Alzheimer's disease from a minute of resting EEG (a third party's 95 Hz copy)",
        corpus=DS004504,
        inputs=("eeg",),
        target=Target(name="diagnosis", classes=classes, positive="alzheimers"),
        main_metric="uar",
        protocols=resting_protocols(
            people=(65, "e3b9f8a198829531d151b37967e83844"),
            windows=(910, "bb2db7f6378c6347fe9df7c1db215c0b"),
        ),
        loader=f"{__name__}.loader:load",
        options={"classes": classes},
        demographics=True,
        caveats=("third party's copy: 60 s at 95 Hz",),
    )
    three = two.replace(
        name="ds004504_three",
        summary="Alzheimer's, frontotemporal dementia or neither, from the EEG of `ds004504`",
        target=Target(name="diagnosis", classes=tuple(COUNTS)),
        protocols=resting_protocols(
            people=(88, "c924021cf1790685f410284ba78ecf5e"),
            windows=(1232, "caee9500168e778b66122a0a8668deac"),
        ),
        options={"classes": tuple(COUNTS)},
    )
    return [two, three]
