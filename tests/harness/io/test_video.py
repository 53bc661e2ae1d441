import pickle
import shutil
from fractions import Fraction

import av
import numpy as np
import pytest
from encoded_audio import babble
from encoded_audio import encode as encode_audio
from encoded_video import encode, numbered, numbers
from hypothesis import given, settings
from hypothesis import strategies as st

from harness import BenchError, draw_faces, read_audio, read_video, write_stand_in_video

# As a phone records in fading light: 20 frames a second, a pause, then 5 a second.
TIMES = [*np.arange(30) / 20, *(3 + np.arange(31) / 5)]


@pytest.fixture(scope="module", params=[".mp4", ".webm"])
def uneven(request, tmp_path_factory):
    path = tmp_path_factory.mktemp("video") / f"uneven{request.param}"
    return read_video(encode(path, numbered(60), TIMES))


@pytest.mark.parametrize("suffix", [".mp4", ".mov", ".mkv", ".webm"])
def test_frames_are_taken_from_the_middles_of_equal_parts(suffix, tmp_path):
    video = read_video(encode(tmp_path / f"a{suffix}", numbered(30)))
    assert (video.duration, video.synthetic) == (3, False)
    assert numbers(video.frames(2)) == [2, 7, 12, 17, 22, 27]
    assert numbers(video.excerpt(0.5, 1).frames(10)) == [5, 6, 7, 8, 9]
    assert numbers(video.frames(10, at_most=2)) == [7, 22]
    assert numbers(video.excerpt(1.21, 1.211).frames(2)) == [12]


@settings(max_examples=15)
@given(start=st.integers(0, 80), tenths=st.integers(1, 90), count=st.integers(1, 8))
def test_a_frame_is_what_a_player_shows_then_at_any_frame_rate(uneven, start, tenths, count):
    first, last = start / 10 + 0.0007, min((start + tenths) / 10, 8.9)
    middles = first + (np.arange(count) + 0.5) * (last - first) / count
    shown = np.searchsorted(TIMES, middles, side="right") - 1
    assert numbers(uneven.excerpt(first, last).frames(1000, at_most=count)) == shown.tolist()


def test_times_count_from_the_first_frame(tmp_path):
    late = read_video(encode(tmp_path / "a.mkv", numbered(10), 5 + np.arange(11) / 10))
    assert (late.duration, numbers(late.frames(2))) == (1, [2, 7])


def test_frames_that_an_edit_cut_off_are_not_shown(tmp_path):
    """A phone trims a clip by hiding the frames between a keyframe and the cut."""
    trimmed = read_video(encode(tmp_path / "a.mp4", numbered(20), np.arange(-5, 16) / 10))
    assert numbers(trimmed.frames(10)) == [*range(5, 20)]


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("quarters", range(4))
def test_a_phones_video_is_turned_upright(quarters, mirrored, tmp_path):
    upright = np.zeros((64, 32, 3), np.uint8)
    upright[:16, :16, 0] = upright[:16, 16:, 2] = 200  # red at the top left, blue beside it
    stored = np.rot90(upright[:, ::-1] if mirrored else upright, -quarters)

    def turn(stream):
        stream.set_display_rotation(90 * quarters, hflip=mirrored)

    video = read_video(encode(tmp_path / "a.mov", [stored] * 2, prepare=turn))
    (shown,) = video.frames(1)
    assert shown.shape == upright.shape
    assert np.abs(shown.astype(int) - upright).mean() < 8
    as_stored = read_video(encode(tmp_path / "b.mov", [stored] * 2))
    assert (video == as_stored) == (not quarters and not mirrored)


def test_pixels_that_are_not_square_are_made_so(tmp_path):
    def widen(stream):
        stream.codec_context.sample_aspect_ratio = Fraction(4, 3)

    (shown,) = read_video(encode(tmp_path / "a.mp4", numbered(2), prepare=widen)).frames(1)
    assert shown.shape == (32, 64, 3)


def test_the_digest_follows_the_pictures_and_their_times_alone(tmp_path):
    plain = read_video(encode(tmp_path / "a.mp4", numbered(9)))
    tagged = encode(tmp_path / "b.mp4", numbered(9), tags={"title": "b"}, movflags="faststart")
    slower = encode(tmp_path / "c.mp4", numbered(9), 5)
    assert plain == read_video(tagged) == plain.excerpt(0, 1.5) != read_video(slower)
    assert plain != read_video(encode(tmp_path / "d.mp4", numbered(10)[1:]))
    assert pickle.loads(pickle.dumps(plain)) == plain
    assert tmp_path.name not in repr(plain)


