import numpy as np
import pytest
import soxr
from encoded_audio import RATE, babble, encode
from scipy.signal import correlate

from harness.errors import BenchError
from harness.io.audio import read_audio

SOUND = babble(0)
FILES = {
    "m4a": ("a.m4a", {}),
    "m4a with its index first": ("a.m4a", {"movflags": "faststart"}),
    "fragmented m4a": ("a.m4a", {"movflags": "empty_moov", "frag_duration": "500000"}),
    "lossless m4a": ("a.m4a", {"codec": "alac"}),
    "aac": ("a.aac", {}),
    "tagged aac": ("a.aac", {"write_id3v2": "1", "write_apetag": "1", "tags": {"title": "x"}}),
    "webm": ("a.webm", {}),
    "streamed webm": ("a.webm", {"live": "1"}),
    "opus": ("a.opus", {}),
    "rf64": ("a.wav", {"rf64": "always"}),
}


@pytest.fixture(params=FILES)
def path(request, tmp_path):
    name, options = FILES[request.param]
    return encode(tmp_path / name, SOUND, 48_000, channels=2, **options)


def test_the_sound_is_read_whatever_the_suffix(path):
    audio = read_audio(path.rename(path.with_name("renamed.wav")))
    samples, sound = audio.load(), soxr.resample(SOUND, RATE, 48_000)
    assert audio.rate == 48_000
    assert 2 <= audio.duration < 2.05  # with the encoder's padding
    assert correlate(samples, sound).max() > 0.85 * np.linalg.norm(samples) * np.linalg.norm(sound)
    np.testing.assert_array_equal(audio.excerpt([(1, 1.5)]).load(), audio.load()[48_000:72_000])


@pytest.mark.parametrize("kept", [0.01, 0.6, 0.99])
def test_a_truncated_file_is_refused(path, kept):
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * kept)])
    with pytest.raises(BenchError, match="damaged"):
        read_audio(path)


def test_a_webm_whose_clusters_state_no_size_is_read_unless_truncated(tmp_path):
    path = encode(tmp_path / "a.webm", SOUND, live="1")
    content, digest = bytearray(path.read_bytes()), read_audio(path).digest
    at = content.index(b"\x1f\x43\xb6\x75") + 4
    width = 9 - content[at].bit_length()
    content[at : at + width] = (2 ** (7 * width + 1) - 1).to_bytes(width)
    path.write_bytes(content)
    assert read_audio(path).digest == digest
    path.write_bytes(content[:-30])
    with pytest.raises(BenchError, match="middle of its WebM data"):
        read_audio(path)


@pytest.mark.parametrize("suffix", [".m4a", ".aac", ".webm"])
def test_the_digest_follows_the_stream_not_the_tags(tmp_path, suffix):
    def digest(name, sound, **options):
        return read_audio(encode(tmp_path / f"{name}{suffix}", sound, **options)).digest

    assert digest("a", SOUND) == digest("b", SOUND, tags={"title": "x"}) != digest("c", babble(1))


@pytest.mark.parametrize("suffix", [".m4a", ".webm", ".mp3"])
def test_a_tag_that_is_not_utf8_leaves_the_recording(tmp_path, suffix):
    clean = encode(tmp_path / f"a{suffix}", SOUND, tags={"title": "Renée"})
    legacy = tmp_path / f"b{suffix}"
    legacy.write_bytes(clean.read_bytes().replace("Renée".encode(), "Renée ".encode("latin-1")))
    assert legacy.read_bytes() != clean.read_bytes()
    assert read_audio(legacy).digest == read_audio(clean).digest


def test_an_rf64_file_is_the_same_recording_as_its_wav(tmp_path):
    plain = read_audio(encode(tmp_path / "a.wav", SOUND))
    assert read_audio(encode(tmp_path / "b.wav", SOUND, rf64="always")) == plain
