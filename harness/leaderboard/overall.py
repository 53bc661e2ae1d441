"""An overall ranking for each kind of input: which boards count, and which models share them."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import combinations_with_replacement
from typing import NamedTuple

from ..results.statistics.overall import MeanRank, TaskScores, corrected_together, mean_ranks
from ..results.statistics.verdicts import Verdict
from .board import Board, Row

KINDS = {"eeg": "EEG", "audio": "Speech"}  # any other input is named as it is


class Ranking(NamedTuple):
    """Models that all have a row on the same boards."""

    boards: list[Board]
    ranks: list[MeanRank]  # of rows' labels, by boards' folders

    @property
    def corpora(self) -> list[str]:
        return list(dict.fromkeys(board.corpora[0].title for board in self.boards))


class Overall(NamedTuple):
    kind: str
    rankings: list[Ranking]  # those over most corpora first
    unshared: list[str]  # the labels that are in none of them
    left_out: list[tuple[Board, str]]  # with the reason


def overall_rankings(boards: Sequence[Board]) -> list[Overall]:
    """A task's kind is its first input. Each task counts through its trusted protocol alone."""
    by_kind = defaultdict(list)
    for board in boards:
        if board.rows and board.inputs and board.protocol == board.trusted_protocol:
            by_kind[KINDS.get(board.inputs[0], board.inputs[0].capitalize())].append(board)
    return [_overall(kind, by_kind[kind]) for kind in sorted(by_kind)]


def contenders(board: Board) -> dict[str, Row]:
    """By label, which is the same on two boards if the name, profile and overrides are."""
    return {row.label: row for row in board.rows if not row.floor}


def _overall(kind: str, boards: Sequence[Board]) -> Overall:
    reasons = [(board, _why_left_out(board)) for board in boards]
    left_out = [(board, reason) for board, reason in reasons if reason]
    counted = {board.folder: board for board, reason in reasons if not reason}
    folders_of = defaultdict(set)
    for folder, board in counted.items():
        for label in contenders(board):
            folders_of[label].add(folder)

    rankings: list[Ranking] = []
    ranked: set[str] = set()
    for folders, labels in _shared(folders_of, counted):
        # On one task it would only repeat that board, which is better than no ranking at all.
        if not ranked.issuperset(labels) and (len(folders) > 1 or not rankings):
            rankings.append(_ranking([counted[folder] for folder in folders], labels))
            ranked.update(labels)
    return Overall(kind, rankings, sorted(folders_of.keys() - ranked), left_out)


def _why_left_out(board: Board) -> str | None:
    if board.synthetic:
        return "its data is synthetic"
    if board.newer_version:
        return "its protocol has a newer version"
    if floor := next((row for row in board.winners if row.floor), None):
        return f"no model scores above the floor {floor.label}, so its order may reward a shortcut"
    return None


def _shared(
    folders_of: Mapping[str, set[str]], boards: Mapping[str, Board]
) -> Iterator[tuple[list[str], list[str]]]:
    """The boards that any two models share, with every model that has them all. Widest first."""

    def labels(folders: Collection[str]) -> list[str]:
        return sorted(label for label, own in folders_of.items() if own.issuperset(folders))

    def width(folders: list[str]) -> tuple[int, int, int]:
        corpora = {boards[folder].corpora[0].name for folder in folders}
        return len(corpora), len(folders), len(labels(folders))

    distinct = set(map(frozenset, folders_of.values()))
    common = {a & b for a, b in combinations_with_replacement(distinct, 2) if a & b}
    for folders in sorted(sorted(map(sorted, common)), key=width, reverse=True):
        if len(sharing := labels(folders)) > 1:
            yield folders, sharing


def _ranking(boards: list[Board], labels: Sequence[str]) -> Ranking:
    every = {board.folder: contenders(board) for board in boards}
    rows = {folder: {label: own[label] for label in labels} for folder, own in every.items()}
    verdicts = corrected_together({b.folder: _verdicts(b, rows[b.folder]) for b in boards})
    tasks = {}
    for board in boards:
        main, folder = board.main_metric, board.folder
        sign = board.metrics[main].sign
        scores = {label: sign * row.scores[main].mean for label, row in rows[folder].items()}
        tasks[folder] = TaskScores(board.corpora[0].name, scores, verdicts[folder])
    return Ranking(boards, mean_ranks(tasks))


def _verdicts(board: Board, rows: Mapping[str, Row]) -> list[Verdict]:
    """The board's verdicts among `rows`, with labels in the place of ids."""
    label = {row.id: label for label, row in rows.items()}
    return [
        pair.model_copy(
            update={"a": label[pair.a], "b": label[pair.b], "winner": label.get(pair.winner or "")}
        )
        for pair in board.pairs
        if pair.a in label and pair.b in label
    ]
