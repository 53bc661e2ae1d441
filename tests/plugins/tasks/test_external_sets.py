"""The corpora that are test sets only."""

from corpora import edit, load, one, refusal
from scipy.io import savemat

from harness.cli import main


def test_a_test_set_is_checked_and_audited_but_never_trained_on(stand_in, capsys):
    data = ["--data", str(stand_in("delhi"))]
    assert main(["data", "check", "delhi", *data]) == main(["data", "audit", "delhi", *data]) == 0
    for command in (["run", "--model", "majority", "--task"], ["data", "splits"]):
        assert main([*command, "delhi", *data]) == 2
        assert "delhi is a test set only" in capsys.readouterr().err


def test_copies_count_once_in_delhi_and_are_one_group_in_ltedi(stand_in):
    delhi, ltedi = (load(name, stand_in(name)) for name in ("delhi", "ltedi"))
    assert (len(list(stand_in("delhi").rglob("*.mat"))), len(delhi)) == (33, 30)
    assert (len(ltedi), len(set(ltedi.groups))) == (61, 60)


def test_delhi_lists_all_that_is_wrong(own_stand_in, capsys):
    folder = own_stand_in("delhi")
    one(folder, "ictal1.mat").write_text("damaged")
    savemat(one(folder, "preictal2.mat"), {"preictal": [1, 2, 3]})
    message = refusal(capsys, "delhi", folder)
    assert "ictal/ictal1.mat: is damaged" in message
    assert "preictal/preictal2.mat: it has 3 values" in message


def test_ltedi_names_the_row_of_an_unknown_label(own_stand_in, capsys):
    folder = own_stand_in("ltedi")
    edit(folder / "test.tsv", "\tmoderate", "\tmild")
    assert "test.tsv, row 3: its severity is 'mild'" in refusal(capsys, "ltedi", folder)
