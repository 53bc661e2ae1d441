"""EmoDB: ten actors say ten German sentences with seven emotions."""

from harness import Corpus, Demo, Download, Protocol, Target, TaskSpec, hookimpl

COUNTS = {
    "anger": 127,
    "boredom": 81,
    "disgust": 46,
    "fear": 69,
    "happiness": 71,
    "sadness": 62,
    "neutral": 79,
}

EMODB = Corpus(
    name="emodb",
    title="the Berlin Database of Emotional Speech",
    access="open",
    citation=(
        "Burkhardt, Paeschke, Rolfes, Sendlmeier and Weiss 2005. A database of German emotional "
        "speech. Interspeech 2005."
    ),
    terms="Free to use; audEERING distributes it under CC0.",
    obtain="It is at http://emodb.bilderbar.info/download/download.zip.",
    downloads=(
        Download(
            "https://codeload.github.com/sercharpak/Emo-DB/tar.gz/"
            "b57f8a0bf6949ea5e8073f09d131fc35b7e2ba14",
            "Emo-DB.tar.gz",
            "1338a41f607a2fc551bbaaf7a8c4c18d7882c9edf0e2f84c1930108c56377c95",
            members=r"data/wav/[^/]+\.wav",
        ),
    ),
    language="de",
    stand_in=f"{__name__}.stand_in:write",
    demo=Demo(task="emodb", on_real_data=("majority", "egemaps_svm")),
)


@hookimpl
def bench_tasks() -> list[TaskSpec]:
    published = Protocol(
        name="published",
        summary="leave one speaker out",
        scheme="leave_group_out",
        n_samples=sum(COUNTS.values()),
        fingerprint="23f863b4a78d040a2c47f8373ce8942a",
    )
    task = TaskSpec(
        name="emodb",
        summary="Seven acted emotions from a spoken German sentence",
        corpus=EMODB,
        inputs=("audio",),
        target=Target(name="emotion", classes=tuple(COUNTS)),
        main_metric="uar",
        protocols=(published,),
        loader=f"{__name__}.loader:load",
        demographics=True,
    )
    return [task]
