import pytest
from manifests import posts

from harness.data.folds import crossing, make_folds


def two(first, second):
    return posts(label=lambda n: second if n // 2 % 2 else first)


def split(n):
    return ["Train", "training", "TRAIN", "train", "dev", "val", "valid", "Test"][n // 2 % 8]


def test_all_problems_come_at_once_with_file_row_and_cause(refusal):
    rows = posts()
    rows[0]["label"], rows[1]["text"], rows[2]["group"], rows[3]["id"] = "", "#NAME?", "", "p0"
    rows[4]["label"], rows[5]["label"], rows[6]["group"] = "N/A", "contrl", "1.23457E+17"
    heading, *lines = refusal(rows).split("\n")

    assert heading.endswith("m.csv: 7 problems")
    beginnings = [
        "row 2: label is empty",
        "row 3: text is the spreadsheet error #NAME?",
        "row 4: group is empty",
        "row 5: id p0 is also on row 2",
        "row 6: label is 'N/A', which stands for a missing value",
        "row 8: group is 1.23457E+17, a long number that a spreadsheet has rounded",
        "row 7: the class 'contrl' (a slip for 'control'?) has 1 sample for 5 folds",
    ]
    assert [line.strip()[: len(b)] for line, b in zip(lines, beginnings, strict=True)] == beginnings


def test_a_cause_on_many_rows_takes_one_line(refusal):
    assert "row 13 and 88 more: text is empty" in refusal(posts(100, text=lambda n: ""))


def test_numbered_classes_are_in_order_however_written(load):
    spellings = ["10", "2", "1", "10.0", "02", "1,0"]
    dataset, _ = load(posts(18, label=lambda n: spellings[n % 6]))
    assert list(dataset.class_counts().items()) == [("1", 6), ("2", 6), ("10", 6)]


@pytest.mark.parametrize(
    ("well", "ill"),
    [
        ("0", "1"),
        ("FALSE", "TRUE"),
        ("Healthy", "ad"),
        ("non-AD", "ad"),
        ("no", "yes"),
        ("non_depressed", "depression"),
        ("seizure_free", "seizure"),
        ("without dementia", "dementia"),
        ("normal", "abnormal"),
        ("healthy", "not healthy"),
    ],
)
def test_an_evident_positive_class_is_taken_and_told(load, well, ill):
    dataset, notes = load(two(ill, well))
    assert dataset.task.target.positive == ill.lower()
    assert f"The positive class is '{ill.lower()}'" in notes


@pytest.mark.parametrize(
    "classes",
    [
        ("1", "2"),
        ("mci", "ad"),
        ("control", "healthy"),
        ("negative", "neutral"),
        ("seizure_free", "not seizure_free"),
        ("control", "non_depressed"),
    ],
)
def test_no_other_positive_class_is_guessed(load, classes):
    dataset, notes = load(two(*classes))
    assert dataset.task.target.positive is None
    assert "--positive" in notes
    assert load(two(*classes), positive=classes[0].upper())[0].task.target.positive == classes[0]


@pytest.mark.parametrize(
    ("positive", "columns"),
    [
        (
            None,
            "is_healthy non_depressed seizure_free SeizureFree NotDepressed no_mci in_remission",
        ),
        ("1", "depressed abnormal seizure nocturnal_seizures accuracy_low notes_flag"),
    ],
)
def test_one_under_a_column_of_health_is_no_disorder(load, positive, columns):
    for column in columns.split():
        rows = posts(label=None, **{column: lambda n: n // 2 % 2})
        assert load(rows, columns={"label": column})[0].task.target.positive == positive, column


@pytest.mark.parametrize(
    "cells", [("0", "2", "0,2", "0,20"), ("sad", "angry", "sad;angry"), ("[1]", "[2]", "[1, 2]")]
)
def test_lists_of_labels_are_refused_or_each_a_class(load, refusal, cells):
    rows = posts(40, label=lambda n: cells[n % len(cells)])
    assert "has lists such as" in refusal(rows)
    assert load(rows, kind="classification")[0].task.target.width == len(cells)


@pytest.mark.parametrize(
    "cells", [("0", "0,5", "1", "2"), ("1", "1,5", "5"), ("ad, mild", "ad", "cn")]
)
def test_half_points_and_names_with_commas_are_no_lists(load, cells):
    assert load(posts(40, label=lambda n: cells[n % len(cells)]))[0].task.target.width == len(cells)


@pytest.mark.parametrize(
    ("column", "numbers"),
    [
        ("label", range(22, 31)),
        ("label", range(27, 31)),
        ("phq9", range(8)),
        ("y", [0, 4, 9, 13, 20, 27]),
    ],
)
def test_a_few_scores_are_not_taken_for_classes(refusal, column, numbers):
    rows = posts(60, **{"label": None} | {column: lambda n: numbers[n % len(numbers)]})
    assert "add --regression" in refusal(rows, columns={"label": column})


def test_labels_that_cannot_be_learnt(refusal):
    assert "has 2 values: control, depressed" in refusal(posts(), positive="ill")
    assert "'a' in every row" in refusal(two("a", "A"))
    assert "3 in every row" in refusal(two("3", "3.0"), kind="regression")
    assert "row 4: label 'high' is not a finite" in refusal(two("1", "high"), kind="regression")


def test_many_numbers_need_the_user_to_say_what_they_are(load, refusal):
    rows = posts(60, label=lambda n: f"{n % 12},5")
    assert "1 problem\n  label has 12 different numbers: add --regression" in refusal(rows)
    assert load(rows, kind="classification")[0].task.target.width == 12
    dataset, _ = load(rows, kind="regression")
    assert (dataset.task.main_metric, dataset.targets.mean()) == ("rmse", 6)


@pytest.mark.parametrize("first", ["id", "text"])
def test_a_total_row_is_no_sample(refusal, first):
    rows = [{first: row[first]} | row for row in posts(label=lambda n: n)]
    total = {"id": 20, "text": 20, "label": 190, "group": 10, first: "Total"}
    assert "1 problem\n  row 22: 'Total' marks" in refusal([*rows, total], kind="regression")


def test_average_may_be_a_class(load):
    rows = [{"label": None} | row for row in two("poor", "Average")]
    assert load(rows)[0].class_counts() == {"average": 10, "poor": 10}


@pytest.mark.parametrize("column", ["group", "Speaker", "subject_id"])
def test_no_group_crosses_a_fold(load, column):
    dataset, notes = load(posts(**{"group": None} | {column: lambda n: f"s{n // 2}"}))
    folds = make_folds(dataset, dataset.task.protocol())
    assert (len(set(dataset.groups)), len(folds)) == (10, 5)
    assert not any(crossing(dataset.groups, fold) for fold in folds)
    assert f"keeps each {column.lower()} on one side (10 groups)" in notes


def test_long_numbers_stay_different_groups(load):
    assert len(set(load(posts(group=lambda n: 10**20 + n // 2))[0].groups)) == 10


def test_a_doubtful_group(refusal):
    crossed = posts(group=None, speaker=lambda n: n // 2, author=lambda n: (n + 1) // 2)
    assert "each author and each speaker on one side joins 20 of the 20 rows" in refusal(crossed)
    assert "cannot be made from 2 groups" in refusal(posts(group=lambda n: n // 2 % 2))


def test_columns_under_other_names(load, refusal):
    rows = [
        {"ID": row["group"], "Post": row["text"], "Group": row["label"], "site": 30}
        for row in posts()
    ]
    dataset, notes = load(rows, columns={"text": "post", "label": "GROUP", "group": "id"})
    assert dataset.fingerprint == load(posts())[0].fingerprint
    assert "Columns not read: site" in notes
    message = refusal(rows, columns={"audio": "wav"})
    assert "no column 'label': name it with --label-column. The columns are id, post" in message
    assert "no column 'wav'" in message
    assert "both the label and the text" in refusal(
        posts(), columns={"text": "label", "label": "label"}
    )


def test_the_split_column_is_the_protocol(load):
    dataset, _ = load(posts(16, split=split))
    (fold,) = make_folds(dataset, dataset.task.protocol("given"))
    groups = [{dataset.samples[row].origin.split()[-1] for row in part} for part in fold.parts]
    assert [sorted(map(int, rows)) for rows in groups] == [
        [*range(2, 10)],
        [*range(10, 16)],
        [16, 17],
    ]


def test_a_group_on_both_sides_is_refused_unless_the_split_is_set_aside(load, refusal):
    rows = posts(split=split)
    rows[1] |= {"split": "test", "group": "0.0"}
    assert "'0' is on both sides of the split, in train (row 2) and test (row 3)" in refusal(rows)
    assert load(rows, protocol="strict")[0].fingerprint == load(posts())[0].fingerprint


def test_a_doubtful_split(refusal):
    rows = posts(split=lambda n: "train" if n < 18 else "dev")
    rows[0]["split"], rows[19]["label"] = "eval", "other"
    message = refusal(rows)
    assert "row 2: split is 'eval', not train, validation or test" in message
    assert "no row has the split test" in message
    assert "row 21: the class 'other' is not in the train split" in message
