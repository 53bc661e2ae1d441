"""Verkholyak's figures: complete, under their own protocols, and set only against their like."""

import re
from collections import Counter

import pytest

from harness.leaderboard.reported import reported_tables
from harness.registry import built_in

# The figures that each table prints, by chapter and table.
PRINTED = {
    5: {1: 8, 2: 5, 3: 6, 4: 4},
    6: {1: 10},
    7: {2: 25, 3: 25, 4: 10, 5: 10, 6: 9, 7: 9, 8: 9, 9: 9},
}


@pytest.fixture(scope="module")
def entries():
    return [
        (task, table, row)
        for task in built_in().tasks
        for table in reported_tables(task)
        if table.source.startswith("Verkholyak 2021")
        for row in table.rows
    ]


def test_every_figure_of_every_table_is_there(entries):
    found = Counter(
        number
        for _, table, row in entries
        for number in re.findall(r"table (\d\.\d)", table.source + row.note)
    )
    assert found == {f"{c}.{t}": n for c, tables in PRINTED.items() for t, n in tables.items()}


def test_no_system_is_on_a_board_twice_and_no_board_has_two_names(entries):
    systems = Counter((task.name, table.protocol, row.name) for task, table, row in entries)
    assert max(systems.values()) == 1
    assert all(task.protocol(table.protocol).name == table.protocol for task, table, _ in entries)


def test_no_run_is_set_against_a_figure_from_another_split(entries):
    for task, table, row in entries:
        other_split = task.corpus.name == "ramas" or table.source.endswith(("5.3", "5.4"))
        on_devel = "development" in table.source
        # That part chose the features, so only a preset that fixes the same ones is its like.
        same_features = on_devel and row.preset and row.preset.endswith("_fixed")
        assert table.comparable != (other_split or (on_devel and not same_features))
        assert on_devel == table.protocol.startswith("devel")
        assert not (on_devel and row.preset) or same_features


def test_a_model_trained_at_one_level_and_tested_at_another_is_on_that_board(entries):
    scores = {
        table.protocol: row.scores["uar"] for _, table, row in entries if "7.3" in table.source
    }
    # Section 7.4.1: at level 2, training at level 3 gains 4.54 on training at level 2.
    assert float(scores["fixed_split+agreement=2+train_agreement=3"]) == pytest.approx(60.72 + 4.54)
    assert scores["fixed_split+train_agreement=1"] == "56.56"


def test_every_preset_that_a_row_names_fits_the_task(entries):
    models = built_in().models
    misfits = [
        models[name].incompatibility(task)
        for task, _, row in entries
        for name in [row.preset, *re.findall(r"Nearest preset: (\w+)", row.note)]
        if name
    ]
    assert set(misfits) == {None}
