"""The real whisper-tiny, on real German speech."""

import copy
import weakref
from unittest.mock import Mock

import pytest
import torch
from transformers import SuppressTokensLogitsProcessor

from harness import Checkpoint, UnavailableError, join_audio, read_audio
from harness.transcription.choose import TRANSCRIBERS
from harness.transcription.suppression import suppressing_by_index

SENTENCES = ("a02", "a04", "a05", "a07", "b01", "b02", "b03", "b09", "b10")


@pytest.fixture(scope="module")
def clip(real_data):
    folder = real_data("emodb")
    return lambda name: read_audio(min(folder.rglob(f"{name}*.wav")))


@pytest.fixture(scope="module")
def transcriber(clip):
    from harness.transcription.transcriber import Transcriber

    try:
        return Transcriber(Checkpoint(TRANSCRIBERS["cpu"]).pinned(), "de", "cpu")
    except UnavailableError as error:
        pytest.skip(str(error))


def alone(transcriber, audio):
    """By transformers' own `generate`, with nothing remembered, replaced or batched."""
    tokens = transcriber._with_fallback(audio, ignore)
    return transcriber.processor.decode(tokens, skip_special_tokens=True).strip()


def ignore(seconds):
    pass


def test_clips_in_a_batch_get_the_words_that_they_get_alone(transcriber, clip, monkeypatch):
    clips = [clip("11a02"), clip("11b03")]
    expected = [alone(transcriber, audio) for audio in clips]
    assert "Mittwoch" in expected[0]

    # The batch now stops before the end of the longer sentence, which is decoded again.
    monkeypatch.setattr("harness.transcription.transcriber.TOKENS_A_SECOND", 0)
    again = Mock(wraps=transcriber._with_fallback)
    monkeypatch.setattr(transcriber, "_with_fallback", again)
    assert transcriber.transcribe(clips, ignore) == expected
    again.assert_called_once_with(clips[1], ignore)


def test_a_draft_is_dropped_where_transformers_would_decode_again(transcriber):
    config = transcriber.model.generation_config
    end, timestamp = config.eos_token_id, config.no_timestamps_token_id + 1
    for repeats in range(1, 12):
        tokens = [*[1000, 2000, 3000] * repeats, end]
        ratio = transcriber.model._retrieve_compression_ratio(torch.tensor(tokens), timestamp)
        assert transcriber._if_final([*tokens, end]) == (None if ratio > 1.35 else tokens)
    assert ratio > 1.35
    assert transcriber._if_final([1000, timestamp, end]) is None


def test_long_recordings_are_alone_and_so_are_clips_with_timestamps(transcriber, clip, monkeypatch):
    short, longer, longest = clip("11a02"), clip("11b03"), join_audio([clip("11b03")] * 12)
    assert transcriber.batches([longest, longer, short]) == [[short, longer], [longest]]
    monkeypatch.setattr(transcriber.model.generation_config, "return_timestamps", True)
    assert transcriber.batches([longer, short]) == [[short], [longer]]


def test_the_same_tokens_are_suppressed(transcriber):
    config = copy.deepcopy(transcriber.model.generation_config)
    theirs, scores = SuppressTokensLogitsProcessor(config.suppress_tokens), torch.randn(2, 51_865)
    config.return_timestamps = config.no_speech_threshold = None
    with suppressing_by_index(transcriber.model):
        *_, ours = transcriber.model._retrieve_logit_processors(config, None, 4, 1, "cpu")
    assert type(ours) is not type(theirs)
    assert torch.equal(ours(None, scores), theirs(None, scores))


def test_closing_frees_the_weights(transcriber):
    own = copy.deepcopy(transcriber)
    weights = weakref.ref(own.model.proj_out.weight)
    own.close()
    assert weights() is None


@pytest.mark.slow
def test_a_long_recording_is_heard_to_its_end_and_once(transcriber, clip):
    start = join_audio(clip(f"11{sentence}") for sentence in (*SENTENCES, *SENTENCES[1:6]))
    assert start.duration > 30
    heard = []
    (text,) = transcriber.transcribe([join_audio([start, clip("03a01Fa")])], heard.append)
    assert text.count("Mittwoch") == 1
    assert text.rstrip(".!").endswith("Eisschrank")
    assert heard[0] == 0 < heard[-1]
