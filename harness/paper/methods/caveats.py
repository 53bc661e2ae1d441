"""What limits the scores."""

from collections import defaultdict
from collections.abc import Iterator

from ...errors import plural
from ...leaderboard.board import Row
from ...registry import installed
from ...results.statistics.chance import NOT_ABOVE
from ..selection import Selection
from ..sources import leak_warnings, model_of
from .data import groups_in_several_folds
from .wording import all_of


def caveats(selection: Selection) -> Iterator[str]:
    board = selection.board
    if (total := selection.n_scored_rows) > len(board.rows):
        yield (
            f"{total} models or variants are stored for these test samples, of which this shows "
            f"{len(board.rows)}. No test allows for that choice."
        )
    yield from leak_warnings(selection.best.record)
    if count := groups_in_several_folds(selection.best.record):
        yield (
            f"{plural(count, 'group')} had samples in several folds, so models were tested on "
            "groups that they had been trained on."
        )
    if board.newer_version:
        yield f"The protocol is now at version {board.newer_version}."
    rows_with = defaultdict(list)
    for row in board.rows:
        for caveat in _of_row(selection, row):
            rows_with[caveat].append(selection.name(row))
    caveats_of = defaultdict(list)
    for caveat, names in rows_with.items():
        caveats_of["All models" if len(names) == len(board.rows) > 1 else all_of(names)].append(
            caveat
        )
    yield from (f"{who}: {'; '.join(its_own)}." for who, its_own in caveats_of.items())


def _of_row(selection: Selection, row: Row) -> Iterator[str]:
    entry = selection.entries[row.id]
    yield from row.labels
    if row.chance and row.chance.not_above:
        yield NOT_ABOVE
    if row.seeds == 1 and not entry.record.deterministic:
        yield "one seed, so the interval covers the test set alone"
    if row.identity.profile == "cpu":
        yield "run in the cpu profile, which may have smaller backbones than the published model"
    if row.identity.folds != selection.best.record.identity.folds:
        yield "other folds than those described above"
    if row.id in selection.published:
        yield "taken from a published board"
    if row.identity.model in installed().models and not row.external and not model_of(entry):
        yield "the installed model has another version or other parameters"
