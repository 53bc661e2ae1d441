"""The real whisper-tiny, on real German speech."""

import pytest

from harness import Checkpoint, UnavailableError, join_audio, read_audio
from harness.transcription.choose import TRANSCRIBERS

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


def test_a_short_clip(transcriber, clip):
    assert "Mittwoch" in transcriber.transcribe(clip("11a02"), lambda seconds: None)


@pytest.mark.slow
def test_a_long_recording_is_heard_to_its_end_and_once(transcriber, clip):
    start = join_audio(clip(f"11{sentence}") for sentence in (*SENTENCES, *SENTENCES[1:6]))
    assert start.duration > 30
    heard = []
    text = transcriber.transcribe(join_audio([start, clip("03a01Fa")]), heard.append)
    assert text.count("Mittwoch") == 1
    assert text.rstrip(".!").endswith("Eisschrank")
    assert heard[0] == 0 < heard[-1]
