import shutil

import numpy as np
import pytest
from corpora import edit, identity, load, one, refusal

from harness import BenchError, read_audio
from harness.data.folds import make_folds

TASK, MACHINE = "usoms_valence", "published+transcripts=machine"


def story(task, folder, protocol=None):
    return next(s for s in load(task, folder, protocol).samples if s.origin == "TRXX0001_ST2")


def test_a_story_is_its_chunks_in_the_order_of_their_numbers(own_stand_in):
    folder = own_stand_in(TASK)
    # As text, 10000 sorts before 9009.
    one(folder, "train_9010.wav").rename(one(folder, "wav") / "train_10000.wav")
    table = one(folder, "labels.csv")
    edit(table, "train_9010", "train_10000")
    header, *rows = table.read_text().splitlines()
    table.write_text("\n".join([header, *reversed(rows)]))

    chunks = [read_audio(one(folder, f"train_{number}.wav")).load() for number in (9009, 10000)]
    assert np.array_equal(story(TASK, folder).inputs["audio"].load(), np.concatenate(chunks))
    assert (story(TASK, folder).target, story("usoms_arousal", folder).target) == ("medium", "high")


def test_each_kind_of_transcript_is_read_from_its_own_folder(stand_in):
    folder = stand_in(TASK)
    for protocol, name in [(None, "manual"), (MACHINE, "automatic")]:
        written = one(folder, f"{name}/TRXX0001_st2.txt").read_text()
        assert story(TASK, folder, protocol).inputs["text"] == written.strip()


@pytest.mark.parametrize("name", ["text", "manual_vs_asr", "machine_learning/transcripts"])
def test_a_folder_that_does_not_say_which_it_holds_is_never_read(name, own_stand_in):
    folder = own_stand_in(TASK)
    shutil.move(one(folder, "automatic"), folder / name)
    with pytest.raises(BenchError, match="no machine transcripts"):
        load(TASK, folder, MACHINE)
    shutil.rmtree(one(folder, "manual"))
    with pytest.raises(BenchError, match="no manual transcripts"):
        load(TASK, folder)


def test_the_partitions_play_the_parts_that_a_protocol_gives_them(stand_in):
    def parts(protocol):
        dataset = load(TASK, stand_in(TASK), protocol)
        return [
            [{dataset.samples[row].origin[:2] for row in part} for part in fold.parts]
            for fold in make_folds(dataset, dataset.task.protocol(protocol))
        ]

    assert parts("published") == [[{"TR"}, {"DE"}, {"TE"}]]
    assert parts("devel") == [[{"TR"}, {"TR"}, {"DE"}]]
    folds = parts("cv")
    assert (len(folds), set().union(*(test for *_, test in folds))) == (4, {"TR", "DE"})


@pytest.mark.parametrize("develop", [False, True])
@pytest.mark.parametrize("protocol", ["published", "devel", "cv"])
def test_one_kind_of_transcript_is_learnt_from_and_the_other_scored(protocol, develop, stand_in):
    name = f"{protocol}+train_transcripts=manual+transcripts=machine"
    dataset = load(TASK, stand_in(TASK), name)
    usual = load(TASK, stand_in(TASK), protocol)
    texts = {
        kind: {s.origin: s.inputs["text"] for s in load(TASK, stand_in(TASK), own).samples}
        for kind, own in [("manual", None), ("machine", MACHINE)]
    }

    for fold in make_folds(dataset, dataset.task.protocol(name), develop=develop):
        speakers, stories = [], []
        for rows, kind in zip(fold.parts, ["manual", "manual", "machine"], strict=True):
            part = {dataset.samples[row].origin.partition(",")[0]: row for row in rows}
            assert all(dataset.samples[r].inputs["text"] == texts[kind][s] for s, r in part.items())
            speakers += {dataset.samples[row].group for row in rows}
            stories += part
        assert len(speakers) == len(set(speakers))
        assert develop or sorted(stories) == sorted(sample.origin for sample in usual.samples)


def test_the_same_kind_for_training_is_the_same_board(stand_in):
    task = load(TASK, stand_in(TASK)).task
    assert task.protocol(f"{MACHINE}+train_transcripts=machine").name == MACHINE


def test_without_test_labels_cv_is_offered_and_is_the_same(stand_in, own_stand_in):
    folder = own_stand_in(TASK)
    one(folder, "labels_test.csv").unlink()
    with pytest.raises(BenchError, match=r"(?s)labels are missing for 18 samples.*--protocol cv"):
        load(TASK, folder)
    assert identity(TASK, folder, "cv") == identity(TASK, stand_in(TASK), "cv")


def test_every_fault_is_named_at_once(own_stand_in, capsys):
    folder = own_stand_in(TASK)
    table = one(folder, "labels.csv")
    edit(table, "9001.wav,TRXX0000_st1.txt,train,L", "9001.wav,TRXX0000_st1.txt,train,?")
    edit(table, "9004.wav,TRXX0000_st2.txt,train,M", "9004.wav,TRXX0000_st2.txt,train,H")
    edit(table, "train_9005.wav,TRXX0000_st3.txt,train,H,H\n", "")
    one(folder, "devel_9001.wav").unlink()
    one(folder, "manual/TEXX0000_st1.txt").unlink()  # the machine's is still there
    message = refusal(capsys, TASK, folder)
    assert "5 problems" in message
    assert "row 2: v_cat is '?'" in message
    assert "another row gives TRXX0000_st2.txt another v_cat" in message
    assert "train_9005.wav: it has no row" in message
    assert "wav/devel_9001.wav is missing" in message
    assert "TEXX0000_ST1: it has no manual transcript" in message
