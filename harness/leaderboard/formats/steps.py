"""Why a board has no rows, and how to give it one."""

from collections.abc import Iterator
from typing import NamedTuple

from ..board import Board, CorpusFacts


class Step(NamedTuple):
    title: str
    text: str
    commands: list[str]


INSTALL = Step(
    "Install bench",
    "In a clone of its repository, with Python 3.11 or later.",
    ["python3 -m venv .venv", "source .venv/bin/activate", "pip install -e ."],
)


def why_empty(board: Board) -> str:
    if board.history:
        return "This board has no rows now: all that were published have been withdrawn."
    if held := [corpus for corpus in board.corpora if not corpus.downloadable]:
        return (
            f"There are no rows yet, because bench cannot download {held[0].title}, and nobody who "
            "holds it has published a run."
        )
    return "There are no rows yet, because nobody has published a run. Anyone can get the data."


def steps(board: Board) -> Iterator[Step]:
    yield INSTALL
    yield from map(_get, board.corpora)
    yield Step(
        "Run one model",
        "This one is quick, and needs no GPU. Any other, or one of your own, runs the same way.",
        [board.command],
    )
    published = "predictions" if board.access == "open" else "scores, with no single prediction"
    yield Step(
        "Contribute it",
        f"This adds the run's {published}, and none of the corpus, to the folder leaderboards. "
        "Open a pull request with that folder.",
        [f"bench leaderboard publish --task {board.task}"],
    )


def _get(corpus: CorpusFacts) -> Step:
    if corpus.downloadable:
        return Step(f"Get {corpus.title}", corpus.terms, [f"bench data fetch {corpus.task}"])
    text = f"{corpus.obtain} {corpus.terms}".strip()
    return Step(f"Get {corpus.title}", text, [f"bench data add {corpus.task} PATH"])