def test_a_tag_that_is_not_utf8_leaves_the_video(tmp_path):
    clean = encode(tmp_path / "a.mp4", numbered(9), tags={"title": "Renée"})
    legacy = tmp_path / "b.mp4"
    legacy.write_bytes(clean.read_bytes().replace("Renée".encode(), "Renée ".encode("latin-1")))
    assert legacy.read_bytes() != clean.read_bytes()
    assert read_video(legacy) == read_video(clean)


@pytest.mark.parametrize("span", [(-1, 1), (1, 1), (2, 1), (3, 3.5), (0, 4.1), (0, np.nan)])
def test_a_stretch_outside_it_is_refused(span, tmp_path):
    with pytest.raises(BenchError, match=r"has no stretch from .* it lasts 3\.00 s"):
        read_video(encode(tmp_path / "a.mp4", numbered(30))).excerpt(*span)


def noise(count):
    return [*np.random.default_rng(0).integers(0, 256, (count, 32, 48, 3), dtype=np.uint8)]


@pytest.mark.parametrize("kept", [0.3, 0.9, 0.999])
@pytest.mark.parametrize(
    ("suffix", "options"), [(".mp4", {}), (".mp4", {"movflags": "faststart"}), (".webm", {})]
)
def test_a_file_that_is_cut_short_is_refused(suffix, options, kept, tmp_path):
    content = (path := encode(tmp_path / f"a{suffix}", noise(12), **options)).read_bytes()
    path.write_bytes(content[: int(kept * len(content))])
    with pytest.raises(BenchError, match="is truncated or damaged"):
        read_video(path)


@pytest.mark.parametrize("place", [0.2, 0.5, 0.8])
def test_a_hole_in_the_middle_is_refused(place, tmp_path):
    content = bytearray((path := encode(tmp_path / "a.mp4", noise(24))).read_bytes())
    start = int(place * len(content))
    content[start : start + 2000] = bytes(2000)
    path.write_bytes(content)
    with pytest.raises(BenchError, match="is truncated or damaged"):
        read_video(path)


@pytest.mark.parametrize(
    ("write", "cause"),
    [
        (lambda path: path.touch(), "is empty"),
        (lambda path: None, "cannot be read"),
        (lambda path: path.write_bytes(b"RIFF\0\0\0\0AVI LIST"), "is not MP4, MOV, WebM or MKV"),
        (lambda path: encode_audio(path, babble(0), codec="aac"), "has no video track"),
        (lambda path: encode(path, numbered(1)), "fewer than two frames"),
    ],
)
def test_what_is_no_video_is_refused(write, cause, tmp_path):
    write(tmp_path / "a.mp4")
    with pytest.raises(BenchError, match=cause):
        read_video(tmp_path / "a.mp4")


def test_a_file_that_changes_after_it_was_read_is_not_shown(tmp_path):
    video = read_video(path := encode(tmp_path / "a.mp4", numbered(9)))
    encode(path, numbered(9), tags={"title": "only its tags"})
    assert numbers(video.frames(1)) == [4]
    shutil.copy(encode(tmp_path / "b.mp4", numbered(10)[1:]), path)
    with pytest.raises(BenchError, match="holds another video") as caught:
        next(video.frames(1))
    assert tmp_path.name not in str(caught.value)


def test_a_stand_in_keeps_its_pixels_its_sound_and_its_mark(tmp_path):
    frames, path = draw_faces(np.random.default_rng(0), 1, count=4), tmp_path / "new" / "a.mp4"
    write_stand_in_video(path, frames, 2, babble(0))
    video, audio = read_video(path), read_audio(path)
    assert np.array_equal([*video.frames(2)], frames)
    np.testing.assert_allclose(audio.load(), babble(0), atol=1e-4)
    assert video.synthetic
    assert audio.synthetic
    write_stand_in_video(path, frames, 2)
    with pytest.raises(BenchError, match="has no audio track"):
        read_audio(path)


@pytest.mark.slow
def test_the_real_clip_gives_the_frames_that_decoding_all_of_it_does(real_data):
    path = real_data("video") / "01-01-01-01-01-01-01.mp4"
    video = read_video(path)
    with av.open(str(path)) as file:
        shown = [frame for frame in file.decode(video=0) if frame.time <= 3][-1]
    (taken,) = video.excerpt(2.9, 3.1).frames(1)
    assert taken.shape == (720, 1280, 3)
    assert np.array_equal(taken, shown.to_ndarray(format="rgb24"))
    assert video.duration == pytest.approx(read_audio(path).duration, abs=0.1)
