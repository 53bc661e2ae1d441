"""The literature's figures beside each task: complete, rightly mapped, and sound in arithmetic."""

import re
from collections import Counter
from typing import NamedTuple

import pytest

from harness.leaderboard.reported import reported_tables
from harness.registry import built_in
from harness.specs.reported import ReportedRow, ReportedTable
from harness.specs.task import TaskSpec

THESIS = "Ilias 2024"
NUMBER = re.compile(r"\d+\.\d+")

# The rows that each of the thesis's tables of results prints, by chapter and table.
PRINTED_ROWS = {
    4: {1: 18, 2: 18, 4: 20, 5: 6},
    5: {1: 21, 2: 3, 3: 2},
    6: {1: 24, 2: 20},
    7: {4: 44, 5: 32},
    8: {3: 34, 4: 21, 5: 6, 6: 5},
    9: {1: 25},
    10: {2: 9, 3: 9, 4: 9, 5: 9, 6: 9, 7: 1, 8: 1, 9: 1, 10: 1, 11: 1, 12: 2}
    | {13: 16, 14: 8, 15: 7, 16: 4, 17: 6, 18: 4, 19: 12, 20: 4},
}

# The samples of each class that are tested: for two classes, the positive one first.
TESTED = {
    "adress": {"recall": 24, "specificity": 24},
    "adresso": {"recall": 35, "specificity": 36},
    "bonn": {
        "class_recall:healthy": 200,
        "class_recall:interictal": 200,
        "class_recall:ictal": 100,
    },
    "bonn_a_c_e": {f"class_recall:{name}": 100 for name in ("healthy", "interictal", "ictal")},
}


class Entry(NamedTuple):
    task: TaskSpec
    table: ReportedTable
    row: ReportedRow

    @property
    def place(self):
        return NUMBER.search(self.table.source)[0], self.row.name

    def mean(self, metric):
        return float(self.row.scores[metric].partition(" ± ")[0])

    def deviation(self, metric):
        return float(self.row.scores[metric].partition(" ± ")[2] or 0)

    def rounding(self, *metrics):
        """The thesis cuts its own figures to two decimals, and pads coarser ones that it quotes."""
        decimals = min(len(f"{self.mean(metric):g}".partition(".")[2]) for metric in metrics)
        return max(0.02, 10**-decimals) if self.row.citation else 0.02


@pytest.fixture(scope="module")
def entries():
    """Loading a file also checks its protocols and metrics against its task."""
    return [
        Entry(task, table, row)
        for task in built_in().tasks
        for table in reported_tables(task)
        for row in table.rows
    ]


@pytest.fixture(scope="module")
def thesis(entries):
    return [entry for entry in entries if entry.table.source.startswith(THESIS)]


def test_every_row_of_every_table_is_there_and_names_each_table_that_prints_it(thesis):
    found = Counter(
        number
        for _, table, row in thesis
        for number in NUMBER.findall(table.source + row.note.partition("Also in")[2])
    )
    assert found == {
        f"{chapter}.{table}": count
        for chapter, tables in PRINTED_ROWS.items()
        for table, count in tables.items()
    }


def test_no_system_is_on_a_board_twice(thesis):
    systems = Counter((task.name, row.citation, row.name) for task, _, row in thesis)
    presets = Counter((task.name, row.preset) for task, _, row in thesis if row.preset)
    assert [key for key, count in (systems + presets).items() if count > 1] == []


def test_the_thesis_is_only_beside_the_published_protocol(thesis):
    for task, table, _ in thesis:
        assert table.protocol == "published"
        assert table.protocol_version == task.protocol("published").version


def test_every_preset_exists_and_fits_its_task(entries):
    models = built_in().models
    misfits = [models[row.preset].incompatibility(task) for task, _, row in entries if row.preset]
    assert set(misfits) == {None}


