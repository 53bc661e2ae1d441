"""A board for the terminal."""

from collections.abc import Sequence
from textwrap import fill

from tabulate import tabulate

from ...escaping import visible
from ..board import Board
from .answer import answer
from .protocols import advice
from .sections import sections
from .steps import why_empty
from .tables import TextTable, facts, number, title, verdict_text, warnings

WIDTH = 100
PROSE = {"model", "notes", "method", "source", "why"}  # the columns that may wrap
NARROWEST = 20
LEADERS = 3


def board_text(board: Board, *, literature: bool = True) -> str:
    """`literature` adds the reported results that no row of the board is set against."""
    opening = answer(board) + [advice(board)] * board.leaks
    reported = [
        row.model_copy(update={"citation": row.citation.partition(" (")[0]})  # without its venue
        for row in board.reported
        if literature or row.row
    ]
    board = board.model_copy(update={"reported": reported})
    heading = visible(title(board))
    about = _paragraph(" ".join(warnings(board) + facts(board)))
    parts = [f"{heading}\n{'=' * len(heading)}\n{about}".rstrip()]
    parts += ["\n".join(map(_paragraph, opening))] if opening else []
    parts += [_table_text(table) for table in sections(board, reported_scores=1)]
    if not board.rows:
        parts.append(f"{_paragraph(why_empty(board))}\nTo add one: {board.command}")
    return "\n\n".join(parts)


def leaders_text(boards: Sequence[Board]) -> str:
    """All boards in one table: the first rows of each, and its best floor."""
    lines = []
    for board in boards:
        main, floors = board.main_metric, [row for row in board.rows if row.floor]
        outdated = f" v{board.protocol_version}" if board.newer_version else ""
        names = [board.task, board.protocol + outdated, main]
        for position, row in enumerate(board.rows):
            if position < LEADERS or row.rank == 1 or row in floors[:1]:
                label = f"{row.label} (floor)" if row.floor else row.label
                score = number(board, main, row.scores[main].mean)
                cells = str(row.rank), label, score, verdict_text(row.standing)
                lines.append([*([""] * len(names) if position else names), *cells])
    headers = ["task", "protocol", "metric", "#", "model", "score", "vs best"]
    return _table_text(TextTable("The first rows and the best floor of each board", headers, lines))


def _table_text(table: TextTable) -> str:
    cells = [[visible(cell) for cell in row] for row in [table.headers, *table.rows]]
    widths = _widths(cells)
    wrapped = [
        [fill(cell, width, break_long_words=False) for cell, width in zip(row, widths, strict=True)]
        for row in cells[1:]
    ]
    grid = tabulate(wrapped, cells[0], disable_numparse=True)
    return "\n".join([table.title, grid, *map(_paragraph, table.notes)])


def _widths(cells: list[list[str]]) -> list[int]:
    """Narrow the widest text column until the table fits. A word is never broken."""
    columns = list(zip(*cells, strict=True))
    widths = [max(len(name) + 2, *map(len, rest)) for name, *rest in columns]
    least = {
        at: max(NARROWEST, *map(len, " ".join(column).split()))
        for at, column in enumerate(columns)
        if column[0] in PROSE
    }
    for _ in range(sum(widths) + 2 * (len(widths) - 1) - WIDTH):
        if can_give := [at for at in least if widths[at] > least[at]]:
            widths[max(can_give, key=widths.__getitem__)] -= 1
    return widths


def _paragraph(text: str) -> str:
    return fill(visible(text), WIDTH)
