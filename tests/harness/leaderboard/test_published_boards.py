"""The project's own boards, read as a user would."""

import pytest

from harness import compare
from harness.leaderboard.build import read_boards
from harness.leaderboard.folders import published_folders


@pytest.fixture(scope="module")
def boards():
    return [board for board in read_boards(published_folders()[-1]) if board.rows]


def test_on_bonn_twenty_more_errors_than_the_best_are_separated(boards):
    standings = [
        row.standing
        for board in boards
        if board.task.startswith("bonn")
        for row in board.rows
        if row.possible_ranks
        and (board.rows[0].scores["accuracy"].mean - row.scores["accuracy"].mean) * row.n_scored
        > 19.99
    ]
    assert len(standings) > 40
    assert set(standings) == {"behind"}


def test_majority_is_at_chance_on_every_board(boards):
    for board in boards:
        (row,) = (row for row in board.rows if row.name == "majority")
        assert (row.scores["auroc"].mean, row.scores["mcc"].mean) == (0.5, 0)
        assert row.chance.not_above


def test_they_can_be_compared_from_any_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (pair,) = compare("bonn", "wavelet_energy_mlp", "scattering_svm", protocol="published").pairs
    assert pair["winner"] == "scattering_svm"
