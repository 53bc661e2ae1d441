"""Printing boards, for `bench leaderboard show` and `bench demo`."""

from collections.abc import Mapping, Sequence
from itertools import chain
from pathlib import Path
from textwrap import fill

from ..escaping import visible
from ..leaderboard.board import Board
from ..leaderboard.entry import Entry
from ..leaderboard.formats.terminal import WIDTH, board_text, leaders_text
from ..leaderboard.local import describe_run, local_boards
from ..results.run import Run


def print_local_boards(
    heading: str, runs: Sequence[Run], homes: Sequence[Entry] = (), *, literature: bool = False
) -> None:
    """The runs' boards, and then those of the runs that cannot be ranked."""
    _print_boards(heading, local_boards(runs, homes), literature=literature)
    for line in not_ranked(runs):
        print(visible(f"Not ranked: {line}."))


def print_published_boards(
    by_folder: Mapping[Path, Sequence[Board]], *, in_full: bool = False
) -> None:
    for folder, its_boards in by_folder.items():
        heading = "Published" if len(by_folder) == 1 else visible(f"Published in {folder}")
        if in_full:
            _print_boards(heading, its_boards, literature=True)
        elif filled := [board for board in its_boards if board.rows]:
            print(f"\n{heading}\n\n{leaders_text(filled)}\n")
    boards = [] if in_full else list(chain(*by_folder.values()))
    if empty := dict.fromkeys(board.task for board in boards if board.reported and board.is_blank):
        print(fill(f"Only reported results so far: {', '.join(empty)}.", WIDTH))
    if boards:
        print("`bench leaderboard show --task TASK` prints a task's boards in full.")


def not_ranked(runs: Sequence[Run]) -> list[str]:
    return [f"{describe_run(run)}: {run.unranked_because}" for run in runs if run.unranked_because]


def _print_boards(heading: str, boards: Sequence[Board], *, literature: bool) -> None:
    if boards:
        print(f"\n{heading}\n")
    for board in boards:
        print(board_text(board, literature=literature), end="\n\n")
