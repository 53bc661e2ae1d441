import json
import shutil
from itertools import product

import numpy as np
import pytest
from corpora import edit, load, one, refusal
from encoded_video import encode, numbered, numbers
from hypothesis import given
from hypothesis import strategies as st

from harness import write_stand_in_audio
from harness.cli import main
from harness.data.folds import make_folds
from harness.registry import installed
from harness_plugins.tasks.ramas import loader
from harness_plugins.tasks.ramas.agreement import Mark, agreed, ratings

STAIRS = [Mark("a", 0, 4), Mark("b", 1, 5), Mark("c", 3, 6), Mark("a", 4.5, 7)]


@pytest.mark.parametrize(
    ("marks", "raters", "expected"),
    [
        (STAIRS, 1, [(0, 7)]),
        (STAIRS, 2, [(1, 6)]),
        (STAIRS, 3, [(3, 4), (4.5, 5)]),
        (STAIRS, 4, []),
        ([Mark("a", 0, 2), Mark("a", 1, 3)], 2, []),  # one rater does not agree with themself
        ([Mark("a", 0, 2), Mark("b", 2, 3)], 2, []),
        ([Mark("a", 0, 2), Mark("b", 2, 3)], 1, [(0, 3)]),
        ([Mark("a", 1, 1)], 1, []),
    ],
)
def test_agreement_by_hand(marks, raters, expected):
    assert agreed(marks, raters) == expected


@given(
    st.lists(st.tuples(st.sampled_from("abcd"), st.integers(0, 9), st.integers(0, 5)), max_size=12),
    st.integers(1, 4),
)
def test_agreement_is_what_counting_raters_second_by_second_gives(drawn, raters):
    marks = [Mark(rater, start, start + length) for rater, start, length in drawn]
    seconds = [t for start, end in agreed(marks, raters) for t in range(start, end)]
    assert seconds == [
        t for t in range(15) if len({m.rater for m in marks if m.start <= t < m.end}) >= raters
    ]


@pytest.fixture
def corpus(tmp_path):
    """Two seconds of one microphone. The other five emotions have one rater, on the other."""
    rows = dict.fromkeys(loader.EMOTIONS, "9;1jan_K11_2;0;1") | {
        "Angry": "1;1jan_K11_1;-0,1;1,5\n2;1jan_K11_1;0;1\n1;1jan_K11_1;1,9;9\n2;1jan_K11_1;1,99;8",
        "Happy": "3;1jan_K11_1;0,5;1,2\n4;1jan_K11_1;0,25;1,2",
    }
    for title, marks in rows.items():
        (tmp_path / f"data_{title}.csv").write_text(f"ID;File;Start;End\n{marks}")
    for microphone in (1, 2):
        noise = np.random.default_rng(microphone).normal(0, 0.1, 16_000)
        write_stand_in_audio(tmp_path / f"1jan_K11_{microphone}_mic.wav", noise, 8000)
    return tmp_path


def summary(samples):
    return sorted(
        (s.inputs["turn_order"], round(s.inputs["audio"].duration, 3), s.target, s.only)
        for s in samples
        if "_1_mic" in s.origin
    )


def test_overlapping_emotions_and_slivers_are_kept_and_marks_end_with_the_sound(corpus):
    samples = loader.load_emotions(corpus, 2, None)
    assert summary(samples) == [
        (0, 1, "anger", None),
        (0.5, 0.7, "happiness", None),
        (1.99, 0.01, "anger", None),
    ]
    assert samples[0].tie == samples[1].tie != samples[2].tie
    sentiments = [sample.target for sample in loader.load_sentiments(corpus, 2, None)]
    assert sentiments == ["negative", "positive", "negative"]


