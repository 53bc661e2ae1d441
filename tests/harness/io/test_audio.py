import pickle
import tracemalloc

import numpy as np
import pytest
import soundfile
import soxr
from scipy.signal import resample_poly, welch

from harness.errors import BenchError
from harness.io import audio_decoders, audio_file
from harness.io.audio import join_audio, read_audio, write_stand_in_audio

RATE = 16000
FORMATS = ["wav", "flac", "mp3", "ogg"]
TOLERANCE = {"wav": 0, "flac": 0, "ogg": 1e-6, "mp3": 5e-6}  # two MP3 decoders round differently


def tone(seconds=2.0, rate=RATE, hertz=440):
    """A swelling tone whose samples fit 16 bits exactly."""
    time = np.arange(round(seconds * rate)) / rate
    wave = np.sin(2 * np.pi * hertz * time) * np.linspace(0.2, 0.6, len(time))
    return (np.round(wave * 2**15) / 2**15).astype(np.float32)


def pitch(samples, rate):
    return np.abs(np.fft.rfft(samples)).argmax() * rate / len(samples)


@pytest.fixture
def save(tmp_path):
    def save(name, samples, rate=RATE, title=None, **options):
        channels = 1 if samples.ndim == 1 else samples.shape[1]
        with soundfile.SoundFile(tmp_path / name, "w", rate, channels, **options) as file:
            if title:
                file.title = title
            file.write(samples)
        return tmp_path / name

    return save


def with_data_size(path, size):
    content = bytearray(path.read_bytes())
    at = content.index(b"data") + 4
    content[at : at + 4] = size.to_bytes(4, "little")
    path.write_bytes(content)
    return path


@pytest.mark.parametrize("suffix", FORMATS)
@pytest.mark.parametrize(("rate", "channels"), [(8000, 1), (22050, 1), (44100, 2)])
def test_any_format_rate_and_channels(save, suffix, rate, channels):
    audio = read_audio(save(f"a.{suffix}", np.tile(tone(1, rate)[:, None], channels), rate))
    samples = audio.load(RATE)
    assert (audio.rate, audio.duration, audio.synthetic) == (rate, 1, False)
    assert (samples.shape, samples.dtype, pitch(samples, RATE)) == ((RATE,), np.float32, 440)


def test_the_digest_follows_the_sound(save):
    digest = read_audio(save("a.wav", tone())).digest
    same = [
        save("b.flac", tone(), title="other"),
        save("c.wav", tone(), subtype="FLOAT"),
        save("d.wav", np.c_[tone(), tone()]),
    ]
    assert {read_audio(path).digest for path in same} == {digest}
    assert read_audio(save("e.wav", tone(), 8000)).digest != digest
    assert read_audio(save("f.wav", tone()[:-1])).digest != digest


@pytest.mark.parametrize("suffix", ["mp3", "ogg"])
def test_a_lossy_file_is_known_by_its_stream_not_its_tags(save, suffix):
    digest = read_audio(save(f"a.{suffix}", tone())).digest
    assert read_audio(save(f"b.{suffix}", tone(), title="long " * 50)).digest == digest
    assert read_audio(save(f"c.{suffix}", tone(hertz=441))).digest != digest


@pytest.mark.parametrize("suffix", FORMATS)
def test_a_long_file_and_its_excerpts_match_one_whole_decoding(save, suffix):
    path = save(f"a.{suffix}", tone(10))
    whole, audio = soundfile.read(path, dtype="float32")[0], read_audio(path)
    np.testing.assert_allclose(audio.load(), whole, atol=TOLERANCE[suffix])
    expected = np.r_[whole[9 * RATE :], whole[RATE : 2 * RATE]]
    np.testing.assert_allclose(
        audio.excerpt([(9, 10.3), (1, 2)]).load(), expected, atol=TOLERANCE[suffix]
    )


