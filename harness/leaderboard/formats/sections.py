"""A board as tables narrow enough to read as text. The site and the CSV have every column."""

from ..board import Board
from .tables import AT_HOME, TextTable, gap_notes, ranking, reported, withdrawn

VERDICT = "#", "95% interval", AT_HOME, "vs best", "notes"
GAP = "gap", "its interval", "p", "ASO", "possible ranks", "chance", "chance p"


def sections(board: Board, *, reported_scores: int) -> list[TextTable]:
    """`reported_scores` is how many metrics the literature's table has room for."""
    whole = ranking(board)
    against = "Against the best row, and chance" if board.pairs else "Against chance"
    found = [
        whole.only({"model", board.main_metric, *VERDICT}),
        whole.only({"model", *GAP})._replace(title=against, notes=gap_notes(board)),
        whole.without({board.main_metric, *VERDICT, *GAP})._replace(
            title="Other scores, and cost", notes=()
        ),
        withdrawn(board),
        _with_footnotes(reported(board, reported_scores)),
    ]
    return [table for table in found if len(table.headers) > 1]


def _with_footnotes(table: TextTable) -> TextTable:
    """With a number in the place of each note, which is the last cell of its row."""
    if "note" not in table.headers:
        return table
    notes = dict.fromkeys(row[-1] for row in table.rows if row[-1])
    numbers = {note: str(number) for number, note in enumerate(notes, 1)}
    return table._replace(
        rows=[[*cells, numbers.get(note, "")] for *cells, note in table.rows],
        notes=[*(f"Note {number}: {note}" for note, number in numbers.items()), *table.notes],
    )
