import pytest
from manifests import posts, prose

from harness.data.classes import parse_classes
from harness.errors import BenchError


def three_classes(**columns):
    return posts(60, **{"text": prose, "label": lambda n: "AFC"[n // 2 % 3]} | columns)


def test_labels_are_kept_merged_and_renamed():
    assert parse_classes(["A", "01"]) == {"a": "a", "1": "1"}
    assert parse_classes(["Ill = A + F", "C"]) == {"a": "ill", "f": "ill", "c": "c"}
    assert parse_classes(["yes=tau++amyloid+", "hc+"]) == {
        "tau+": "yes",
        "amyloid+": "yes",
        "hc+": "hc+",
    }


@pytest.mark.parametrize(
    ("choices", "cause"),
    [
        (["A"], "two classes or more"),
        (["x=A", "x=C"], "two classes or more"),
        (["x=A+F", "F"], "'f' in two classes"),
        (["=A", "C"], "not '=A'"),
        (["x=", "C"], "not 'x='"),
    ],
)
def test_a_choice_that_makes_no_sense_is_refused(choices, cause):
    with pytest.raises(BenchError, match=cause):
        parse_classes(choices)


def test_choosing_classes_is_the_same_as_deleting_the_other_rows(load):
    rows = three_classes()
    chosen, notes = load(rows, classes=("A", "c"))
    assert chosen.fingerprint == load([row for row in rows if row["label"] != "F"])[0].fingerprint
    assert "keeps 40 of 60 samples. Left out: 'f' (20)." in notes


def test_merging_is_the_same_as_relabelling(load):
    merged, notes = load(three_classes(), classes=("dementia=A+F", "control=C"))
    relabelled = three_classes(label=lambda n: "control" if n // 2 % 3 == 2 else "dementia")
    assert merged.fingerprint == load(relabelled)[0].fingerprint
    assert "The positive class is 'dementia'" in notes


def test_rows_that_are_left_out_are_not_read(load):
    rows = three_classes(
        text=lambda n: "" if n // 2 % 3 == 1 else prose(n),
        label=lambda n: ["22", "", "30"][n // 2 % 3],
    )
    assert load(rows, classes=("22", "30"))[0].task.target.classes == ("22", "30")


def test_classes_that_cannot_be_chosen_are_refused(refusal):
    rows = three_classes()
    assert "names 'x', but label" in refusal(rows, classes=("A", "X"))
    assert "Merged classes need a name" in refusal(rows, classes=("A+F", "C"))
    assert "leave out --classes" in refusal(rows, classes=("A", "C"), kind="regression")
    assert "no column 'dx'" in refusal(rows, classes=("A", "C"), columns={"label": "dx"})