def test_a_rater_is_one_rater_however_the_id_is_written(corpus):
    marks = (f"{rater},1jan_K11_1,0,1" for rater in ["7", "07", "7.0", "70"])
    (corpus / "data_Sad.csv").write_text("\n".join(["ID,File,Start,End", *marks]))
    assert "sadness" in {sample.target for sample in loader.load_emotions(corpus, 2, None)}
    assert not loader.load_emotions(corpus, 3, None)


def test_each_level_serves_only_its_side(corpus):
    assert summary(loader.load_emotions(corpus, 2, 1)) == [
        (0, 1, "anger", "test"),
        (0, 1.5, "anger", "train"),
        (0.25, 0.95, "happiness", "train"),
        (0.5, 0.7, "happiness", "test"),
        (1.9, 0.1, "anger", "train"),
        (1.99, 0.01, "anger", "test"),
    ]


def test_a_recording_that_stands_in_for_the_partners_is_tied_to_it(corpus):
    shutil.copy(corpus / "1jan_K11_1_mic.wav", corpus / "1jan_K11_2_mic.wav")
    early = [s for s in loader.load_emotions(corpus, 1, None) if s.inputs["turn_order"] < 1]
    assert (len(early), len({sample.tie for sample in early})) == (7, 1)


@pytest.mark.parametrize("protocol", ["strict", "published"])
def test_no_tested_sound_is_learnt_from_at_another_level(protocol, stand_in):
    name = f"{protocol}+agreement=5+train_agreement=1"
    dataset = load("ramas", stand_in("ramas"), name)
    stretches = [sample.origin.split() for sample in dataset.samples]
    stretches = [(words[0], float(words[3]), float(words[5])) for words in stretches]
    for fold in make_folds(dataset, dataset.task.protocol(name)):
        learnt = [*fold.train, *fold.validation]
        assert {dataset.samples[row].only for row in learnt} == {"train"}
        for row, other in product(fold.test, learnt):
            (file, start, end), (other_file, other_start, other_end) = (
                stretches[row],
                stretches[other],
            )
            assert file != other_file or end <= other_start or other_end <= start


def test_training_at_the_tested_level_is_no_other_protocol():
    protocol = installed().tasks["ramas"].protocol
    assert protocol("published+train_agreement=4").name == "published"
    assert protocol("strict+train_agreement=2+agreement=2").name == "strict+agreement=2"


def test_groups_are_dialogues_or_actors_with_all_their_partners(own_stand_in, capsys):
    folder = own_stand_in("ramas")
    assert len(set(load("ramas", folder).groups)) == 28
    names = sorted(path.stem.removesuffix("_mic") for path in folder.rglob("*.wav"))
    # A pair a day, but the first day's first actor comes back on the last.
    rows = [f"{name},{name[0]}{name[-1]}".replace(",41", ",11") for name in names]
    (folder / "actors.csv").write_text("\n".join(["file,actor", *rows]))
    dataset, days = load("ramas", folder), {}
    for group, sample in zip(dataset.groups, dataset.samples, strict=True):
        days.setdefault(group, set()).add(sample.origin.split("/")[-1][0])
    assert sorted(map(sorted, days.values())) == [["1", "4"], ["2"], ["3"]]

    edit(folder / "actors.csv", "2jan_D11_1,21\n", "")
    assert "it names no actor for 2jan_d11_1" in refusal(capsys, "ramas", folder)


def test_every_fault_is_named_at_once(corpus, capsys):
    edit(corpus / "data_Happy.csv", "0,5;1,2", "1,5;1,2")
    (corpus / "data_Sad.csv").unlink()
    numbered = (f"{number},1jan_K11_1,0,1" for number in range(30))
    (corpus / "data_Scared.csv").write_text("\n".join(["ID,File,Start,End", *numbered]))
    late = (f"{rater},1jan_K11_1,500,900" for rater in range(4))
    (corpus / "data_Neutral.csv").write_text("\n".join(["ID,File,Start,End", *late]))
    one(corpus, "*_2_mic.wav").unlink()
    message = refusal(capsys, "ramas", corpus)
    assert "5 problems" in message
    assert "data_Happy.csv, row 2: a mark cannot run from 1.5 to 1.2 s" in message
    assert "data_Sad.csv is missing" in message
    assert "ID must name the rater" in message
    assert "has no stretch from 500 to 900 s" in message
    assert "1jan_k11_2_mic.wav: is missing" in message


