"""Generating the boards' files from what is published, and reading them back."""

import gc
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import takewhile
from pathlib import Path

from ..atomic import write_atomically
from ..errors import BenchError
from ..registry import built_in
from ..results.finding import matches
from ..specs.reported import ReportedTable
from ..specs.task import TaskSpec
from .assemble import assemble
from .board import Board
from .claims.findings import ClaimFinding
from .claims.markdown import claims_page
from .claims.published import published_findings
from .entry import BoardKey
from .external import declared_boards
from .formats import markdown
from .formats.files import FORMATS
from .ledger import BOARD, LEDGER, BuiltBoard, Ledger, board_folders, ledgers, parse
from .reported import reported_tables
from .site.pages import DOWNLOADS, MODEL_PAGES, site_files

BOARD_FOLDER = re.compile(r"\w+(\+\w+=[\w.-]+)*-v\d+(-[0-9a-f]+)?")

GENERATED = *FORMATS, "board.html", DOWNLOADS, "models/*.html"  # within a board's folder
COMMITTED = ".md", ".json"  # except a blank board's. The rest is built on demand: see .gitignore


def assemble_all(published: Sequence[Ledger]) -> list[Board]:
    """A board for each ledger, and the blank ones."""
    homes = [entry for ledger in published for entry in ledger.current]
    boards = [
        assemble(ledger.entries[0].board, ledger.entries, ledger.history, ledger.tests, homes)
        for ledger in published
        if ledger.entries
    ]
    return sorted([*boards, *blank_boards(boards)], key=lambda board: board.folder)


def blank_boards(others: Iterable[Board], tasks: str = "all") -> list[Board]:
    """One for each built-in pair, and protocol with reported results, that `others` lack."""
    filled = {(board.task, board.protocol, board.protocol_version) for board in others}
    chosen = [task for task in built_in().tasks if matches(tasks, task.name)]
    tables = {task.name: reported_tables(task) for task in chosen}
    keys = {_without_data(task, table) for task in chosen for table in tables[task.name]}
    keys |= {key for key in declared_boards(built_in().tasks) if matches(tasks, key.task)}
    return [
        assemble(key, [], literature=tables.get(key.task, ()))
        for key in sorted(keys, key=lambda key: key.folder)
        if (key.task, key.protocol, key.protocol_version) not in filled
    ]


def build(root: Path, *, check: bool = False) -> list[Path]:
    """Update the generated files, or only `check` them. Returns those that were stale.

    To `check`, a file that is built on demand may be absent, as it is from a fresh clone.
    """
    with _gc_paused():
        published = [*map(_whole, ledgers(root))]
        claims = published_findings(published, built_in())
        return _write(root, assemble_all(published), "Leaderboards", claims, check=check)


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


def _write(
    root: Path,
    boards: Sequence[Board],
    heading: str,
    claims: Sequence[ClaimFinding] | None = None,
    *,
    check: bool = False,
) -> list[Path]:
    texts = {"README.md": markdown.overview(boards, with_claims=claims is not None)}
    texts |= {} if claims is None else {"claims.md": claims_page(claims)}
    texts |= site_files(boards, heading, claims)
    wanted = {root / name: text.encode() for name, text in texts.items()}
    stale = [path for path, content in wanted.items() if _content(path) != content]
    found = [path for pattern in GENERATED for path in _generated(root, pattern)]
    found += filter(_is_signed, root.glob(f"{MODEL_PAGES}/*.html"))
    left_over = [path for path in found if path not in wanted]
    if check:
        blank = {root / board.folder for board in boards if board.is_blank}
        stale = [
            p for p in stale if p.exists() or (p.suffix in COMMITTED and p.parent not in blank)
        ]
    else:
        for path in stale:
            if path.parent in (root, root / MODEL_PAGES):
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


def _is_signed(path: Path) -> bool:
    return markdown.SIGNATURE.encode() in path.read_bytes()


def _refuse_foreign(path: Path) -> None:
    if _content(path) and not _is_signed(path):
        raise BenchError(f"{path} was not generated by bench. Move it, or use another folder.")
