import numpy as np
import pytest
from corpora import edit, load, one, refusal

from harness import write_stand_in_audio
from harness.data.folds import make_folds
from harness_plugins.tasks.iemocap import loader

# Start, turn, code, and each rater's valence and activation. The last rater is the actor.
TURNS = [
    (9.5, "F000", "exc", [(4, 2), (4, 3)]),
    (20.0, "F001", "xxx", [(2, 2), (2, 3), (3, 3)]),
    (100.25, "F002", "sad", [(2, 3), (2, 3), (2, 4), (3, 4)]),
    (1.0, "M000", "hap", [(3, 3), (3, 3), (5, "")]),
    (12.0, "M001", "fru", [(1, 5), (1, 5), (6, 1)]),
]


@pytest.fixture
def dialogue(tmp_path):
    """Ses02F_impro01, whose summaries give means that would be the wrong ones."""
    evaluation, transcript = ["% [START_TIME - END_TIME] TURN_NAME EMOTION [V, A, D]"], []
    for seed, (start, turn, code, ratings) in enumerate(TURNS):
        name = f"Ses02F_impro01_{turn}"
        evaluation += [
            "",
            f"[{start:.4f} - {start + 1:.4f}]\t{name}\t{code}\t[1.0000, 1.0000, 1.0]",
        ]
        evaluation += ["C-E2:\tNeutral; Anger;\t(val 1; act 1;)"]
        for rater, (valence, activation) in zip(
            ["F1", "E1", "E3", "E4"], ratings[::-1], strict=False
        ):
            evaluation += [f"A-{rater}:\tval {valence}; act {activation}; dom  2;\t()"]
        transcript += [f"{name} [{start:08.4f}-{start + 1:08.4f}]: I am {turn}: [SIGH].", "M: Hm."]
        noise = np.random.default_rng(seed).normal(0, 0.1, 800)
        write_stand_in_audio(tmp_path / f"sentences/wav/Ses02F_impro01/{name}.wav", noise, 16_000)
    for folder, lines in [("EmoEvaluation", evaluation), ("transcriptions", transcript)]:
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "Ses02F_impro01.txt").write_text("\n".join(lines))
    return tmp_path


def by_turn(samples):
    return {sample.origin[-8:-4]: sample for sample in samples}


@pytest.mark.parametrize(
    ("dimension", "expected"),
    [
        (
            "arousal",
            [(2.5, "low"), (8 / 3, "medium"), (3.5, "high"), (3, "medium"), (11 / 3, "high")],
        ),
        (
            "valence",
            [
                (4, "positive"),
                (7 / 3, "neutral"),
                (2.25, "negative"),
                (11 / 3, "positive"),
                (1, "negative"),
            ],
        ),
    ],
)
def test_a_level_is_cut_from_the_mean_of_all_ratings_the_actors_own_too(
    dialogue, dimension, expected
):
    samples = by_turn(loader.load_levels(dialogue, dimension))
    found = [(samples[turn].auxiliary["rating"], samples[turn].target) for _, turn, *_ in TURNS]
    assert found == expected


def test_the_four_emotions_take_excitement_for_happiness(dialogue):
    found = {
        turn: sample.target for turn, sample in by_turn(loader.load_emotions(dialogue)).items()
    }
    assert found == {"F000": "happiness", "F002": "sadness", "M000": "happiness"}


def test_turns_go_by_time_and_the_speaker_is_in_the_last_field(dialogue):
    samples = by_turn(loader.load_levels(dialogue, "arousal"))
    spoken = sorted(samples, key=lambda turn: samples[turn].inputs["turn_order"])
    assert spoken == ["M000", "F000", "M001", "F001", "F002"]
    man = samples["M001"].inputs
    assert (man["speaker"], man["gender"], man["text"]) == ("SES02M", "male", "I am M001: [SIGH].")
    assert samples["F000"].inputs["gender"] == "female"


def test_one_session_is_tested_and_another_validates(stand_in):
    dataset = load("iemocap_valence", stand_in("iemocap"))
    sessions = [
        [{dataset.samples[row].origin.split("/")[1] for row in part} for part in fold.parts]
        for fold in make_folds(dataset, dataset.task.protocol())
    ]
    assert [[len(part) for part in fold] for fold in sessions] == [[3, 1, 1]] * 5
    assert len(set().union(*(test for *_, test in sessions))) == 5


def test_every_fault_is_named_at_once(dialogue, capsys):
    evaluation = dialogue / "EmoEvaluation/Ses02F_impro01.txt"
    edit(evaluation, "\texc\t", "\tjoy\t")
    edit(evaluation, "val 6;", "val 66;")
    edit(evaluation, "_M000", "_M009")
    edit(dialogue / "transcriptions/Ses02F_impro01.txt", "Ses02F_impro01_F001", "F")
    one(dialogue, "*F002.wav").write_bytes(b"")
    message = refusal(capsys, "iemocap_arousal", dialogue)
    assert "6 problems" in message
    assert "line 3: the emotion is 'joy'" in message
    assert "is neither a turn's summary nor its ratings" in message
    assert "M009 has no recording" in message
    assert "M000.wav: it has no evaluation" in message
    assert "F001.wav: it has no line in its dialogue's transcript" in message
    assert "F002.wav: is empty" in message


def test_a_turn_that_nobody_rated_is_not_dropped(dialogue, capsys):
    evaluation = dialogue / "EmoEvaluation/Ses02F_impro01.txt"
    edit(evaluation, "val 4;", "val ;")
    edit(evaluation, "val 4;", "val ;")
    assert "F000.wav: nobody rated its valence" in refusal(capsys, "iemocap_valence", dialogue)


@pytest.mark.parametrize("rater", ["A E1:", "AE1:", "E1:", "A–E1:", ""])
def test_ratings_under_a_damaged_name_are_not_left_out_of_the_mean(dialogue, capsys, rater):
    edit(dialogue / "EmoEvaluation/Ses02F_impro01.txt", "A-E1:", rater)
    message = refusal(capsys, "iemocap_valence", dialogue)
    assert "line 6: " in message
    assert "is neither a turn's summary nor its ratings" in message
