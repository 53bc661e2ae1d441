"""Manifests of videos: their sound, their parts and their copies."""

import numpy as np
import pytest
from encoded_audio import babble
from encoded_video import encode, numbered, numbers, with_sound
from manifests import group_count, posts, read, table, write_csv

from harness import BenchError, draw_faces, read_video, write_stand_in_video
from harness.cli import main
from harness.data.modalities.video import VIDEO


def take(seed, count=6):
    return draw_faces(np.random.default_rng(seed), 0, count)


@pytest.fixture
def study(tmp_path):
    for n in range(10):
        write_stand_in_video(tmp_path / f"{n}.mp4", take(n), 5, babble(n, 1.2))
    return write_csv(tmp_path / "m.csv", table(10, video="{}.mp4".format, label=lambda n: n % 2))


def test_the_videos_sound_is_the_audio_only_if_all_have_some(study):
    dataset, notes = read(study)
    assert dataset.task.inputs == ("audio", "video")
    assert "The audio is the sound of each video file." in notes
    assert group_count(dataset) == 10

    write_stand_in_video(study.with_name("2.mp4"), take(2), 5)
    write_stand_in_video(study.with_name("5.mp4"), take(5), 5, np.zeros(16_000))
    dataset, notes = read(study)
    assert dataset.task.inputs == ("video",)
    assert "no sound can be read from the video of row 4, row 7." in notes
    with pytest.raises(BenchError, match=r"(?s)2\.mp4 .* no audio track.*5\.mp4 is silent"):
        read(study, columns={"audio": "video", "video": "video"})


def test_every_bad_video_is_named(study):
    study.with_name("1.mp4").unlink()
    (cut := study.with_name("3.mp4")).write_bytes(cut.read_bytes()[:9000])
    with pytest.raises(BenchError, match=r"(?s)2 problems.*1\.mp4 does not.*3\.mp4 is truncated"):
        read(study)


@pytest.mark.parametrize("cell", ["clip_{}", "https://example.org/watch?v={}"])
def test_a_column_of_the_videos_names_beside_a_text_is_not_read(cell, tmp_path):
    dataset, notes = read(write_csv(tmp_path / "m.csv", posts(video=cell.format)))
    assert dataset.task.inputs == ("text",)
    assert "Columns not read: video" in notes


