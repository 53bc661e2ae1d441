"""The page of the theses accounts for every row of the thesis's tables of results."""

import re
from itertools import product
from pathlib import Path

import pytest

from harness.leaderboard.reported import reported_tables
from harness.registry import built_in

PAGE = (Path(__file__).parents[2] / "docs/theses.md").read_text(encoding="utf-8")
SECTION = PAGE.partition("## Ilias 2024")[2].partition("\n## ")[0]
BUILT, _, REPORTED_ONLY = SECTION.partition("The others are reported only")


@pytest.fixture(scope="module")
def rows():
    tables = (table for task in built_in().tasks for table in reported_tables(task))
    return [row for table in tables if table.source.startswith("Ilias 2024") for row in table.rows]


def test_the_presets_are_those_of_the_tables(rows):
    last_cells = " ".join(re.findall(r"([^|\n]*)\|$", BUILT, re.MULTILINE))
    listed = {
        "".join(choice)
        for pattern in re.findall(r"`([\w{},]+)`", last_cells)
        for choice in product(*(part.split(",") for part in re.split("[{}]", pattern)))
    }
    assert listed == {row.preset for row in rows if row.preset} | {"bert_pauses"}


def test_every_other_row_is_a_setting_or_of_a_work_that_is_listed(rows):
    others = [row for row in rows if not row.preset]
    assert all("--set" in row.note for row in others if not row.citation)
    works = {row.citation.partition(" (")[0] for row in others}
    assert [work for work in works if work not in REPORTED_ONLY] == []
