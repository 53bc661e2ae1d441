import pytest

from harness import BenchError
from harness.paper.folder import INDEX, write_folder

FIRST = {"table.tex": b"one", "methods.md": b"one", "roc.pdf": b"one"}
SECOND = {"table.tex": b"two", "methods.md": b"two"}


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.name != INDEX}


def test_what_was_not_edited_is_replaced_or_removed_and_other_files_stay(tmp_path):
    (tmp_path / "main.tex").write_bytes(b"mine")
    write_folder(FIRST, tmp_path)
    assert write_folder(SECOND, tmp_path) == []
    assert contents(tmp_path) == SECOND | {"main.tex": b"mine"}


def test_an_edited_file_stops_all_writing_until_it_is_forced(tmp_path):
    write_folder(FIRST, tmp_path)
    (tmp_path / "methods.md").write_bytes(b"mine")
    with pytest.raises(BenchError, match=r"edited methods\.md\. .*--force"):
        write_folder(SECOND, tmp_path)
    assert contents(tmp_path) == FIRST | {"methods.md": b"mine"}
    write_folder(SECOND, tmp_path, force=True)
    assert contents(tmp_path) == SECOND


@pytest.mark.parametrize("index", [None, b"", b"[]"])
def test_a_file_that_is_not_known_to_be_ours_is_the_users(tmp_path, index):
    (tmp_path / "table.tex").write_bytes(b"mine")
    if index is not None:
        (tmp_path / INDEX).write_bytes(index)
    with pytest.raises(BenchError, match=r"table\.tex"):
        write_folder(FIRST, tmp_path)
    assert contents(tmp_path) == {"table.tex": b"mine"}


def test_an_edited_plot_of_earlier_rows_stays_with_a_note(tmp_path):
    write_folder(FIRST, tmp_path)
    (tmp_path / "roc.pdf").write_bytes(b"mine")
    (note,) = write_folder(SECOND, tmp_path, force=True)
    assert "roc.pdf" in note
    assert contents(tmp_path) == SECOND | {"roc.pdf": b"mine"}
