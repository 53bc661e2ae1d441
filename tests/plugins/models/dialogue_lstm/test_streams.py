from types import SimpleNamespace

import numpy as np
import pytest

from harness import Inputs
from harness_plugins.models.dialogues import in_spoken_order
from harness_plugins.models.speech.dialogue_lstm.params import FrameRecipe
from harness_plugins.models.speech.dialogue_lstm.speech import Speech, windows
from harness_plugins.models.speech.dialogue_lstm.turn_stage import histories


def turns(*rows):
    """Each row is a dialogue, a place in it, a speaker, a gender and a duration."""
    dialogue, order, speaker, gender, seconds = zip(*rows, strict=True)
    audio = [SimpleNamespace(duration=each, digest=str(each)) for each in seconds]
    names = ("dialogue", "turn_order", "speaker", "gender", "audio")
    return Inputs(speaker, dict(zip(names, (dialogue, order, speaker, gender, audio), strict=True)))


# Figure 5.5, with a last turn that has no reply, and another dialogue in between.
FIGURE = turns(
    ("x", 4, "b", "male", 1),
    ("x", 0, "a", "female", 1),
    ("y", 2.5, "a", "", 1),
    ("x", 2, "a", "female", 3),
    ("x", 1, "b", "male", 1),
    ("x", 3, "a", "female", 1),
    ("x", 5, "a", "female", 1),
)
STATES = np.array([[50.0], [10], [99], [30], [20], [34], [60]])


def test_a_stream_is_one_speakers_turns_in_one_dialogue():
    assert in_spoken_order(FIGURE, "dialogue", "speaker") == [[4, 0], [1, 3, 5, 6], [2]]


def test_simultaneous_turns_have_one_order_however_they_are_given():
    both = turns(("x", 0, "a", "", 2), ("x", 0, "b", "", 1))
    assert in_spoken_order(both, "dialogue") == [[1, 0]]
    assert in_spoken_order(both.take([1, 0]), "dialogue") == [[0, 1]]


def test_turns_are_merged_and_paired_into_changes():
    a = [[10, 20, 1], [31, 50, 1], [60, 0, 1]]  # 31 is three seconds of 30 and one of 34
    b = [[20, 10, -1], [50, 31, -1]]
    found = [history.tolist() for history in histories(FIGURE, STATES, 20)]
    assert found == [b, a[:1], [[99, 0, 0]], a[:2], b[:1], a[:2], a]
    assert histories(FIGURE, STATES, 2)[6].tolist() == a[1:]


def test_frames_are_z_scores_of_their_stream_then_of_equal_length():
    first, second = np.array([[0.0, 50], [0, 10]]), np.array([[0.0, 10], [4, 10]])
    speech = Speech([first, second, 100 * second], [[0, 1], [2]])
    (_, found), (alone,) = speech.normalised(None)
    # The stream's z-scores are -1/√3 three times and √3 once, in both descriptors.
    assert found == pytest.approx(np.array([[-1, -1], [3 / 5**0.5, -1 / 5**0.5]]))
    assert alone == pytest.approx(np.array([[-(2**0.5), 0], [2**0.5, 0]]))


def test_a_window_is_a_view_of_three_seconds_across_its_streams_turns():
    random = np.random.default_rng(0)
    speech = Speech([random.normal(size=(n, 3)) for n in (250, 7, 120)], [[2, 0], [1]])
    stream = np.concatenate(next(speech.normalised(None)))

    cut = list(windows(speech, None, None, FrameRecipe(hop_steps=100)))

    places = [(window.recording, window.seconds, len(window.steps)) for window in cut]
    assert places == [(2, 1.2, 120), (0, 1.5, 270), (0, 2.5, 300), (1, 0.07, 7)]
    assert cut[2].steps == pytest.approx(stream[70:], abs=1e-6)
    assert np.shares_memory(cut[0].steps, cut[2].steps)


def test_a_step_is_the_mean_of_frames_of_one_turn():
    speech = Speech.one_stream_each([np.random.default_rng(0).normal(size=(7, 3))])
    ((frames,),) = speech.normalised(None)
    (window,) = windows(speech, None, None, FrameRecipe(frames_per_step=5))
    expected = [frames[:5].mean(axis=0), frames[5:].mean(axis=0)]
    assert window.steps == pytest.approx(np.array(expected), abs=1e-6)
    assert window.seconds == 0.07