def test_every_preset_from_the_thesis_has_its_row(thesis):
    built = {model.name for model in built_in().models if THESIS in model.citation}
    # Empath is our open counterpart of LIWC: the thesis never ran it.
    ours = {name for name in built if "_empath" in name}
    # Its one figure is on ADReSSo, which has no pause marks for it to read.
    assert built_in().models["bert_pauses"].incompatibility(built_in().tasks["adresso"])
    assert {entry.row.preset for entry in thesis} - {None} == built - ours - {"bert_pauses"}


def test_a_quoted_row_and_its_preset_cite_the_same_work(thesis):
    def author_and_year(citation):
        return re.match(r"(\w+).*?(\d{4})", citation).groups()

    differing = {
        row.preset
        for _, _, row in thesis
        if row.citation and row.preset
        if author_and_year(row.citation) != author_and_year(built_in().models[row.preset].citation)
    }
    assert differing == {"bert_cls"}  # the thesis's own baseline, whose score it quotes once


def assert_contradictions(found, expected):
    """They are kept as printed, so each must be known, and its row must say so."""
    assert {entry.place for entry in found} == expected
    assert all(entry.row.note.partition("Also in")[0] for entry in found)


def f1_fits(entry, f1):
    """F1 is concave, so its mean over runs lies under the F1 of the means, by the runs' spread."""
    precision, recall = f1.replace("f1", "precision"), f1.replace("f1", "recall")
    if not {precision, recall} <= entry.row.scores.keys():
        return True
    p, r = entry.mean(precision), entry.mean(recall)
    shortfall = 2 * p * r / (p + r) - entry.mean(f1)
    rounding = entry.rounding(precision, recall, f1)
    spread = (entry.deviation(precision) + entry.deviation(recall)) ** 2 / (p + r)
    # A weighted F1 is also a mean over classes, whose spread is not printed.
    return shortfall >= -rounding and (f1 == "f1_weighted" or shortfall <= spread + rounding)


def test_f1_fits_precision_and_recall(thesis):
    found = [
        entry
        for entry in thesis
        if not all(f1_fits(entry, metric) for metric in entry.row.scores if "f1" in metric)
    ]
    assert_contradictions(
        found,
        {
            ("4.4", "BS2"),
            ("5.1", "BERT"),
            ("7.4", "BERT"),
            ("9.1", "DARTS"),
            ("9.1", "DARTS + BERT + MFB"),
            ("9.1", "DARTS + BERT + MFH"),
            ("9.1", "DARTS + BERT + BLOCK"),
            ("10.5", "ResNet18"),
        },
    )


def accuracy_fits(entry):
    sizes = TESTED.get(entry.task.name)
    if not sizes or not sizes.keys() <= entry.row.scores.keys():
        return True
    implied = sum(size * entry.mean(recall) for recall, size in sizes.items()) / sum(sizes.values())
    return round(abs(implied - entry.mean("accuracy")), 6) <= entry.rounding("accuracy", *sizes)


def test_accuracy_fits_the_recall_of_each_class(thesis):
    assert_contradictions(
        [entry for entry in thesis if not accuracy_fits(entry)],
        {
            ("6.2", "BERT + ViT (MFCCs)"),
            ("8.4", "Attempt 1"),
            ("9.1", "DARTS"),
            ("9.1", "DARTS + BERT + MFB"),
            ("9.1", "DARTS + BERT + MFH"),
            ("9.1", "DARTS + BERT + BLOCK"),
        },
    )


@pytest.mark.parametrize(
    ("macro", "of_class"),
    [("precision_macro", "class_precision"), ("uar", "class_recall"), ("f1_macro", "class_f1")],
)
def test_a_macro_score_is_the_mean_over_the_classes(thesis, macro, of_class):
    with_macro = [entry for entry in thesis if macro in entry.row.scores]
    assert [entry.task.name for entry in with_macro] == ["bonn", "bonn_a_c_e"]
    for entry in with_macro:
        scores = [entry.mean(f"{of_class}:{name}") for name in entry.task.target.classes]
        assert entry.mean(macro) == pytest.approx(sum(scores) / len(scores), abs=0.01)
