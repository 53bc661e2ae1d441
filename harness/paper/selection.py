"""The rows that a paper shows, ranked among themselves."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from ..errors import BenchError
from ..leaderboard.assemble import assemble
from ..leaderboard.board import Board, Row
from ..leaderboard.choose import choose_among, choose_rows, every_row
from ..leaderboard.entry import SHORT, Entry, current_entries
from ..leaderboard.ledger import Ledger
from ..leaderboard.local import entries_by_board
from ..leaderboard.row_file import without_paths
from ..results.run import Run
from .names import row_name


@dataclass(frozen=True)
class Selection:
    board: Board  # of these rows alone, so its verdicts are those of `bench compare`
    entries: dict[str, Entry]  # by id, best first
    names: dict[str, str]  # by id
    published: frozenset[str]  # the ids of those that are not the user's own runs
    left_out: list[Entry]  # the other rows of the same board

    @property
    def best(self) -> Entry:
        return self.entries[self.board.rows[0].id]

    def name(self, row: Row) -> str:
        return self.names[row.id]


def select(
    words: Sequence[str],
    runs: Sequence[Run],
    published: Sequence[Ledger],
    protocol: str | None,
    renames: Sequence[Sequence[str]] = (),
    homes: Sequence[Entry] = (),
) -> Selection:
    """The rows that the words name or, without any, all of one board. A rename is (word, name)."""
    if words:
        chosen = list(choose_rows(words, runs, published, protocol, fewest=1).values())
    else:
        chosen = every_row(runs, published, protocol)
    if len(current_entries(chosen)) < len(chosen):
        raise BenchError("Two of these are versions of one row. Name only one of them.")
    key = chosen[0].board
    same_board = [ledger for ledger in published if any(e.board == key for e in ledger.entries)]
    others = [entry for ledger in same_board for entry in ledger.current]
    tests = [test for ledger in same_board for test in ledger.tests]
    board = assemble(key, chosen, stored_tests=tests, homes=homes)
    by_id = {entry.id: without_paths(entry) for entry in chosen}  # the files are for others
    scored = current_entries([*others, *entries_by_board(runs).get(key, []), *chosen])
    return Selection(
        board,
        {row.id: by_id[row.id] for row in board.rows},
        _names([*by_id.values()], renames),
        frozenset(e.id for e in chosen if any(e in ledger.entries for ledger in same_board)),
        [entry for entry in scored if entry.id not in by_id],
    )


def _names(entries: Sequence[Entry], renames: Sequence[Sequence[str]]) -> dict[str, str]:
    given = {choose_among(word, entries).id: name.strip() for word, name in renames}
    if not all(given.values()):
        raise BenchError("A row's name cannot be empty.")
    names = {entry.id: row_name(entry) for entry in entries} | given
    counts = Counter(names.values())
    if repeated := [name for name in given.values() if counts[name] > 1]:
        raise BenchError(f"Two rows would be named {repeated[0]!r}.")
    return {id_: name + f" [{id_[-SHORT:]}]" * (counts[name] > 1) for id_, name in names.items()}
