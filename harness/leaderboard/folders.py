"""Where published boards are: in the user's folder, and among those installed with bench."""

from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path

from ..errors import BenchError
from ..results.finding import matches
from ..results.run import Run
from ..results.store import Store
from .board import Board
from .build import blank_boards, read_boards
from .entry import Entry, current_entries
from .external import source_tasks
from .ledger import continues, ledgers
from .local import entries_by_board

PUBLISHED = Path("leaderboards")
INSTALLED = "harness_leaderboards"  # the project's own published folder, as the wheel installs it


def published_folders(named: Path | None = None) -> list[Path]:
    """The one that the user named or else, where they exist, ./leaderboards and the installed."""
    if named:
        if not named.is_dir():
            raise BenchError(f"There is no folder {named}.")
        return [named]
    spec = find_spec(INSTALLED)
    installed = map(Path, spec.submodule_search_locations or []) if spec else []
    distinct: dict[Path, Path] = {}
    for folder in filter(Path.is_dir, [PUBLISHED, *installed]):
        distinct.setdefault(folder.resolve(), folder)
    return list(distinct.values())


def published_boards(named: Path | None = None, tasks: str = "all") -> dict[Path, list[Board]]:
    """Each folder's boards as they were last built, without those that another one repeats.

    Blank boards need no files. They are made afresh, and listed under the last folder.
    """
    roots = published_folders(named)
    shown: list[Board] = []
    by_folder: dict[Path, list[Board]] = {}
    for root in roots:
        for board in read_boards(root):
            repeated = any(continues(other.history, board.history) for other in shown)
            if matches(tasks, board.task) and not (board.is_blank or repeated):
                shown.append(board)
                by_folder.setdefault(root, []).append(board)
    if roots and (blank := blank_boards(shown, tasks)):
        by_folder.setdefault(roots[-1], []).extend(blank)
    return by_folder


def home_entries(runs: Iterable[Run], store: Store, named: Path | None = None) -> list[Entry]:
    """The rows that may be the external tests' scores at home: the store's, then the published."""
    found: list[Entry] = []
    for task in source_tasks(run.record for run in runs):
        for entries in entries_by_board(store.runs(task)).values():
            found += current_entries(entries)
        for ledger in ledgers(*published_folders(named), tasks=task):
            found += ledger.current
    return found