def test_rows_are_cut_from_their_files_and_those_of_one_file_stay_together(tmp_path):
    for n in range(5):
        encode(tmp_path / f"{n}.webm", numbered(20 + 10 * n)[10 * n :])
    rows = table(
        10,
        video=lambda n: f"{n // 2}.webm",
        start=lambda n: n % 2,
        end=lambda n: n % 2 + 0.9,
        label=lambda n: n % 2,
    )
    dataset, _ = read(write_csv(tmp_path / "m.csv", rows))
    shown = {s.origin.split()[-1]: numbers(s.inputs["video"].frames(1)) for s in dataset.samples}
    assert shown == {str(n + 2): [10 * (n // 2 + n % 2) + 4] for n in range(10)}
    assert group_count(dataset) == 5


def out_of_step(folder, suffix, pictures_start=0, sound_start=0, start=2):
    """Ten files, whose 30 frames last 3 s. Each row lasts from `start` to 0.9 s later."""
    for n in range(10):
        times = pictures_start + np.arange(31) / 10
        silent = encode(folder / f"silent{suffix}", numbered(30 + n)[n:], times)
        with_sound(folder / f"{n}{suffix}", silent, babble(n, 4.5), sound_start)
    spans = {"start": lambda n: start, "end": lambda n: start + 0.9}
    rows = table(10, video=f"{{}}{suffix}".format, label=lambda n: n % 2, **spans)
    return write_csv(folder / "m.csv", rows)


@pytest.mark.parametrize("suffix", [".mp4", ".mkv", ".webm"])
@pytest.mark.parametrize(
    ("pictures_start", "sound_start", "frame"), [(0, 0, 24), (1.5, 0, 9), (1.5, 1, 19), (1, 1, 24)]
)
def test_pictures_are_cut_where_the_sound_is(suffix, pictures_start, sound_start, frame, tmp_path):
    dataset, _ = read(out_of_step(tmp_path, suffix, pictures_start, sound_start, start=2.03))
    shown = sorted(numbers(sample.inputs["video"].frames(1)) for sample in dataset.samples)
    assert shown == [[frame + n] for n in range(10)]


@pytest.mark.parametrize("suffix", [".mp4", ".mkv", ".webm"])
def test_times_are_refused_if_they_could_count_from_either_of_two_starts(suffix, tmp_path):
    with pytest.raises(BenchError, match=r"no sound for its first 1\.[45]\d s, so times could"):
        read(out_of_step(tmp_path, suffix, sound_start=1.5))


def test_a_part_before_the_first_picture_is_refused(tmp_path):
    with pytest.raises(BenchError, match=r"from 0 to 0\.9 s: its pictures run from 1\.5\d to 4"):
        read(out_of_step(tmp_path, ".mkv", pictures_start=1.5, start=0))


def test_an_overlapping_part_of_a_renamed_video_stays_with_the_original(study):
    study.with_name("10.mp4").write_bytes(study.with_name("0.mp4").read_bytes())
    times = {"start": lambda n: 0.4 * (n == 10), "end": lambda n: 0.8 + 0.4 * (n == 10)}
    rows = table(11, video="{}.mp4".format, label=lambda n: n % 2, **times)
    dataset, notes = read(write_csv(study, rows))
    assert group_count(dataset) == 10
    assert notes.count("is cut from its row's start") == 1


def test_a_copy_in_another_format_size_and_light_is_found_and_another_take_is_not(tmp_path):
    frames = take(0, 16)
    larger = [(0.7 * frame).astype(np.uint8).repeat(2, 0).repeat(2, 1) for frame in frames]
    paths = [
        encode(tmp_path / "a.mp4", frames, 5),
        encode(tmp_path / "another take.mp4", frames[::-1], 5),
        encode(tmp_path / "copy.webm", larger, 5),
        encode(tmp_path / "still.mp4", frames[:1] * 16, 5),
        encode(tmp_path / "another still.mp4", frames[1:2] * 16, 5),
    ]
    assert [*VIDEO.near_copies([*map(read_video, paths)])] == [(0, 2)]


@pytest.mark.slow
def test_the_real_clip_is_found_in_a_small_copy_and_not_in_its_own_other_half(real_data, tmp_path):
    clip = read_video(real_data("video") / "01-01-01-01-01-01-01.mp4")
    small = [frame[::4, ::4] for frame in clip.frames(25)]
    copy = read_video(encode(tmp_path / "a.webm", small, 25))
    videos = [clip, copy, clip.excerpt(0, 1.6), clip.excerpt(1.6, 3.2)]
    assert [*VIDEO.near_copies(videos)] == [(0, 1)]


@pytest.mark.slow
def test_a_data_set_with_embedded_videos_is_the_same_study(study):
    import datasets

    videos = [{"bytes": study.with_name(f"{n}.mp4").read_bytes(), "path": None} for n in range(10)]
    data = datasets.Dataset.from_dict({"video": videos, "label": [0, 1] * 5})
    data.cast_column("video", datasets.Video(decode=False)).save_to_disk(study.with_name("saved"))
    assert read(study.with_name("saved"))[0].fingerprint == read(study)[0].fingerprint


@pytest.mark.slow
def test_another_part_of_a_training_video_is_no_external_test(study, capsys):
    for n in range(10):
        write_stand_in_video(study.with_name(f"{n}.mp4"), take(n), 5)
    rows = table(10, video="{}.mp4".format, label=lambda n: n % 2)
    parts = write_csv(
        study.with_name("parts.csv"), [row | {"start": 0, "end": 0.5} for row in rows]
    )
    words = ["--manifest", study, "--test-on", parts, "--model", "majority", "--dry-run"]
    assert main(["run", *map(str, words)]) == 2
    assert "from the same recording" in capsys.readouterr().err
