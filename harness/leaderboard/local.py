"""The boards of a results folder."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from ..results.run import Run
from .assemble import assemble
from .board import Board
from .entry import BoardKey, Entry


def by_board(entries: Iterable[Entry]) -> dict[BoardKey, list[Entry]]:
    """Each board's entries, oldest first."""
    boards = defaultdict(list)
    for entry in sorted(entries, key=lambda entry: entry.recency):
        boards[entry.board].append(entry)
    return dict(boards)


def entries_by_board(runs: Iterable[Run]) -> dict[BoardKey, list[Entry]]:
    """The runs that can be ranked, with the boards in order."""
    boards = by_board(Entry.of(run) for run in runs if not run.unranked_because)
    order = sorted(boards, key=lambda key: key._replace(positive=key.positive or ""))
    return {key: boards[key] for key in order}


def local_boards(runs: Iterable[Run], homes: Sequence[Entry] = ()) -> list[Board]:
    return [assemble(key, entries, homes=homes) for key, entries in entries_by_board(runs).items()]


def describe_run(run: Run) -> str:
    identity = run.record.identity
    return f"{run.record.name} on {identity.task} ({identity.protocol})"
