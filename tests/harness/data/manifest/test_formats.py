"""One table gives one dataset, however it was saved."""

import json

import datasets
import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pytest
import soundfile
from hypothesis import given
from hypothesis import strategies as st
from manifests import posts, read, write_csv

from harness.data.folds import digest_folds, make_folds
from harness.data.manifest.options import ManifestOptions
from harness.data.manifest.task import manifest_task
from harness.errors import BenchError, UnavailableError

ROWS = posts(feature_1=lambda n: n / 10 - 1, feature_2=lambda n: n % 3)


def meaning(source):
    dataset, _ = read(source)
    folds = make_folds(dataset, dataset.task.protocol())
    return dataset.fingerprint, dataset.task.target, digest_folds(dataset, folds)


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    return meaning(write_csv(tmp_path_factory.mktemp("clean") / "clean.csv", ROWS))


def as_spreadsheet(path):
    rows = [
        {f" {name.upper()} ": f" {cell} ".replace(".", ",") for name, cell in row.items()}
        for row in ROWS
    ]
    lines = write_csv(path, rows, delimiter=";").read_text(encoding="utf-8").split("\n")
    path.write_bytes("\r\n".join(["Label;;", "", *lines[:5], ";;;", *lines[5:]]).encode("cp1252"))


def as_workbook(path):
    book = openpyxl.Workbook()
    for cells in [["My study"], list(ROWS[0]), *(list(row.values()) for row in ROWS)]:
        book.active.append(cells)
    book.save(path)


def with_class_labels(rows):
    features = datasets.ClassLabel(names=["depressed", "control"])
    return datasets.Dataset.from_list(rows).cast_column("label", features)


SAVERS = {
    "bom.csv": lambda path: write_csv(path, ROWS, "utf-8-sig"),
    "m.tsv": lambda path: write_csv(path, ROWS, "utf-16", delimiter="\t"),
    "spreadsheet.csv": as_spreadsheet,
    "m.xlsx": as_workbook,
    "m.jsonl": lambda path: path.write_text("\n".join(map(json.dumps, ROWS))),
    "array.json": lambda path: pd.DataFrame(ROWS).to_json(path, orient="records"),
    "indented.json": lambda path: path.write_text(json.dumps(ROWS, indent=2), "utf-8-sig"),
    "m.parquet": lambda path: pyarrow.parquet.write_table(pa.Table.from_pylist(ROWS), path),
    "folder": lambda path: with_class_labels(ROWS).save_to_disk(path),
}


@pytest.mark.parametrize("name", SAVERS)
def test_every_format_means_the_same(tmp_path, clean, name):
    SAVERS[name](tmp_path / name)
    assert meaning(tmp_path / name) == clean


@given(
    rows=st.permutations(ROWS),
    columns=st.permutations(list(ROWS[0])),
    cases=st.lists(st.sampled_from([str.upper, str.title, str.lower]), min_size=20, max_size=20),
    forms=st.lists(st.sampled_from(["{}", "{}.0", "00{}", "{},00"]), min_size=20, max_size=20),
)
def test_order_and_spelling_change_nothing(tmp_path_factory, clean, rows, columns, cases, forms):
    respelt = [
        row | {"label": case(row["label"]), "group": form.format(row["group"])}
        for row, case, form in zip(rows, cases, forms, strict=True)
    ]
    moved = [{column: row[column] for column in columns} for row in respelt]
    assert meaning(write_csv(tmp_path_factory.getbasetemp() / "moved.csv", moved)) == clean


@pytest.mark.parametrize(
    "change", [{"text": "other"}, {"label": "depressed"}, {"group": 5}, {"feature_2": 9}]
)
def test_one_changed_cell_changes_the_fingerprint(load, clean, change):
    assert load([ROWS[0] | change, *ROWS[1:]])[0].fingerprint != clean[0]


def test_no_break_spaces_and_a_number_s_last_digits_change_nothing(load):
    def fingerprint(space, digits):
        rows = posts(text=lambda n: f"post{space}{n}", label=lambda n: f"{n / 7:.{digits}g}")
        return load(rows, kind="regression")[0].fingerprint

    assert fingerprint("\xa0", 15) == fingerprint(" ", 17)


