import re
from textwrap import wrap

import pytest
from simulated import run
from tex import compile_tables, needs_tex

from harness.leaderboard.build import blank_boards, read_boards
from harness.leaderboard.folders import published_folders
from harness.leaderboard.formats.latex import board_table
from harness.leaderboard.formats.latex_table import TableLine, floats
from harness.leaderboard.formats.latex_text import SPELLING, escape
from harness.leaderboard.local import local_boards

# All that has a spelling, the first 600 code points, and one in 997 of the rest.
CHARACTERS = "".join([*SPELLING, *map(chr, [*range(600), *range(600, 0x110000, 997)])])
NAMES = [
    *("α ≥ β", "中文模型" * 9, "Модель", "[a]", "*b", r"\input{g}", "e\u0301\u0301"),
    *("W" * 90, "M_" * 50, "≥" * 40, "a very long name " * 9, "i" * 150),
    *wrap(CHARACTERS, 40),
]


def awkward_tables():
    cells = {"中文" * 3: "-1234567.890 ± 12345.678", "W" * 40: "1", "f1": "100.00", "β": "0.5"}
    lines = [
        TableLine(name, cells, r"\ddagger", remark=name[:20], bold="f1", section="Part")
        for name in NAMES
    ]
    (board,) = local_boards([run("a", name=NAMES[0]), run("b", 0.7, name=NAMES[1])])
    return [floats("W" * 60, lines, ["_" * 200]), board_table(board)]


@needs_tex
def test_every_table_and_any_name_fit_the_page_of_an_article(tmp_path):
    filled = [board for board in read_boards(published_folders()[-1]) if board.rows]
    without_rows = blank_boards([])
    assert len(filled) > 20
    assert len(without_rows) > 40
    compile_tables(tmp_path, [*map(board_table, [*filled, *without_rows]), *awkward_tables()])


@needs_tex
@pytest.mark.slow
@pytest.mark.parametrize("size", ["11pt", "12pt"])
def test_they_fit_in_larger_type(tmp_path, size):
    boards = [*read_boards(published_folders()[-1]), *blank_boards([])]
    compile_tables(tmp_path, [*map(board_table, boards), *awkward_tables()], size)


@needs_tex
def test_a_table_that_is_too_wide_fails_those_tests(tmp_path):
    with pytest.raises(AssertionError, match="Overfull"):
        compile_tables(tmp_path, [rf"\begin{{tabular}}{{l}}{'W' * 40}\end{{tabular}}"])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("α≥β", r"$\alpha$$\geq$$\beta$"),
        ("Wołk, Ç", r"Wo{\l}k, {\c{C}}"),
        ("e\u0301", r"{\'{e}}"),
        ("中", "{[}U+4E2D{]}"),
        ("--set 5%", r"-{}-set 5\%"),
    ],
)
def test_a_character_is_spelt_as_itself_or_as_its_code_point(text, expected):
    assert escape(text) == expected


def test_no_score_is_lost_where_a_table_is_split():
    lines = [
        TableLine(f"row {row}", {f"m{column}": f"{row}.{column}0 ± 0.10" for column in range(9)})
        for row in range(90)
    ]
    tables = floats("Caption.", lines, [], "tab:one")
    assert tables.count(r"\begin{table*}") > 4
    assert tables.count(r"\label") == 1
    found = re.findall(r"(\d+\.\d)0 \$", tables)
    assert sorted(found) == sorted(f"{row}.{column}" for row in range(90) for column in range(9))
