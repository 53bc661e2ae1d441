"""Depression_Mixed: posts from Reddit, depression forums and blogs (Ilias 2024, section 3.1.2)."""

from pathlib import Path

from harness import Corpus, Demo, Download, Protocol, Target, TaskSpec, hookimpl

COUNTS = {"control": 1481, "depression": 1340}
POST = r"(?P<folder>mixed_(?:non_)?depression)/(?P<stem>[^/]+)\.txt"

_REPOSITORY = "Inusette/Identifying-depression"
_COMMIT = "de9b57a40ccd56e04e94440e62a77f0ef3bc8707"

DEPRESSION_MIXED = Corpus(
    name="depression_mixed",
    title="Depression_Mixed",
    access="open",
    citation=(
        "Pirina and Çöltekin 2018. Identifying depression on Reddit: the effect of training data. "
        "Proceedings of the 2018 EMNLP Workshop SMM4H, 9-12."
    ),
    terms="Under no licence, and written by real people: never redistribute or quote it.",
    obtain=f"It is in the folder Data_Collector of https://github.com/{_REPOSITORY}.",
    downloads=(
        Download(
            f"https://codeload.github.com/{_REPOSITORY}/tar.gz/{_COMMIT}",
            "Identifying-depression.tar.gz",
            "f8a333fb62061027292191345de82d42b35d5bca8a53a1f0f23942ecc6218770",
            members=f"Data_Collector/{POST}",
        ),
    ),
    language="en",
    model_settings=Path(__file__).with_name("model_settings.toml"),
    stand_in=f"{__name__}.stand_in:write",
    demo=Demo(
        task="depression_mixed", on_real_data=("majority", "shortcut_keyword", "tfidf_logreg")
    ),
)


@hookimpl
def bench_tasks() -> list[TaskSpec]:
    strict = Protocol(
        name="strict",
        summary="stratified 5-fold, with an author's posts and copies of a post together",
        scheme="k_fold",
        n_samples=sum(COUNTS.values()),
        fingerprint="2154abf39cd84ec3178194b5eba11a1a",
    )
    published = strict.replace(
        name="published", summary="one stratified 80/20 split", scheme="holdout", grouped=False
    )
    task = TaskSpec(
        name="depression_mixed",
        summary="Depression from a post on Reddit, a forum or a blog",
        corpus=DEPRESSION_MIXED,
        inputs=("text",),
        target=Target(name="diagnosis", classes=tuple(COUNTS), positive="depression"),
        main_metric="f1",
        protocols=(strict, published),
        loader=f"{__name__}.loader:load",
    )
    return [task]