def test_a_dataset_dict_with_embedded_audio_is_the_same_as_its_files(tmp_path, load):
    rows = posts(8, audio=lambda n: f"{n}.wav", split=lambda n: "train" if n < 4 else "test")
    for n, row in enumerate(rows):
        soundfile.write(tmp_path / row["audio"], np.sin(np.arange(800) / (n + 2)), 8000)
    splits = {"train": [], "test": []}
    for row in map(dict, rows):
        audio = {"bytes": (tmp_path / row["audio"]).read_bytes(), "path": "gone.wav"}
        splits[row.pop("split")].append(row | {"audio": audio})
    data = datasets.DatasetDict({name: with_class_labels(part) for name, part in splits.items()})
    data.cast_column("audio", datasets.Audio()).save_to_disk(tmp_path / "saved")

    dataset, _ = read(tmp_path / "saved")
    assert dataset.task.protocol().name == "given"
    assert dataset.fingerprint == load(rows)[0].fingerprint


def test_a_class_label_of_minus_one_is_no_label(tmp_path):
    with_class_labels(posts(label=lambda n: n % 2 if n else -1)).save_to_disk(tmp_path / "d")
    with pytest.raises(BenchError, match="row 0 of the data set: label is empty"):
        read(tmp_path / "d")


def test_the_hub_is_asked_only_for_a_name_and_only_online(monkeypatch, tmp_path, clean):
    asked = []

    def load_dataset(*names):
        asked.append(names)
        return {"train": with_class_labels(ROWS)}

    monkeypatch.setattr(datasets, "load_dataset", load_dataset)
    monkeypatch.chdir(tmp_path)
    with pytest.raises(UnavailableError, match="BENCH_OFFLINE forbids"):
        read("lab/posts")
    monkeypatch.delenv("BENCH_OFFLINE")
    (tmp_path / "data").mkdir()
    for mistyped in ["lab/posts.csv", "data/posts", "posts"]:
        with pytest.raises(BenchError, match=f"There is no manifest at {mistyped}.$"):
            read(mistyped)
    assert meaning("lab/posts:en") == clean
    assert asked == [("lab/posts", "en")]


def test_what_is_no_manifest(tmp_path):
    with pytest.raises(BenchError, match="is a folder, but not one that `datasets` wrote"):
        read(tmp_path)
    for content, cause in {"text,label\n": "no rows", "a,b\n1,2": "--label-column"}.items():
        (tmp_path / "m.csv").write_text(content)
        with pytest.raises(BenchError, match=cause):
            read(tmp_path / "m.csv")


def test_the_task_has_a_safe_name_of_its_own(tmp_path):
    path = str(write_csv(tmp_path / "Étude *2, v1.0.csv", ROWS))
    spec = manifest_task(path, ManifestOptions(language="fr")).spec
    assert (spec.name, spec.corpus.access, spec.corpus.language) == (
        "own_etude_2_v1_0",
        "own",
        "fr",
    )
    assert manifest_task(path, ManifestOptions(), taken={spec.name}).spec.name != spec.name


def test_a_legacy_encoding_is_shown_and_can_be_named(tmp_path):
    assert "read as Windows-1252" in read(write_csv(tmp_path / "m.csv", ROWS, "cp1252"))[1]
    rows = posts(text=lambda n: f"Мне плохо {n}")
    expected, notes = read(write_csv(tmp_path / "m.csv", rows))
    assert "Windows-1252" not in notes

    path = write_csv(tmp_path / "m.csv", rows, "cp1251")
    with pytest.raises(BenchError, match="--encoding"):
        read(path)
    assert read(path, encoding="cp1251")[0].fingerprint == expected.fingerprint

    for row in rows:
        (tmp_path / f"{row['id']}.txt").write_text(row["text"], encoding="cp1251")
    path = write_csv(tmp_path / "m.csv", posts(text=lambda n: f"p{n}.txt"))
    assert read(path, encoding="cp1251")[0].fingerprint == expected.fingerprint


def test_a_point_before_three_digits_is_ambiguous_beside_decimal_commas(load, refusal):
    def table(other):
        return posts(f1=lambda n: other, f2=lambda n: f"1.5{n:02}" if n else "986")

    assert "row 3: f2 '1.501' could be 1.501 or 1501" in refusal(table("0,5"))
    dataset, _ = load(table("0.5"))
    assert sorted(s.inputs["features"][1] for s in dataset.samples)[0] == pytest.approx(1.501)
