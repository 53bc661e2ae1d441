"""What a board says before its tables."""

import shlex

import pytest
from simulated import run

from harness.leaderboard.build import blank_boards
from harness.leaderboard.formats.answer import answer
from harness.leaderboard.formats.protocols import advice
from harness.leaderboard.formats.steps import steps, why_empty
from harness.leaderboard.formats.terms import board_terms
from harness.leaderboard.local import local_boards
from harness.registry import built_in


def board_of(*runs):
    (board,) = local_boards(runs)
    return board


@pytest.mark.parametrize(
    ("second", "expected"),
    [
        ({"accuracy": 0.5}, "is 40.00 points behind, a gap that these data support (p < 0.001)."),
        ({"accuracy": 0.85}, "is 5.00 points behind, which may be chance (p = 0."),
        ({"accuracy": 0.5, "seeds": 1}, "is 40.00 points behind, with no verdict: one seed"),
    ],
)
def test_the_best_row_is_set_against_the_second(second, expected):
    best, against = answer(board_of(run("a", 0.9), run("b", **second)))
    assert best.startswith("a is best, with accuracy 90.00 (95% interval ")
    assert against.startswith(f"The next, b, {expected}")


def test_all_joint_winners_are_named_and_the_next_is_none_of_them():
    best, against = answer(board_of(*(run(name, 0.9) for name in "abc"), run("d", 0.5)))
    assert best == "a, b and c are joint best, with accuracy 90.00."
    assert against.startswith("The next, d, ")


def test_a_floor_among_the_leaders_or_a_best_row_at_chance_is_pointed_out():
    def said(model, floor):
        return " ".join(answer(board_of(run("a", model), run("length", floor, floor=True))))

    assert "length is a floor, which should not work, and no model scores above" in said(0.7, 0.9)
    assert "The floor length, which should not work, scores 85.00" in said(0.9, 0.85)
    assert "floor" not in said(0.9, 0.5)
    assert "That is not above chance" in said(0.5, 0.45)


@pytest.mark.parametrize(
    ("task", "protocol", "expected"),
    [
        ("bonn", "strict", '"strict" is the one to trust'),
        ("bonn", "published", 'because the literature uses it. Trust "strict"'),
        ("mumtaz", "leaky_windows", 'may be too high. Trust "strict"'),
        ("usoms_valence", "cv+transcripts=machine", 'So does "published"'),
    ],
)
def test_a_board_says_which_protocol_to_trust(task, protocol, expected):
    identity = {"task": task, "protocol": protocol}
    assert expected in advice(board_of(run("a", seeds=1, identity=identity)))


def test_nothing_is_claimed_of_an_unknown_tasks_protocol():
    assert advice(board_of(run("a", seeds=1))) == ""


def test_a_board_defines_the_words_that_it_uses():
    terms = board_terms(board_of(run("a", main_metric="uar", identity={"profile": "cpu"})))
    assert terms.keys() >= {"uar", "ece", "cpu", "group"}
    assert terms.keys().isdisjoint({"floor", "paper", "gap"})
    assert terms["ece"].endswith("Lower is better")


def test_every_blank_board_gives_its_data_and_one_model_that_fits():
    plugins, boards = built_in(), blank_boards([])
    for board in boards:
        _, *data, to_run, _ = steps(board)
        model = plugins.models[shlex.split(*to_run.commands)[-1]]
        assert (len(data), model.floor) == (1 + (board.protocol == "external"), False), board.folder
        for step in data:
            _, _, action, name, *_ = shlex.split(*step.commands)
            task = plugins.tasks[name]
            assert action == ("fetch" if task.corpus.downloads else "add")
            assert not model.incompatibility(task)
    (adress,) = (board for board in boards if board.task == "adress")
    assert "cannot download" in why_empty(adress)


def test_the_sources_are_cited_in_full():
    (board,) = blank_boards([], "bonn_a_e")
    assert board.references["Ilias 2024"] == (
        "Loukas Ilias 2024. Machine Learning Methods for Recognizing Brain Disorders. "
        "PhD thesis, National Technical University of Athens."
    )
    for row in board.reported:
        assert not row.citation or any(map(row.citation.startswith, board.references))
