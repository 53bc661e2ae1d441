"""The fingerprint and the folds follow from what a corpus means, not from how it is kept."""

import shutil
import tarfile
import zipfile
from functools import cache

import pytest
from corpora import edit, identity, load, one, refusal

from harness import read_audio, write_stand_in_audio
from harness.registry import installed

TASKS = [
    "adress",
    "adresso",
    "adresso_progression",
    "androids",
    "bonn",
    "depression_mixed",
    "depression_severity",
    "ds004504",
    "emodb",
    "guinea_bissau",
    "iemocap",
    "mumtaz",
    "ramas",
    "ravdess_six",
    "usoms_valence",
]
every_corpus = pytest.mark.parametrize("task", TASKS)
original = cache(identity)


def zipped_backwards(folder, scratch):
    with zipfile.ZipFile(scratch / "corpus.zip", "w") as archive:
        for path in sorted(folder.rglob("*"), reverse=True):
            archive.write(path, path.relative_to(folder))
            if path.is_file():
                archive.writestr(
                    f"__MACOSX/{path.parent.name}/{path.stat().st_ino}/._{path.name}", ""
                )
    return scratch / "corpus.zip"


def nested_beside_its_archive(folder, scratch):
    shutil.copytree(folder, scratch / "my data" / "my data")
    with tarfile.open(scratch / "corpus.tar", "w") as archive:
        archive.add(folder, "corpus")
    return scratch


def in_other_case_and_line_ends(folder, scratch):
    for path in folder.rglob("*.*"):
        content = path.read_bytes()
        if path.suffix not in (".wav", ".mp4", ".set", ".edf", ".gz"):
            ends = (b"\r\n", b"\n") if b"\r\n" in content else (b"\n", b"\r\n")
            content = content.replace(*ends)
        copy = scratch / str(path.relative_to(folder)).swapcase()
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(content)
    return scratch


@every_corpus
@pytest.mark.parametrize(
    "keep", [zipped_backwards, nested_beside_its_archive, in_other_case_and_line_ends]
)
def test_how_a_corpus_is_kept_changes_nothing(task, keep, stand_in, tmp_path):
    assert identity(task, keep(stand_in(task), tmp_path)) == original(task, stand_in(task))


@pytest.mark.parametrize(
    ("task", "pattern", "old", "new"),
    [
        ("bonn", "*/Z*", "Z0", "Z9"),
        ("bonn", "*/[FS]*1.txt", "0", "7"),
        ("emodb", "91*", "91", "99"),
        ("emodb", "*a01*", "a01", "b10"),
        ("depression_mixed", "9000.*", "9000", "9999"),
        ("depression_mixed", "writer*", "writer_", "a."),
        ("depression_severity", "*.csv", "Reddit_depression_dataset", "posts"),
        ("adress", "test_labels.txt", "test_labels", "ADReSS 2020 test result"),
        ("adresso", "task?.csv", "task", "test_results_task"),
        ("androids", "fold-lists.csv", "lists", "list"),
    ],
)
def test_a_rename_that_keeps_labels_and_authors_changes_nothing(
    task, pattern, old, new, stand_in, own_stand_in
):
    folder = own_stand_in(task)
    files = list(folder.rglob(pattern))
    assert files
    for file in files:
        file.rename(file.with_name(file.name.replace(old, new, 1)))
    assert identity(task, folder) == original(task, stand_in(task))


def quieter(path):
    audio = read_audio(path)
    write_stand_in_audio(path, audio.load() / 2, audio.rate)


@pytest.mark.parametrize(
    ("task", "pattern", "change"),
    [
        ("adress", "*.wav", quieter),
        ("adress", "*.cha", lambda path: edit(path, "*PAR:\t", "*PAR:\twell ")),
        ("adress", "test_labels.txt", lambda path: edit(path, "; 0 ;", "; 1 ;")),
        ("adresso", "adrso9*.csv", lambda path: edit(path, "INV", "PAR")),
        ("androids", "interview_timedata.csv", lambda path: edit(path, ",0.200", ",0.250")),
        ("bonn", "Z001.txt", lambda path: edit(path, "1\r\n", "2\r\n")),
        ("depression_mixed", "writer_1.txt", lambda path: edit(path, ". ", "! ")),
        ("depression_mixed", "9000.*", lambda path: path.rename(path.with_name("another.txt"))),
        ("depression_severity", "*.csv", lambda path: edit(path, ",mild", ",severe")),
        ("emodb", "*.wav", quieter),
    ],
)
def test_a_change_to_one_sample_changes_the_fingerprint(
    task, pattern, change, stand_in, own_stand_in
):
    folder = own_stand_in(task)
    change(one(folder, pattern))
    assert load(task, folder).fingerprint != original(task, stand_in(task))[0]


@every_corpus
def test_a_folder_without_the_corpus_says_what_to_do(task, tmp_path, capsys):
    message = refusal(capsys, task, tmp_path)
    assert message.startswith(f"{installed().tasks[task].corpus.name}: ")
    assert "bench data" in message or "Give Androids-Corpus.zip" in message
