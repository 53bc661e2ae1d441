"""Depression_Severity: Reddit posts at four levels of severity (Ilias 2024, section 3.1.2)."""

from pathlib import Path

from harness import Corpus, Demo, Download, Protocol, Target, TaskSpec, hookimpl

COUNTS = {"minimum": 2587, "mild": 290, "moderate": 394, "severe": 282}
FILE_NAME = "Reddit_depression_dataset.csv"

_REPOSITORY = "usmaann/Depression_Severity_Dataset"
_COMMIT = "e21dbbf2c61f952628df18b037c81875504b9428"

DEPRESSION_SEVERITY = Corpus(
    name="depression_severity",
    title="Depression_Severity",
    access="open",
    citation=(
        "Naseem, Dunn, Kim and Khushi 2022. Early identification of depression severity levels on "
        "Reddit using ordinal classification. Proceedings of the ACM Web Conference, 2563-2572."
    ),
    terms="Under no licence, and written by real people: never redistribute or quote it.",
    obtain=f"It is the file {FILE_NAME} of https://github.com/{_REPOSITORY}.",
    downloads=(
        Download(
            f"https://raw.githubusercontent.com/{_REPOSITORY}/{_COMMIT}/{FILE_NAME}",
            FILE_NAME,
            "76ba2daeb83640ea2193eb6f8f6a5d27ad91c443af5e912b1cc6f386c60e0390",
        ),
    ),
    language="en",
    model_settings=Path(__file__).with_name("model_settings.toml"),
    stand_in=f"{__name__}.stand_in:write",
    demo=Demo(task="depression_severity", on_real_data=("majority", "tfidf_logreg")),
)


@hookimpl
def bench_tasks() -> list[TaskSpec]:
    strict = Protocol(
        name="strict",
        summary="stratified 5-fold, with the segments of a post and copies of a text together",
        scheme="k_fold",
        n_samples=sum(COUNTS.values()),
        fingerprint="1baa9e645c74ecb507d851a2133f762d",
    )
    published = strict.replace(name="published", summary="stratified 5-fold", grouped=False)
    task = TaskSpec(
        name="depression_severity",
        summary="Four levels of depression from a segment of a Reddit post",
        corpus=DEPRESSION_SEVERITY,
        inputs=("text",),
        target=Target(name="severity", classes=tuple(COUNTS)),
        main_metric="f1_weighted",
        protocols=(strict, published),
        loader=f"{__name__}.loader:load",
    )
    return [task]
