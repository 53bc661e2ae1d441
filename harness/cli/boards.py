"""Printing boards, for `bench leaderboard show` and `bench demo`."""

from collections.abc import Sequence
from pathlib import Path
from textwrap import fill

from ..errors import BenchError
from ..escaping import visible
from ..leaderboard.board import Board
from ..leaderboard.build import read_boards, shipped_folder
from ..leaderboard.formats.terminal import WIDTH, board_text, leaders_text
from ..leaderboard.local import local_boards, whereabouts
from ..results.finding import matches
from ..results.run import Run

PUBLISHED = Path("leaderboards")


def published_boards(published: Path | None = None, tasks: str = "all") -> list[Board]:
    """Those in `published`, else in ./leaderboards, else the ones that came with bench."""
    if published and not published.is_dir():
        raise BenchError(f"There is no folder {published}.")
    root = published or (PUBLISHED if PUBLISHED.is_dir() else shipped_folder())
    return [board for board in (read_boards(root) if root else []) if matches(tasks, board.task)]


def print_local_boards(heading: str, runs: Sequence[Run], *, literature: bool = False) -> None:
    """The runs' boards, and then those of the runs that cannot be ranked."""
    _print_boards(heading, local_boards(runs), literature=literature)
    for line in not_ranked(runs):
        print(visible(f"Not ranked: {line}."))


def print_published_boards(boards: Sequence[Board], *, in_full: bool = False) -> None:
    if in_full:
        _print_boards("Published", boards, literature=True)
        return
    if filled := [board for board in boards if board.rows]:
        print(f"\nPublished\n\n{leaders_text(filled)}\n")
    if empty := dict.fromkeys(board.task for board in boards if not board.history):
        print(fill(f"Only reported results so far: {', '.join(empty)}.", WIDTH))
    if boards:
        print("`bench leaderboard show --task TASK` prints a task's boards in full.")


def not_ranked(runs: Sequence[Run]) -> list[str]:
    return [f"{whereabouts(run)}: {run.unranked_because}" for run in runs if run.unranked_because]


def _print_boards(heading: str, boards: Sequence[Board], *, literature: bool) -> None:
    if boards:
        print(f"\n{heading}\n")
    for board in boards:
        print(board_text(board, literature=literature), end="\n\n")
