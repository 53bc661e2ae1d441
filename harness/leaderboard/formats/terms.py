"""What a board's words mean."""

from collections import ChainMap
from collections.abc import Iterable, Sequence

from ..board import Board, Row
from .protocols import LEAKS, LEAKY
from .tables import AT_HOME, metric, ranked_metrics, ranking

GROUP = "Samples that are not independent, such as those of one speaker, patient or author"

COLUMNS = {
    "95% interval": "How far the score may move with other test groups and other seeds",
    AT_HOME: "The same model's score on the corpus that it was fitted on",
    "vs best": (
        "Behind: the data support the best row's lead. Not separated: they cannot tell the two "
        "apart, which does not make them equal. No verdict: the pair could not be tested"
    ),
    "gap": "The row's score minus the best row's, with the 95% interval for that pair alone",
    "possible ranks": "The best and the worst rank that the verdicts on all pairs allow",
    "p": "Of the paired test against the best row, corrected for all pairs. Below 0.05 separates",
    "ASO": (
        "Almost stochastic order: 0 if the best row's scores over folds and seeds dominate this "
        "row's, and 0.5 or more if they do not. It decides nothing"
    ),
    "seeds": "How often the model was trained, each time from other random numbers",
    "s/seed": "Seconds to compute one seed's folds, on the publisher's machine",
}
PROFILES = {
    "paper": "The profile with the model's published recipe and backbones",
    "cpu": "The profile with small or frozen backbones, for a laptop: not the published model",
}
FLOOR = "A model that should not work, such as the majority class. A score counts only above it"


def board_terms(board: Board) -> dict[str, str]:
    """Those that the board's ranking uses, in the order in which a reader meets them."""
    main, *others = ranked_metrics(board)
    shown = ranking(board).headers
    return {
        **metric_terms(board, [main]),
        "group": GROUP,
        **{name: meaning for name, meaning in COLUMNS.items() if name in shown},
        **metric_terms(board, others),
        **row_terms(board.rows),
    }


def overview_terms(boards: Sequence[Board]) -> dict[str, str]:
    """Those of a list of boards."""
    leaky = {LEAKY: f"The protocol {LEAKS}", "group": GROUP}
    return {
        **main_metric_terms(boards),
        **(leaky if any(board.leaks for board in boards) else {}),
        **row_terms(row for board in boards for row in board.winners),
    }


def main_metric_terms(boards: Iterable[Board]) -> dict[str, str]:
    by_board = (metric_terms(board, [board.main_metric]) for board in boards)
    return dict(sorted(ChainMap(*by_board).items()))


def metric_terms(board: Board, names: Iterable[str]) -> dict[str, str]:
    """One class's score, such as class_f1:ictal, is defined by its metric."""
    metrics = {name.partition(":")[0]: metric(board, name) for name in names}
    return {
        name: each.summary + ". Lower is better" * (not each.higher_is_better)
        for name, each in metrics.items()
        if each.summary  # a board that 0.1.0 built has none
    }


def row_terms(rows: Iterable[Row]) -> dict[str, str]:
    """The words that come with these rows' names."""
    words = {word for row in rows for word in (row.identity.profile, "floor" * row.floor)}
    return {word: text for word, text in {"floor": FLOOR, **PROFILES}.items() if word in words}