@pytest.mark.parametrize("suffix", FORMATS)
@pytest.mark.parametrize("kept", [0.02, 0.6, 0.99])
def test_a_cut_file_is_refused(save, suffix, kept):
    path = save(f"a.{suffix}", tone(5))
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * kept)])
    with pytest.raises(BenchError, match="damaged"):
        read_audio(path)


def test_an_ogg_with_a_damaged_page_is_refused(save):
    path = save("a.ogg", np.random.default_rng(0).uniform(-0.5, 0.5, 8 * RATE))
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 0xFF
    path.write_bytes(content)
    with pytest.raises(BenchError, match="damaged"):
        read_audio(path)


def without_info_frame(path):
    content = path.read_bytes()
    path.write_bytes(content[content.index(content[:2], 4) :])
    return path


@pytest.mark.parametrize("mode", ["CONSTANT", "VARIABLE"])
def test_an_mp3_that_does_not_state_its_length_is_read_whole(save, mode):
    # The noise takes many bits, so a length estimated from the first frames is far too short.
    sound = np.r_[np.random.default_rng(0).uniform(-0.9, 0.9, RATE), tone(9)]
    path = save("a.mp3", sound, bitrate_mode=mode, compression_level=0.3)
    audio = read_audio(without_info_frame(path))
    assert 10 < audio.duration < 10.2  # with the encoder's padding
    assert pitch(audio.excerpt([(9, 10)]).load(), RATE) == 440


@pytest.mark.parametrize("lost", [1, 20])
def test_an_mp3_without_a_stated_length_must_end_with_a_frame(save, lost):
    path = without_info_frame(save("a.mp3", tone()))
    path.write_bytes(path.read_bytes()[:-lost])
    with pytest.raises(BenchError, match="middle of an MP3 frame"):
        read_audio(path)


def test_an_mp3_that_lacks_whole_frames_is_refused(save):
    path = save("a.mp3", tone(), bitrate_mode="CONSTANT", compression_level=0.5)
    content = path.read_bytes()
    path.write_bytes(content[: content.rindex(content[:3])])
    with pytest.raises(BenchError, match=r"holds \d+ of its \d+ MP3 frames"):
        read_audio(path)


@pytest.mark.parametrize("tail", [bytes(3000), b"TAG" + bytes(125), b"LYRICSBEGIN" + b"la" * 99])
def test_padding_and_tags_after_an_mp3_leave_its_sound_and_digest(save, tail):
    path = save("a.mp3", tone())
    digest, samples = read_audio(path).digest, read_audio(path).load()
    path.write_bytes(path.read_bytes() + tail)
    assert read_audio(path).digest == digest
    np.testing.assert_array_equal(read_audio(path).load()[: 2 * RATE], samples)


def test_concatenated_mp3_files_are_read_whole(save):
    path = save("a.mp3", tone())
    path.write_bytes(path.read_bytes() * 2)
    assert 4 <= read_audio(path).duration < 4.3


@pytest.mark.parametrize("codec", ["OPUS", "VORBIS"])
def test_an_ogg_needs_no_end_of_stream_page_but_must_end_with_a_page(save, codec):
    path = save("a.ogg", np.random.default_rng(0).uniform(-0.5, 0.5, 5 * RATE), subtype=codec)
    content = path.read_bytes()
    last_page = content.rindex(b"OggS")
    path.write_bytes(content[:last_page])
    assert 3.9 < read_audio(path).duration < 5
    path.write_bytes(content[: last_page + 9])
    with pytest.raises(BenchError, match="middle of an Ogg page"):
        read_audio(path)


@pytest.mark.parametrize("name", ["a.raw", "a.RAW", "a.pcm", "a.vox", "a.au", "a"])
def test_samples_without_a_header_are_refused(tmp_path, name):
    (tone() * 2**15).astype("<i2").tofile(tmp_path / name)
    with pytest.raises(BenchError, match="WAV, FLAC, MP3, OGG"):
        read_audio(tmp_path / name)


