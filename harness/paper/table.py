"""table.tex: the chosen rows, beside the literature."""

from collections.abc import Sequence
from decimal import Decimal

from ..errors import unknown
from ..io.synthetic import marked
from ..leaderboard.board import Board, Figure, Reported, Row, cited
from ..leaderboard.formats.latex import legend, ranked_line
from ..leaderboard.formats.latex_table import TableLine, column_groups, floats
from ..leaderboard.formats.tables import interval_text, metric, number, ranked_metrics
from ..registry import installed
from ..results.scores import Score
from .names import capitalised, metric_name
from .references import Bibliography
from .selection import Selection
from .sources import data_title, leak_warnings, protocol_summary

BY_FOLD = "By fold"
BY_FOLD_MEANS = (
    "By fold: mean ± standard deviation of the folds, each scored alone. A source that averages "
    "folds does so in its other columns too, where ours pool them."
)
LITERATURE = "Reported in the literature"
NOT_COMPARABLE = "(not comparable)"  # ends the source of such a figure


def results_table(
    selection: Selection, metrics: Sequence[str], n_reported: int, bibliography: Bibliography
) -> str:
    """The `metrics` stand beside the main one. By default, as many of the usual ones as fit."""
    board = selection.board
    known = {name for row in board.rows for name in row.scores}
    if strange := [name for name in metrics if name not in known]:
        raise unknown("score of these rows named", strange[0], known)
    others = [name for name in metrics or ranked_metrics(board) if name != board.main_metric]
    reported = _choose_reported(board, others, n_reported)
    if not metrics:
        others.sort(key=lambda name: not any(name in row.scores for row in reported))
        fitting, *_ = column_groups(_lines(selection, reported, others, Bibliography()))
        others = [name for name in others if _header(name) in fitting]
        reported = _choose_reported(board, others, n_reported)
    lines = _lines(selection, reported, others, bibliography)
    notes = _notes(board, reported, has_folds=any(line.cells[BY_FOLD] for line in lines))
    notes = [*leak_warnings(selection.best.record), *notes]
    return "% Needs \\usepackage{booktabs}.\n" + floats(
        _caption(selection), lines, notes, f"tab:{board.task}"
    )


def _choose_reported(board: Board, others: Sequence[str], count: int) -> list[Reported]:
    """The best, comparable ones first, and those that were published for the rows' presets."""
    shown = [row for row in board.reported if row.scores.keys() & {board.main_metric, *others}]
    shown.sort(key=lambda row: row.source.endswith(NOT_COMPARABLE))
    return [row for at, row in enumerate(shown) if count and (at < count or row.row)]


def _lines(
    selection: Selection,
    reported: Sequence[Reported],
    others: Sequence[str],
    bibliography: Bibliography,
) -> list[TableLine]:
    board = selection.board
    by_fold = any(row.by_fold and board.main_metric in row.scores for row in reported)
    ours = [
        ranked_line(row, selection.name(row), _our_cells(board, row, others, by_fold=by_fold))
        for row in board.rows
    ]
    return ours + [_their_line(board, row, others, bibliography) for row in reported]


def _their_line(
    board: Board, row: Reported, others: Sequence[str], bibliography: Bibliography
) -> TableLine:
    plugin, source = installed().tasks.plugins.get(board.task), cited(row.citation, row.source)
    keys = bibliography.cite(source, plugin)
    if len(keys) > 1:  # the quoted work has an entry of its own
        keys, source = keys[:1], f"As quoted in {row.source}"
    remark = ". ".join(filter(None, [source, row.note]))
    cells = _their_cells(board, row, others)
    return TableLine(row.name, cells, remark=remark, cites=keys, section=LITERATURE)


def _our_cells(board: Board, row: Row, others: Sequence[str], *, by_fold: bool) -> dict[str, str]:
    main, score = board.main_metric, row.scores[board.main_metric]

    def spread(mean: float | None, deviation: float | None) -> str:
        values = [] if mean is None else [mean, deviation] if deviation else [mean]
        return " ± ".join(number(board, main, value) for value in values)

    def mean(name: str, score: Score | None) -> str:
        return number(board, name, score.mean) if score else ""

    return {
        _header(main): spread(score.mean, score.std),
        "95% CI": interval_text(board, row.interval),
        BY_FOLD: spread(score.fold_mean, score.fold_std) if by_fold else "",
        "At home": mean(main, row.home.score if row.home else None),
        "By sample": mean(main, row.by_sample),
        **{_header(name): mean(name, row.scores.get(name)) for name in others},
    }


def _their_cells(board: Board, row: Reported, others: Sequence[str]) -> dict[str, str]:
    def printed(name: str) -> list[str]:
        return _on_our_scale(board, name, row.scores[name]) if name in row.scores else []

    main = board.main_metric
    return {
        BY_FOLD: "",
        BY_FOLD if row.by_fold else _header(main): " ± ".join(printed(main)),
        **{_header(name): "".join(printed(name)[:1]) for name in others},
    }


def _on_our_scale(board: Board, name: str, figure: Figure) -> list[str]:
    """Its mean and any deviation, with the digits that were printed: 0.970 becomes 97.0."""
    values = [Decimal(each) for each in figure.printed.split(" ± ")]
    is_a_fraction = metric(board, name).percent and abs(float(values[0]) - figure.value) < 1e-6
    return [f"{value.scaleb(2 if is_a_fraction else 0):f}" for value in values]


def _header(name: str) -> str:
    return capitalised(metric_name(name))


def _caption(selection: Selection) -> str:
    record = selection.best.record
    protocol = ": ".join(filter(None, [record.identity.protocol, protocol_summary(record)]))
    return marked(f"Results on {data_title(record)}. Protocol {protocol}.", record.synthetic)


def _notes(board: Board, reported: Sequence[Reported], *, has_folds: bool) -> list[str]:
    main, counts = board.main_metric, sorted({row.seeds for row in board.rows})
    seeds = " or ".join(map(str, counts))
    spread = f"Means over {seeds} seeds, ± the standard deviation where seeds differ."
    sources = dict.fromkeys(row.source for row in reported)
    return [
        *([f"{_header(main)} is in percent."] if metric(board, main).percent else []),
        "Each row is of one seed." if counts == [1] else spread,
        *legend(board),
        *[BY_FOLD_MEANS] * has_folds,
        *(f"{each}: {note}" for each in sources if (note := board.reported_notes.get(each))),
    ]
