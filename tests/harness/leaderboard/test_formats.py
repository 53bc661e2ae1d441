import csv
import io
import re
import shlex
from argparse import ArgumentParser

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from simulated import run

from harness.cli import run as run_command
from harness.escaping import visible
from harness.leaderboard.formats import data, latex, markdown, terminal
from harness.leaderboard.local import local_boards

HOSTILE = "=1+1;@x | <script> [a](http://b) `c` *d* _e_ $f$ \\input{g} 5% & \x1b[2J\n\u202e# '$(h)'"


@pytest.fixture(scope="module")
def board():
    named = run(
        "a", 0.9, name=HOSTILE, overrides={"prompt": HOSTILE, "size": "5", "in": {"a": [1]}}
    )
    return local_boards([named, run("b", 0.85), run("majority", 0.5, floor=True)])[0]


def inline_tokens(page):
    tokens = MarkdownIt("js-default", {"html": True}).parse(page)
    return [child for token in tokens for child in token.children or []]


@given(st.text("ab_ \\`*[]()<>|&;~$#!:/=-\n").map(lambda text: f"x{text}x"))
@example(HOSTILE)
def test_markdown_renders_any_name_as_its_own_text(name):
    tokens = inline_tokens(f"| {markdown.escape(name)} |\n| --- |")
    assert [(token.type, token.content) for token in tokens] == [("text", visible(name))]


def test_a_page_holds_no_markup_but_its_own(board):
    page = markdown.board_page(board)
    assert {token.type for token in inline_tokens(page)} == {"text"}
    assert "floor" in page
    links = [t for t in inline_tokens(markdown.overview([board])) if t.type == "link_open"]
    assert [link.attrs["href"] for link in links] == [f"{board.folder}/board.md"]


@pytest.mark.parametrize("delimiter", ",;")
def test_no_cell_of_the_csv_is_a_formula(board, delimiter):
    lines = list(csv.reader(io.StringIO(data.board_csv(board)), delimiter=delimiter))
    assert len(lines) == 4
    texts = [cell for line in lines for cell in line if not re.fullmatch(r"-\d\.\d+", cell)]
    assert not [cell for cell in texts if cell.strip().startswith(tuple("=+-@"))]


def test_the_csv_holds_fractions(board):
    rows = csv.DictReader(io.StringIO(data.board_csv(board)))
    assert [row["accuracy"] for row in rows] == ["0.9", "0.85", "0.5"]


def test_every_line_of_the_csv_names_its_task_and_protocol():
    (board,) = local_boards([run("a", seeds=1, identity={"task": "bonn", "protocol": "published"})])
    rows = csv.DictReader(io.StringIO(data.board_csv(board)))
    assert {(row["kind"], row["task"], row["protocol"]) for row in rows} == {
        (kind, "bonn", "published") for kind in ("ranked", "reported")
    }


@pytest.mark.parametrize("name", ["- a", "+ a", "1. a", "2) a", "    a"])
def test_a_name_that_starts_a_sentence_starts_no_list(name):
    page = markdown.board_page(*local_boards([run("a", seeds=1, name=name)]))
    texts = [token.content for token in inline_tokens(page)]
    assert [text for text in texts if text.startswith(f"{name.strip()} is the only row")]


def test_latex_runs_no_command_of_a_name(board):
    table = latex.board_table(board)
    assert r"\textbf{90.00 $\pm$ 0.00}" in table
    assert r"b$^\dagger$" in table
    body = table.partition("\n")[2]
    assert r"\input" not in body
    bare = re.sub(r"\\[^a-z]", "", body)
    assert not set("%#_") & set(bare)
    assert len({line.count("&") for line in bare.splitlines() if "&" in line}) == 1


def test_the_terminal_gets_no_control_character(board):
    assert all(line.isprintable() for line in terminal.board_text(board).split("\n"))


def test_a_board_with_much_literature_is_narrow_as_text_and_whole_as_data():
    (board,) = local_boards([run("a", identity={"task": "bonn", "protocol": "published"})])
    assert max(map(len, terminal.board_text(board).split("\n"))) <= terminal.WIDTH
    assert max(line.count(" | ") + 1 for line in markdown.board_page(board).split("\n")) <= 8
    assert "class_f1:ictal" in data.board_csv(board)


def test_the_command_gives_bench_run_the_rows_own_settings(board):
    parser = ArgumentParser()
    run_command.configure(parser)
    args = parser.parse_args(shlex.split(board.rows[0].command)[2:])
    assert (*args.task, args.protocol, *args.model, args.seeds) == ("toy", "strict", "a", 3)
    assert args.name == HOSTILE
    assert args.set == [{"prompt": HOSTILE}, {"size": "5"}, {"in": {"a": [1]}}]


@pytest.mark.parametrize(
    ("transcripts", "option"),
    [
        ("openai/whisper-tiny@1f2e (texts 9a)", "--transcriber openai/whisper-tiny@1f2e"),
        ("supplied (texts 9a)", "--transcripts FILE"),
    ],
)
def test_the_command_names_the_transcripts(transcripts, option):
    (board,) = local_boards([run("a", seeds=1, identity={"transcripts": transcripts})])
    assert board.rows[0].command.endswith(option)
