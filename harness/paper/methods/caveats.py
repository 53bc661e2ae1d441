"""What limits the scores."""

from collections import defaultdict
from collections.abc import Iterator

from ...errors import plural
from ...leaderboard.board import Row
from ...leaderboard.formats.answer import and_list
from ...leaderboard.formats.tables import number
from ...registry import installed
from ...results.statistics.chance import NOT_ABOVE
from ..names import row_name
from ..selection import Selection
from ..sources import model_of, protocol_warnings, seed_warnings
from .data import groups_in_several_folds


def caveats(selection: Selection) -> Iterator[str]:
    board = selection.board
    if selection.left_out:
        total = len(board.rows) + len(selection.left_out)
        yield (
            f"{total} models or variants are stored for these test samples, of which this shows "
            f"{len(board.rows)}. No test allows for that choice."
        )
    yield from _floors_left_out(selection)
    yield from protocol_warnings(board)
    if count := groups_in_several_folds(selection.best.record):
        yield (
            f"{plural(count, 'group')} had samples in several folds, so models were tested on "
            "groups that they had been trained on."
        )
    rows_with = defaultdict(list)
    for row in board.rows:
        for caveat in _of_row(selection, row):
            rows_with[caveat].append(selection.name(row))
    caveats_of = defaultdict(list)
    for caveat, names in rows_with.items():
        caveats_of["All models" if len(names) == len(board.rows) > 1 else and_list(names)].append(
            caveat
        )
    yield from (f"{who}: {'; '.join(its_own)}." for who, its_own in caveats_of.items())


def _floors_left_out(selection: Selection) -> Iterator[str]:
    """Those that no row of the paper beats."""
    board, main = selection.board, selection.board.main_metric
    sign, best = board.metrics[main].sign, board.rows[0].scores[main].mean
    for entry in selection.left_out:
        if entry.record.floor and sign * (score := entry.summary.scores[main].mean) >= sign * best:
            yield (
                f"The floor {row_name(entry)}, which is not shown, scores "
                f"{number(board, main, score)}, and no model here does better."
            )


def _of_row(selection: Selection, row: Row) -> Iterator[str]:
    entry = selection.entries[row.id]
    yield from row.labels
    if row.chance and row.chance.not_above:
        yield NOT_ABOVE
    yield from seed_warnings(entry)
    if row.identity.profile == "cpu":
        yield "run in the cpu profile, which may have smaller backbones than the published model"
    if row.identity.folds != selection.best.record.identity.folds:
        yield "other folds than those described above"
    if row.id in selection.published:
        yield "taken from a published board"
    if row.identity.model in installed().models and not row.external and not model_of(entry):
        yield "the installed model has another version or other parameters"
