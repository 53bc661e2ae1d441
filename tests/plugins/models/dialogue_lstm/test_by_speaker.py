"""Z-scores over all of a speaker's dialogues."""

import numpy as np
import pytest
from conversations import AROUSAL, conversations, write_clips, write_source
from saving import fit_and_load, task_for

from harness import BenchError, Inputs
from harness.explain.subject import Subject
from harness.registry import installed
from harness.saved.inputs import inputs_of
from harness_plugins.models.speech.dialogue_lstm.frame_stage import _source
from harness_plugins.models.speech.dialogue_lstm.params import FrameRecipe
from harness_plugins.models.speech.dialogue_lstm.speech import Speech

MODELS = installed().models
BY_SPEAKER = {"normalise_by": "speaker"}


@pytest.fixture(scope="module")
def clips(tmp_path_factory):
    return write_clips(tmp_path_factory.mktemp("clips"))


def test_a_speakers_streams_share_z_scores_that_no_other_speaker_changes():
    calm, heated = np.array([[0.0, 0], [2, 0]]), np.array([[4.0, 2], [6, 2]])
    speech = Speech.one_stream_each([calm, 100 * calm, heated], ["ann", "bob", "ann"])

    (first,), _, (second,) = speech.normalised(None)

    z_scores = np.c_[np.array([-3, -1, 1, 3]) / 5**0.5, [-1, -1, 1, 1]]
    lengths = np.sqrt(np.mean(z_scores**2, axis=1, keepdims=True))
    assert np.vstack([first, second]) == pytest.approx(z_scores / lengths)


@pytest.mark.parametrize(("normalise_by", "keeps_it"), [("dialogue", False), ("speaker", True)])
def test_a_dialogues_overall_loudness_is_kept_only_across_dialogues(clips, normalise_by, keeps_it):
    columns = {
        "audio": [*clips[:2], *clips[-2:]],
        "dialogue": ["calm", "calm", "heated", "heated"],
        "turn_order": [0, 1, 0, 1],
        "speaker": ["ann"] * 4,
    }
    speech = Speech.of(Inputs("abcd", columns), FrameRecipe(normalise_by=normalise_by))

    calm, heated = (np.vstack(turns)[:, 0].mean() for turns in speech.normalised(None))

    assert heated - calm > 1 if keeps_it else abs(heated - calm) < 0.5


def test_a_task_must_say_who_speaks():
    tasks = installed().tasks

    def reason(name, task, **overrides):
        spec = MODELS[name]
        return spec.incompatibility(tasks[task], spec.resolve(task, overrides=overrides))

    assert "--speaker-column" in reason("frame_lstm_self", "ramas", **BY_SPEAKER)
    assert "--speaker-column" in reason("frame_lstm", "ramas_sentiment", frames=BY_SPEAKER)
    assert not reason("frame_lstm_self", "usoms_arousal", **BY_SPEAKER)
    assert not reason("dialogue_lstm_cca", "iemocap_arousal", frames=BY_SPEAKER)


def test_a_source_must_too(tmp_path):
    source = write_source(tmp_path, recordings=3)
    params = MODELS["frame_lstm"].resolve(overrides={"source": source, "frames": BY_SPEAKER})
    with pytest.raises(BenchError, match="takes a column speaker"):
        params.check_available()

    rows = ["audio,ratings,Speaker", "0.wav,0.csv,Ann", "1.wav,1.csv,bob", "2.wav,2.csv,ann "]
    (source / "manifest.csv").write_text("\n".join(rows))

    params.check_available()
    assert sorted(_source(params)[0].speakers) == ["ann", "ann", "bob"]


def test_only_the_unusual_choice_enters_a_results_key():
    assert "normalise_by" not in FrameRecipe().stored()
    assert FrameRecipe(**BY_SPEAKER).stored()["normalise_by"] == "speaker"


def test_an_explanation_is_of_the_prediction_that_was_made(clips, tmp_path):
    spec = MODELS["frame_lstm_self"]
    saved = fit_and_load(spec, tmp_path / "model", task_for(spec, AROUSAL), **BY_SPEAKER)
    columns = conversations(clips, 2, 0, partner_matters=False, turns=2).columns
    samples = [
        {name: columns[name][row] for name in columns} | {"speaker": "ann"} for row in range(4)
    ]
    output = saved.predict(inputs_of(samples))[0]

    assert Subject.among(saved, samples[0], samples, output).output == pytest.approx(output)
    assert Subject(saved, samples[0], samples[1:2]).output != pytest.approx(output, abs=1e-4)
