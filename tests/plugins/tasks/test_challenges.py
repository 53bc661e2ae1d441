"""ADReSS and ADReSSo."""

import shutil

import pytest
import soundfile
from corpora import edit, identity, load, one, refusal

from harness import BenchError
from harness.cli import main
from harness_plugins.tasks.dementia import labels

TEST_LABELS = {"adress": "test_labels.txt", "adresso": "task?.csv"}
both = pytest.mark.parametrize("task", TEST_LABELS)


def remove(folder, pattern):
    for path in sorted(folder.rglob(pattern), reverse=True):  # a folder after what it holds
        shutil.rmtree(path) if path.is_dir() else path.unlink()


def by_speaker(task, folder, protocol=None):
    return {sample.group: sample for sample in load(task, folder, protocol).samples}


@pytest.mark.parametrize(
    ("scores", "severity"),
    [((30, 25), "healthy"), ((24, 21), "mild"), ((20, 10), "moderate"), ((9, 0), "severe")],
)
def test_the_classes_of_severity(scores, severity):
    assert [labels(mmse=score)["severity"] for score in scores] == [severity] * 2


@both
def test_cv_is_the_same_before_the_test_labels_or_the_test_set_arrive(task, stand_in, own_stand_in):
    folder, expected = own_stand_in(task), identity(task, stand_in(task), "cv")
    remove(folder, TEST_LABELS[task])
    assert identity(task, folder, "cv") == expected
    with pytest.raises(BenchError, match=r"(?s)test labels are missing.*`--protocol cv`"):
        load(task, folder)
    remove(folder, "test*")
    assert identity(task, folder, "cv") == expected
    with pytest.raises(BenchError, match=r"(?s)test set is missing.*`--protocol cv`"):
        load(task, folder)


def test_a_run_without_test_labels_names_the_way_round(own_stand_in, tmp_path, capsys):
    folder = own_stand_in("adresso")
    remove(folder, "task?.csv")
    where = ["--data", str(folder), "--results", str(tmp_path / "results")]
    assert main(["run", "--task", "adresso", "--model", "majority", *where]) == 2
    assert "`--protocol cv`" in capsys.readouterr().err


def test_both_challenges_and_the_progression_task_may_share_a_folder(stand_in, own_stand_in):
    parent = own_stand_in("adress").parent
    own_stand_in("adresso")
    for task in [*TEST_LABELS, "adresso_progression"]:
        assert identity(task, parent) == identity(task, stand_in(task))


@both
def test_a_training_speaker_moved_to_the_test_set_is_refused(task, own_stand_in, capsys):
    folder = own_stand_in(task)
    speaker = one(folder, "c[cn]/*.wav").stem
    for path in list(folder.rglob(f"{speaker}.*")):
        path.rename(one(folder, f"test*/{path.parents[1].name}") / path.name)
    assert "but the training tables have it as control" in refusal(capsys, task, folder)


def test_real_recordings_must_be_the_official_number(own_stand_in, capsys):
    folder = own_stand_in("adresso")
    for path in list(folder.rglob("*.wav")):
        soundfile.write(path, *soundfile.read(path))  # which loses the mark
    assert "found 80 samples, but the official corpus has 237" in refusal(capsys, "adresso", folder)


def test_adress_gives_the_participants_words_and_no_header(stand_in):
    samples = by_speaker("adress", stand_in("adress")).values()
    for sample in samples:
        words = sample.inputs["text"] + sample.inputs["spoken"]
        assert not any(word in words for word in ("tell me", "Probable", "Control"))
        assert "uh" not in sample.inputs["text"].split()
        assert [turn.participant for turn in sample.inputs["turns"]] == [False, True, True, True]
    assert any("uh (..)" in sample.inputs["spoken"] for sample in samples)


def test_adress_leaves_a_speaker_without_a_score_out_of_the_mmse_tasks_only(stand_in):
    diagnosis, mmse = (by_speaker(task, stand_in(task)) for task in ("adress", "adress_mmse"))
    assert diagnosis.keys() - mmse.keys() == {"S801"}
    assert (diagnosis["S801"].target, diagnosis["S801"].auxiliary["mmse"]) == ("control", None)
    assert (diagnosis["S838"].target, mmse["S838"].target) == ("dementia", 15)


def test_adress_labels_match_the_transcripts_headers(stand_in):
    folder = stand_in("adress")
    transcripts = {path.stem: path.read_text() for path in folder.rglob("*.cha")}
    for speaker, sample in by_speaker("adress", folder).items():
        assert (sample.target == "dementia") == ("ProbableAD" in transcripts[speaker])


def test_adress_does_not_take_predictions_for_labels(own_stand_in):
    folder = own_stand_in("adress")
    edit(one(folder, "test_labels.txt"), "mmse", "confidence")
    with pytest.raises(BenchError, match="test labels are missing for 32 samples"):
        load("adress", folder)


def test_every_problem_of_adress_is_named_at_once(own_stand_in, capsys):
    folder = own_stand_in("adress")
    remove(folder, "S802.cha")
    remove(folder, "S803.*")
    one(folder, "S804.wav").write_bytes(b"")
    edit(one(folder, "S805.cha"), "@End", "")
    edit(one(folder, "cc_meta_data.txt"), "; 29\n", ";\n")
    edit(one(folder, "cd_meta_data.txt"), "; 22\n", "; 31\n")
    edit(one(folder, "test_labels.txt"), "mmse\n", "mmse\nS873;60;male;2;20\n;60;male;1;20\n")
    message = refusal(capsys, "adress", folder)
    assert "8 problems" in message
    assert "at most one speaker has no MMSE score, not S801, S802" in message
    assert "S802: there is no transcript" in message
    assert "S803: there is no recording; there is no transcript" in message
    assert "cc/S804.wav: is empty" in message
    assert "cc/S805.cha: is truncated" in message
    assert "cd_meta_data.txt, row 2: the MMSE score is 31" in message
    assert "test_labels.txt, row 2: the label is '2', not 0 or 1" in message
    assert "test_labels.txt, row 3: the speaker's id is empty" in message