@pytest.mark.parametrize("size", [0, 0x7FFFF000, 0x7FFFFFFF, 0xFFFFFFFF])
def test_a_streamed_wav_is_read_whole(save, size):
    audio = read_audio(with_data_size(save("a.wav", tone()), size))
    np.testing.assert_array_equal(audio.load(), tone())


def test_a_streamed_flac_is_read_whole(save):
    path = save("a.flac", tone())
    content = bytearray(path.read_bytes())
    content[22:26] = bytes(4)  # STREAMINFO's count of samples
    path.write_bytes(content)
    np.testing.assert_array_equal(read_audio(path).load(), tone())


def test_a_wav_whose_header_was_never_finished_is_refused(save):
    with pytest.raises(BenchError, match="accounts for only 2000"):
        read_audio(with_data_size(save("a.wav", tone()), 2000))


@pytest.mark.parametrize(
    ("samples", "cause"),
    [
        (np.zeros(0), "empty"),
        (np.zeros(999), "silent"),
        (np.full((999, 2), (0.1, 0.3)), "silent"),
        (np.resize([1, 0, -1], 999) / 2**15, "silent"),
        (np.r_[tone(), np.nan], "NaN"),
        (np.r_[tone(), np.inf], "infinite"),
    ],
)
def test_no_sound_is_refused(save, samples, cause):
    with pytest.raises(BenchError, match=cause):
        read_audio(save("a.wav", samples, subtype="FLOAT"))


@pytest.mark.parametrize(
    ("content", "cause"), [(None, "No such file"), (b"", "empty"), (b"<html>" * 99, "not WAV")]
)
def test_no_audio_is_refused(tmp_path, content, cause):
    if content is not None:
        (tmp_path / "a.wav").write_bytes(content)
    with pytest.raises(BenchError, match=cause):
        read_audio(tmp_path / "a.wav")


def test_the_length_limit_is_judged_before_decoding(save, monkeypatch):
    monkeypatch.delattr(audio_file, "_RunningTotals")
    with pytest.raises(BenchError, match="limit of 6 hours"):
        read_audio(save("a.wav", tone(), rate=1))


def test_channels_are_averaged_unless_they_cancel(save):
    cancelling = read_audio(save("a.wav", np.c_[tone(), -tone()]))
    one_sided = read_audio(save("b.wav", np.c_[0 * tone(), tone()]))
    np.testing.assert_array_equal(cancelling.load(), tone())
    np.testing.assert_array_equal(one_sided.load(), tone() / 2)


def test_a_short_clip_is_padded(save):
    samples = read_audio(save("a.wav", tone(0.01))).load(min_seconds=1)
    np.testing.assert_array_equal(samples, np.r_[tone(0.01), np.zeros(RATE - 160)])


def test_audio_is_light_and_shows_no_path(save):
    audio = read_audio(save("dementia.wav", tone()))
    public = [getattr(audio, name) for name in vars(audio) if not name.startswith("_")]
    assert "dementia" not in repr([audio, public])
    assert len(pickle.dumps(audio)) < 2000
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(audio)).load(), tone())


def test_verifying_is_remembered_but_never_stale(save, monkeypatch):
    path = save("a.wav", tone())
    first = read_audio(path)
    with monkeypatch.context() as patch:
        patch.delattr(audio_file, "_decode")
        assert read_audio(path) == first
    path.touch()
    np.testing.assert_array_equal(first.load(), tone())
    assert read_audio(save("a.wav", tone(hertz=200))).digest != first.digest
    with pytest.raises(BenchError, match="has changed"):
        first.load()


def test_clips_join_across_rates_and_can_be_cut_again(save):
    low, high = (
        read_audio(save("a.wav", tone(1, 8000, 200), 8000)),
        read_audio(save("b.wav", tone())),
    )
    joined = join_audio([low, high])
    samples = joined.load()
    assert (joined.duration, joined.rate, len(samples)) == (3, RATE, 3 * RATE)
    assert (pitch(samples[:RATE], RATE), pitch(samples[RATE:], RATE)) == (200, 440)
    assert joined.excerpt([(1.5, 2)]) == high.excerpt([(0.5, 1)])
    assert len({joined.digest, join_audio([high, low]).digest, high.excerpt([(0, 1)]).digest}) == 3


