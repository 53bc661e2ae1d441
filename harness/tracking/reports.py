"""A report for each board, so that no report can rank two boards together."""

from collections.abc import Iterator, Sequence

from tabulate import tabulate

from ..digests import digest
from ..leaderboard.assemble import assemble
from ..leaderboard.board import Board
from ..leaderboard.entry import SHORT, Entry
from ..leaderboard.formats.answer import answer
from ..leaderboard.formats.markdown import escape
from ..leaderboard.formats.tables import (
    TextTable,
    facts,
    gap_notes,
    number,
    ranking,
    score_text,
    title,
    warnings,
)
from ..leaderboard.local import by_board
from .documents import ChartDocument, ReportDocument, Section
from .runs import ID_LENGTH, run_id

CALIBRATION = ("ece", "ace", "brier", "nll")


def report_documents(entries: Sequence[Entry]) -> Iterator[ReportDocument]:
    rankable = (entry for entry in entries if not entry.run.unranked_because)
    for key, rows in by_board(rankable).items():
        board, ids = assemble(key, rows), {entry.id: run_id(entry) for entry in rows}
        sections = _leaderboard(board), _spread(board), _calibration(board), _aso_matrix(board)
        yield ReportDocument(
            id=digest(*key)[:ID_LENGTH],
            # The title becomes part of an address, where a comma would end a terminal's link.
            title=f"{title(board).replace(',', '')} data {key.data_fingerprint[:SHORT]}",
            introduction=" ".join(warnings(board) + facts(board)),
            sections=[section for section in sections if section],
            runs=[ids[row.id] for row in board.rows],
        )


def _leaderboard(board: Board) -> Section:
    table = ranking(board)
    notes = [*answer(board), *table.notes, *gap_notes(board)]
    return _section(table._replace(title="Leaderboard", notes=notes))


def _spread(board: Board) -> Section:
    main, seeds = board.main_metric, range(max(row.seeds for row in board.rows))
    rows = [
        [row.label, *(number(board, main, value) for value in row.scores[main].per_seed)]
        + [""] * (len(seeds) - row.seeds)
        for row in board.rows
    ]
    return _section(
        TextTable(
            f"Per-seed spread of {main}", ["model", *(f"seed {seed}" for seed in seeds)], rows
        ),
        ChartDocument(title=f"{main} by seed", kind="scatter", table="seeds", x="seed", y=main),
    )


def _calibration(board: Board) -> Section | None:
    if not board.target.classes:
        return None
    rows = [
        [row.label, *(score_text(board, name, row.scores.get(name)) for name in CALIBRATION)]
        for row in board.rows
    ]
    note = "Lower is better. A calibrated model's curve lies on the diagonal."
    return _section(
        TextTable("Calibration", ["model", *CALIBRATION], rows, [note]),
        ChartDocument(
            title="Reliability", kind="line", table="reliability", x="confidence", y="accuracy"
        ),
    )


def _aso_matrix(board: Board) -> Section | None:
    cells = {
        (pair.a, pair.b): ("n/a" if pair.aso_eps_min is None else f"{pair.aso_eps_min:.2f}")
        + (" †" if pair.winner else "")
        for pair in board.pairs
    }
    if all(pair.aso_eps_min is None for pair in board.pairs):
        return None
    above, below = board.rows[:-1], board.rows[1:]
    rows = [[a.label, *(cells.get((a.id, b.id), "") for b in below)] for a in above]
    note = (
        "ASO's ε for the row's model being better than the column's: 0 is dominance, and n/a "
        "means too few folds and seeds, or that neither score varies over them. ASO does not "
        "decide: † marks the pairs that the paired test separates after Holm's correction."
    )
    return _section(TextTable("ASO matrix", ["model", *(row.label for row in below)], rows, [note]))


def _section(table: TextTable, chart: ChartDocument | None = None) -> Section:
    headers, *rows = ([escape(cell) for cell in row] for row in [table.headers, *table.rows])
    grid = tabulate(rows, headers, "github", disable_numparse=True)
    markdown = "\n\n".join([grid, *map(escape, table.notes)])
    return Section(heading=table.title, markdown=markdown, chart=chart)