def test_adresso_labels_come_from_its_three_tables(stand_in):
    folder = stand_in("adresso")
    diagnosis, mmse = by_speaker("adresso", folder), by_speaker("adresso_mmse", folder)
    assert [sample.split for sample in diagnosis.values()].count("test") == 24
    assert [diagnosis[name].target for name in ("ADRSO901", "ADRSO902")] == ["control", "dementia"]
    for speaker, sample in diagnosis.items():
        assert (sample.target == "control") == (mmse[speaker].target >= 27)  # as planted


def test_adresso_is_the_same_without_the_other_tasks_labels(stand_in, own_stand_in):
    folder = own_stand_in("adresso")
    remove(folder, "task2.csv")
    assert identity("adresso", folder) == identity("adresso", stand_in("adresso"))


def test_adresso_turns_are_in_seconds_and_need_no_participant(own_stand_in):
    folder = own_stand_in("adresso")
    one(folder, "adrso901.csv").write_text("speaker,begin,end\npar,250,1e+03\nINV,0,250\nPAR,NA,NA")
    one(folder, "adrso902.csv").write_text("speaker,begin,end\n")
    samples = by_speaker("adresso", folder)
    assert samples["ADRSO901"].inputs["turns"] == ((0, 0.25, False), (0.25, 1, True))
    assert samples["ADRSO902"].inputs["turns"] == ()


def test_every_problem_of_adresso_is_named_at_once(own_stand_in, capsys):
    folder = own_stand_in("adresso")
    remove(folder, "adrso901.csv")
    one(folder, "adrso902.csv").write_text("speaker,begin,end\nPAR,0.5,1.5\nPAR,9,3\nPAR.,1,2")
    one(folder, "adrso903.wav").rename(one(folder, "audio/ad") / "adrso903.wav")
    (folder / "mine.csv").write_text("ID,MMSE\nadrsdt901,21.37\nadrsdt902,0\n")
    message = refusal(capsys, "adresso", folder)
    assert "ADRSO901: there is no segmentation" in message
    assert "adrso902.csv: row 2: 0.5 to 1.5 is no stretch in whole milliseconds" in message
    assert "row 3: 9 to 3 is no stretch" in message
    assert "row 4: the speaker is 'PAR.', not a code" in message
    assert "ad/adrso903.wav, but the training tables have it as control" in message
    assert "mine.csv, row 2: the MMSE score is 21.37, not a whole number" in message
    assert "mine.csv, row 3: another row gives adrsdt902 another mmse" in message


def test_diagnosis_and_progression_need_only_their_own_archives(stand_in, own_stand_in, tmp_path):
    folder = own_stand_in("adresso")
    (folder / "ADReSSo21/progression").rename(tmp_path / "progression")
    (folder / "ADReSSo21/task3.csv").rename(tmp_path / "progression/labels.csv")
    for task, own in [("adresso", folder), ("adresso_progression", tmp_path / "progression")]:
        assert identity(task, own) == identity(task, stand_in(task))


@pytest.mark.parametrize(("yes", "no"), [("TRUE", "FALSE"), ("1", "0"), ("decline", "no_decline")])
def test_progression_labels_come_from_the_folders_and_one_table(own_stand_in, yes, no):
    folder = own_stand_in("adresso")
    table = one(folder, "task3.csv")
    table.write_text(table.read_text().replace("True", yes).replace("False", no))
    samples = by_speaker("adresso_progression", folder)

    assert [sample.split for sample in samples.values()].count("test") == 12
    for speaker, sample in samples.items():
        assert (sample.split == "test") == speaker.startswith("ADRSPT")
        assert sample.target == ("no_decline" if (int(speaker[-3:]) - 901) % 3 else "decline")


def test_progression_without_its_test_labels_is_cross_validated(stand_in, own_stand_in):
    folder, task = own_stand_in("adresso"), "adresso_progression"
    remove(folder, "task3.csv")
    with pytest.raises(BenchError, match=r"(?s)missing for 12 samples.*`--protocol cv`"):
        load(task, folder)
    assert identity(task, folder, "cv") == identity(task, stand_in(task), "cv")


def test_every_problem_of_progression_is_named_at_once(own_stand_in, capsys):
    folder = own_stand_in("adresso")
    remove(folder, "adrspt902.wav")
    one(folder, "adrsp901.wav").write_bytes(b"")
    edit(one(folder, "task3.csv"), "True", "0.7")
    message = refusal(capsys, "adresso_progression", folder)
    assert "ADRSPT902 has a test label, but no recording" in message
    assert "decline/adrsp901.wav: is empty" in message
    assert "task3.csv, row 2: the label is '0.7'" in message


def test_real_progression_recordings_must_be_the_official_classes(own_stand_in, capsys):
    folder = own_stand_in("adresso")
    for path in list(folder.rglob("adrsp*.wav")):
        soundfile.write(path, *soundfile.read(path))
    assert "has 15 of class decline, not 12" in refusal(capsys, "adresso_progression", folder)
