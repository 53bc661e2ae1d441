"""The test part of the LT-EDI 2022 shared task on signs of depression in social media posts."""

from harness import Corpus, Download, ExternalTest, Target, TaskSpec, hookimpl

from ..protocols import external_test

COUNTS = {"not depression": 848, "moderate": 2169, "severe": 228}
FILE_NAME = "test.tsv"

_REPOSITORY = "Kayal-Sampath/detecting-signs-of-depression-from-social-media-postings"
_COMMIT = "d0f17ef43050d87b50faad0b5fd3cba32dccaf86"

LTEDI = Corpus(
    name="ltedi",
    title="the LT-EDI 2022 depression test set",
    access="open",
    citation=(
        "Kayalvizhi and Thenmozhi 2022. Data set creation and empirical analysis for detecting "
        "signs of depression from social media postings. arXiv 2202.03047. The shared task: "
        "doi:10.18653/v1/2022.ltedi-1.51."
    ),
    terms="Under no licence, and written by real people: never redistribute or quote it.",
    obtain=f"It is the file {FILE_NAME} of https://github.com/{_REPOSITORY}.",
    downloads=(
        Download(
            f"https://codeload.github.com/{_REPOSITORY}/tar.gz/{_COMMIT}",
            "ltedi.tar.gz",
            "befce46ae764c9dcf43540499ca53b392576d297fb0ba7dadcb542f72efc437a",
            members=r"test\.tsv",
        ),
    ),
    language="en",
    stand_in=f"{__name__}.stand_in:write",
)

FROM_DEPRESSION_MIXED = ExternalTest(
    train_on="depression_mixed",
    test_on="ltedi",
    summary="Depression in posts: LT-EDI's moderate and severe levels against none",
    test_classes=("control=not depression", "depression=moderate+severe"),
)


@hookimpl
def bench_tasks() -> list[TaskSpec]:
    task = TaskSpec(
        name="ltedi",
        summary="A test set only: three levels of depression from a social media post",
        corpus=LTEDI,
        inputs=("text",),
        target=Target(name="severity", classes=tuple(COUNTS)),
        main_metric="uar",
        protocols=(external_test(sum(COUNTS.values()), "8ef9606ce7b5d3a09c0edf3f5c774be3"),),
        loader=f"{__name__}.loader:load",
        test_only=True,
        external_tests=(FROM_DEPRESSION_MIXED,),
    )
    return [task]