@pytest.mark.parametrize(
    ("spans", "cause"),
    [
        ([(500, 1500)], "lasts 3.00 s"),
        ([(2, 1)], "no stretch"),
        ([(0, np.nan)], "no stretch"),
        ([], "no samples"),
        ([(2, 3)], "silent"),
    ],
)
def test_a_bad_excerpt_is_refused(save, spans, cause):
    with pytest.raises(BenchError, match=cause):
        read_audio(save("a.wav", np.r_[tone(), np.zeros(RATE)])).excerpt(spans)


def test_resampling_in_blocks_gives_the_samples_of_resampling_at_once(save):
    sound = tone(10, 44100)
    loaded = read_audio(save("a.wav", sound, 44100)).load(RATE)
    np.testing.assert_array_equal(loaded, soxr.resample(sound, 44100, RATE))


def test_a_long_file_is_never_held_at_its_own_rate(save):
    audio = read_audio(save("a.wav", tone(60, 48000), 48000))
    tracemalloc.start()
    samples = audio.load(8000)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3 * samples.nbytes  # at its own rate it takes six times as much


def test_late_excerpts_of_a_compressed_file_share_one_decoding(save, monkeypatch):
    audio = read_audio(save("a.mp3", tone(40, 8000), 8000))
    whole, decodings = audio.load(), []
    decode = audio_decoders.decoded_blocks
    monkeypatch.setattr(
        audio_decoders, "decoded_blocks", lambda *args: decodings.append(1) or decode(*args)
    )
    for start in (38, 31, 35):
        excerpt = audio.excerpt([(start, start + 1)]).load()
        np.testing.assert_array_equal(excerpt, whole[start * 8000 :][:8000])
    assert len(decodings) == 1


def test_a_band_limit_hides_the_rate(save):
    noise = np.random.default_rng(0).normal(0, 0.1, 48000)
    limited = [
        read_audio(save(f"{rate}.wav", resample_poly(noise, rate, 48000), rate)).band_limited(3400)
        for rate in (8000, 11025, 48000)
    ]
    assert {(audio.rate, audio.bandwidth, len(audio.load())) for audio in limited} == {
        (8000, 3400, 8000)
    }
    spectra = np.array([welch(audio.load(RATE), RATE, nperseg=320)[1] for audio in limited])
    decibels = 10 * np.log10(spectra / spectra.max())  # a bin every 50 Hz
    assert np.ptp(decibels[:, :68], axis=0).max() < 0.1
    assert decibels[:, 2:60].min() > -5
    assert decibels[:, 80:].max() < -70


def test_a_band_limit_is_in_the_digest_and_survives_cutting_and_joining(save):
    audio = read_audio(save("a.wav", tone()))
    limited = audio.band_limited(3400)
    assert audio.bandwidth is None
    assert len({audio.digest, limited.digest, audio.band_limited(3000).digest}) == 3
    assert limited.band_limited(5000) == limited == audio.band_limited(3400.0)
    assert limited.excerpt([(0, 1)]) == audio.excerpt([(0, 1)]).band_limited(3400)
    assert join_audio([audio, limited]) == join_audio([audio, audio]).band_limited(3400)
    with pytest.raises(BenchError, match="bandwidth"):
        audio.band_limited(0)


def test_a_stand_in_keeps_its_mark(tmp_path, save):
    write_stand_in_audio(tmp_path / "new" / "a.wav", tone(), RATE)
    stand_in = read_audio(tmp_path / "new" / "a.wav")
    assert join_audio([read_audio(save("b.wav", tone())), stand_in.excerpt([(0, 1)])]).synthetic
    np.testing.assert_array_equal(stand_in.load(), tone())


def test_every_emodb_recording(real_data):
    assert len({read_audio(path).digest for path in real_data("emodb").rglob("*.wav")}) == 535
