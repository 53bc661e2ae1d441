"""The files in which a board can be taken away."""

from collections.abc import Sequence

from ..board import Board
from . import data, latex, markdown

FORMATS = {"board.csv": "CSV", "board.json": "JSON", "board.md": "Markdown", "board.tex": "LaTeX"}


def board_files(board: Board, boards: Sequence[Board]) -> dict[str, str]:
    """Each of the `FORMATS`. The Markdown links to those of `boards` that share its task."""
    return {
        "board.csv": data.board_csv(board),
        "board.json": data.board_json(board),
        "board.md": markdown.board_page(board, boards),
        "board.tex": latex.board_table(board),
    }
