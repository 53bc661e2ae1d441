"""Generating the boards' files from what is published, and reading them back."""

import gc
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import takewhile
from pathlib import Path

from ..atomic import write_atomically
from ..errors import BenchError
from ..registry import built_in
from ..specs.reported import ReportedTable
from ..specs.task import TaskSpec
from .assemble import assemble
from .board import Board
from .entry import BoardKey
from .external import declared_boards
from .formats import data, latex, markdown
from .ledger import BOARD, LEDGER, BuiltBoard, Ledger, board_folders, ledgers, parse
from .reported import reported_tables
from .site.pages import site_files

BOARD_FOLDER = re.compile(r"\w+(\+\w+=[\w.-]+)*-v\d+(-[0-9a-f]+)?")

FORMATS: dict[str, Callable[[Board], str]] = {
    BOARD: data.board_json,
    "board.csv": data.board_csv,
    "board.md": markdown.board_page,
    "board.tex": latex.board_table,
}
GENERATED = *FORMATS, "board.html", "models/*.html"  # within a board's folder


def assemble_all(root: Path) -> list[Board]:
    """A board for each ledger, each built-in pair, and each protocol with reported results."""
    published = [*map(_whole, ledgers(root))]
    homes = [entry for ledger in published for entry in ledger.current]
    boards = [
        assemble(ledger.entries[0].board, ledger.entries, ledger.history, ledger.tests, homes)
        for ledger in published
        if ledger.entries
    ]
    filled = {(board.task, board.protocol, board.protocol_version) for board in boards}
    reported = (
        _without_data(task, table) for task in built_in().tasks for table in reported_tables(task)
    )
    empty = {
        key
        for key in [*reported, *declared_boards(built_in().tasks)]
        if (key.task, key.protocol, key.protocol_version) not in filled
    }
    return sorted([*boards, *(assemble(key, []) for key in empty)], key=lambda board: board.folder)


def build(root: Path, *, check: bool = False) -> list[Path]:
    """Update the generated files, or only `check` them. Returns those that were stale."""
    with _gc_paused():
        return _write(root, assemble_all(root), "Leaderboards", check=check)


def write_local(root: Path, boards: Sequence[Board]) -> None:
    """The same files for a user's own boards, of which nothing is published."""
    if board_folders(root):
        raise BenchError(f"{root} holds published boards. Use another folder.")
    # A manifest that was run with two positive classes has two boards of one name.
    folders = [board.folder for board in boards]
    apart = [
        board.model_copy(
            update={"folder": f"{board.folder}{folders[:at].count(board.folder) or ''}"}
        )
        for at, board in enumerate(boards)
    ]
    _write(root, apart, "Your results")


def read_boards(root: Path) -> list[Board]:
    """The boards as they were last built."""
    return [parse(path, path.read_bytes(), Board) for path in _generated(root, BOARD)]


def _whole(ledger: Ledger) -> Ledger:
    """Refuse a ledger that was emptied or put back, as a build would drop its later rows."""
    built = BuiltBoard.read(ledger.folder).history
    if len(built) > len(ledger.history):
        raise BenchError(
            f"{ledger.folder / LEDGER} ends before revision {built[-1].revision}, from which its "
            f"board was built. Restore it or, if those changes are to be undone, delete {BOARD}."
        )
    return ledger


@contextmanager
def _gc_paused() -> Iterator[None]:
    """Garbage collection takes a tenth of a build, because each prediction is a list."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


def _without_data(task: TaskSpec, table: ReportedTable) -> BoardKey:
    protocol = table.protocol, table.protocol_version
    return BoardKey(task.name, *protocol, "", task.main_metric, task.target.positive, False)


def _write(root: Path, boards: Sequence[Board], heading: str, *, check: bool = False) -> list[Path]:
    texts = {"README.md": markdown.overview(boards), **dict(site_files(boards, heading))} | {
        f"{board.folder}/{name}": render(board)
        for board in boards
        for name, render in FORMATS.items()
    }
    wanted = {root / name: text.encode() for name, text in texts.items()}
    stale = [path for path, content in wanted.items() if _content(path) != content]
    left_over = [p for pattern in GENERATED for p in _generated(root, pattern) if p not in wanted]
    if not check:
        for path in stale:
            if path.parent == root:
                _refuse_foreign(path)
        for path in stale:
            write_atomically(path, wanted[path], durable=False)  # it can be made again
        for path in left_over:
            path.unlink()
            for folder in takewhile(lambda f: f != root and not any(f.iterdir()), path.parents):
                folder.rmdir()
    return sorted([*stale, *left_over])


def _generated(root: Path, pattern: str) -> list[Path]:
    folders = (folder for folder in root.glob("*/*") if BOARD_FOLDER.fullmatch(folder.name))
    return sorted(path for folder in folders for path in folder.glob(pattern))


def _content(path: Path) -> bytes | None:
    """The file's bytes with Unix line ends, since git may have converted them."""
    return path.read_bytes().replace(b"\r\n", b"\n") if path.exists() else None


def _refuse_foreign(path: Path) -> None:
    if (content := _content(path)) and markdown.SIGNATURE.encode() not in content:
        raise BenchError(f"{path} was not generated by bench. Move it, or use another folder.")