def test_a_raters_label_is_the_emotion_that_they_marked_longest_in_the_interval():
    marks = {
        "anger": [Mark("a", 0, 9), Mark("c", 2, 3), Mark("c", 2, 3), Mark("d", 4, 9)],
        "fear": [Mark("a", 2, 4), Mark("b", 2, 4), Mark("c", 0, 3.5)],
    }
    assert ratings(marks, (2, 4), "fear") == ("fear", "fear", "fear")
    assert ratings(marks, (2, 5), "anger") == ("anger", "anger", "fear", "fear")


def test_the_audit_gives_the_raters_alpha_at_each_level(own_stand_in, capsys):
    def alpha(level):
        words = ["data", "audit", "ramas", "--data", str(folder), "--json"]
        assert main([*words, "--protocol", f"fixed_split+agreement={level}"]) == 0
        return json.loads(capsys.readouterr().out)["krippendorff_alpha"]

    folder = own_stand_in("ramas")
    assert alpha(5) == 1
    # A sixth rater sees anger throughout one recording of happiness and sadness.
    with one(folder, "data_Angry.csv").open("a") as table:
        header = one(folder, "data_Angry.csv").read_text().splitlines()[0]
        table.write(header[2].join(["6", "1jan_D21_1", "0", "2", "Angry\n"]))
    assert 0.95 < alpha(1) < alpha(5) < 1


def test_the_fixed_split_has_one_test_set_and_one_training_set_a_level(stand_in):
    def parts(tested, learnt):
        name = f"fixed_split+agreement={tested}+train_agreement={learnt}"
        dataset = load("ramas", stand_in("ramas"), name)
        (fold,) = make_folds(dataset, dataset.task.protocol(name))
        dialogues = {dataset.samples[row].group for row in fold.test}
        return [[dataset.ids[row] for row in part] for part in fold.parts], dialogues

    table = {pair: parts(*pair) for pair in product([1, 5], repeat=2)}
    for (tested, learnt), ((*learnt_from, test), dialogues) in table.items():
        assert test == table[tested, tested][0][2]
        assert learnt_from == table[learnt, learnt][0][:2]
        assert dialogues == table[1, 1][1]
    assert len(dialogues) == 4
    assert not {*table[1, 1][0][2]} & {*table[5, 5][0][2]}


def test_each_recording_keeps_its_own_video_and_its_own_length(corpus, capsys):
    assert "holds no close-up video" in refusal(capsys, "ramas_video", corpus)
    shutil.copy(corpus / "1jan_K11_1_mic.wav", corpus / "1jan_K11_2_mic.wav")
    encode(corpus / "1jan_K11_1_Video.mov", numbered(30))
    encode(corpus / "1jan_K11_2_web.mp4", numbered(30))
    assert "1jan_k11_2_Video.mov: is missing" in refusal(capsys, "ramas_video", corpus)
    encode(corpus / "1jan_K11_2_Video.mov", numbered(60)[30:])

    samples = loader.load_emotions(corpus, 1, None, with_video=True)
    shown = {(s.target, s.inputs["turn_order"]): s.inputs for s in samples}
    assert numbers(shown["anger", 0]["video"].frames(1)) == [3, 11]
    assert numbers(shown["fear", 0]["video"].frames(2)) == [32, 37]
    last = shown["anger", 1.9]
    assert (last["audio"].duration, last["video"].duration) == pytest.approx((0.1, 1.1))
    assert len({s.tie for s in samples if s.inputs["turn_order"] < 1}) == 1
