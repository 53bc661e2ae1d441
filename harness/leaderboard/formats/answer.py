"""The sentences that a board opens with: its best row, and what that row is ahead of."""

from collections.abc import Sequence

from ...errors import plural
from ..board import Board, Row
from .tables import interval_text, metric, number, p_text


def answer(board: Board) -> list[str]:
    if not board.rows:
        return []
    lines = best_line(board), second_line(board), floor_line(board), literature_line(board)
    return list(filter(None, lines))


def best_line(board: Board) -> str:
    best, main = board.rows[0], board.main_metric
    score = f"{main} {number(board, main, best.scores[main].mean)}"
    if len(board.winners) > 1:
        line = f"{and_list([row.label for row in board.winners])} are joint best, with {score}."
    else:
        interval = best.interval and f" (95% interval {interval_text(board, best.interval)})"
        place = "is best" if len(board.rows) > 1 else "is the only row"
        line = f"{best.label} {place}, with {score}{interval or ''}."
    return line + " That is not above chance." * bool(best.chance and best.chance.not_above)


def second_line(board: Board) -> str:
    if not (second := next((row for row in board.rows if row.rank > 1), None)):
        return ""
    pair = board.against_best()[second.id]
    line = f"The next, {second.label}, is {_points(board, pair.difference)} behind"
    line += f" {board.rows[0].label}" * (len(board.winners) > 1)  # the verdict is of that pair
    if pair.no_verdict:
        line += f", with no verdict: {pair.no_verdict}."
    else:
        verdict = "a gap that these data support" if pair.winner else "which may be chance"
        line += f", {verdict} ({p_phrase(pair.p_value)})."
    if tied := sum(row.standing == "tied" and row is not second for row in board.rows):
        line += f" These data cannot tell {plural(tied, 'further row')} from the best."
    return line


def floor_line(board: Board) -> str:
    """Only where a floor is among the leaders, which changes what their scores mean."""
    floor, main = _best_floor(board), board.main_metric
    if not floor or floor.standing not in ("best", "tied"):
        return ""
    if floor.standing == "best":
        return f"{floor.label} is a floor, which should not work, and no model scores above it."
    score = number(board, main, floor.scores[main].mean)
    return f"The floor {floor.label}, which should not work, scores {score} and is not separated."


def literature_line(board: Board) -> str:
    if not (best := board.literature_best):
        return "The best row cannot be set against the literature's figures." * bool(board.reported)
    main = board.main_metric
    theirs, ours = (number(board, main, score) for score in (best.theirs, best.ours))
    lead = metric(board, main).sign * (best.ours - best.theirs)
    place = f"{_points(board, lead)} {'ahead of' if lead > 0 else 'behind'}"
    return (
        f"The best row is {'level with' if ours == theirs else place} the literature's best "
        f"comparable figure that bench lists, {theirs} ({best.name}; {best.source}). "
        f"That figure is {best.position} the interval of the best row "
        f"({ours}{' by fold' * best.by_fold}, {interval_text(board, best.interval)})"
        f"{', so the gap may be chance' * (best.position == 'inside' and ours != theirs)}."
    )


def and_list(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def _best_floor(board: Board) -> Row | None:
    return next((row for row in board.rows if row.floor), None)


def _points(board: Board, gap: float) -> str:
    main = board.main_metric
    return number(board, main, abs(gap)) + " points" * metric(board, main).percent


def p_phrase(p: float | None) -> str:
    text = p_text(p)
    return f"p < {text[1:]}" if text.startswith("<") else f"p = {text}"
