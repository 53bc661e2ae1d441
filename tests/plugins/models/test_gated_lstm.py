from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from harness.registry import installed
from harness.testing import Trial
from harness_plugins.models.multimodal.gated_lstm.features import marked_words, window_statistics


def test_fillers_and_abandoned_words_are_marked_and_pauses_are_no_words():
    words, marks = marked_words(
        "uh the (1.5) the cat (..) ran sat on the mat .", "The cat sat on the mat."
    )
    assert " ".join(words) == "uh the the cat ran sat on the mat"
    assert marks.tolist() == [1, 1, 0, 0, 1, 0, 0, 0, 0]


def test_window_statistics_are_scipys():
    frames = np.random.default_rng(0).gamma(2, size=(25, 3))
    last = frames[15:]
    expected = [
        *(f(last, axis=0) for f in (np.mean, np.std, np.min, np.median, np.max, stats.skew)),
        stats.kurtosis(last, fisher=False),
    ]
    windows = window_statistics(frames, 10)
    assert windows.shape == (3, 21)
    assert windows[-1] == pytest.approx(np.concatenate(expected))


def test_a_short_constant_recording_is_one_finite_window():
    frames = np.full((7, 1), 0.1, dtype="f4")
    assert window_statistics(frames, 10).tolist() == [pytest.approx([0.1, 0, 0.1, 0.1, 0.1, 0, 0])]


def test_it_runs_without_verbatim_transcripts_and_on_an_empty_one():
    trial = Trial(installed().models["gated_lstm"].replace(optional_inputs=()))
    silent = replace(trial.test, columns={**trial.test.columns, "text": [""] * len(trial.test)})
    assert not np.allclose(trial.predict(silent), trial.predict())
    assert not np.concatenate(trial.fitted.encode(trial.test)["disfluent"].rows).any()
