"""A board for the terminal."""

from textwrap import fill

from tabulate import tabulate

from ...escaping import visible
from ..board import Board
from .sections import sections
from .tables import Table, facts, title, warnings

WIDTH = 100
PROSE = {"model", "notes", "method", "source", "why"}  # the columns that may wrap
NARROWEST = 20


def board_text(board: Board, *, literature: bool = True) -> str:
    """`literature` adds the reported results that no row of the board is set against."""
    reported = [
        row.model_copy(update={"citation": row.citation.partition(" (")[0]})  # without its venue
        for row in board.reported
        if literature or row.row
    ]
    board = board.model_copy(update={"reported": reported})
    heading = visible(title(board))
    about = _paragraph(" ".join(warnings(board) + facts(board)))
    parts = [f"{heading}\n{'=' * len(heading)}\n{about}".rstrip()]
    parts += [_table_text(table) for table in sections(board, reported_scores=1)]
    if not board.rows:
        parts.append(f"It has no rows yet. To fill it: {board.command}")
    return "\n\n".join(parts)


def _table_text(table: Table) -> str:
    cells = [[visible(cell) for cell in row] for row in [table.headers, *table.rows]]
    widths = _widths(cells)
    wrapped = [
        [fill(cell, width, break_long_words=False) for cell, width in zip(row, widths, strict=True)]
        for row in cells[1:]
    ]
    grid = tabulate(wrapped, cells[0], disable_numparse=True)
    return "\n".join([table.title, grid, *map(_paragraph, table.notes)])


def _widths(cells: list[list[str]]) -> list[int]:
    """The widest prose gives way until the table fits. A word is never broken."""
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
