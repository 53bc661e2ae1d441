"""RAVDESS, and the part of it that matches EmoDB."""

from collections import Counter

import pytest
import soundfile
from corpora import load

from harness import BenchError, CorpusFiles, UnavailableError
from harness.registry import installed


def test_six_emotions_are_emodbs_and_come_from_first_takes(stand_in):
    six, eight = (load(name, stand_in("ravdess")) for name in ("ravdess_six", "ravdess"))
    assert (len(six), len(eight)) == (36, 96)
    assert set(six.task.target.classes) < set(installed().tasks["emodb"].target.classes)
    assert {sample.name.split("-")[5] for sample in six.samples} == {"01"}


def test_six_emotions_are_the_same_from_wav_files_among_other_clips(real_data, tmp_path):
    for number, file in enumerate(CorpusFiles(real_data("ravdess")).find(r".*\.(flac|wav)")):
        if number % 20:
            (tmp_path / file.path.name).symlink_to(file.path)
        else:
            soundfile.write(
                tmp_path / f"{file.path.stem}.wav", *soundfile.read(file.path, dtype="int16")
            )
    for other in ["03-02-05-02-01-01-01", "03-01-05-01-01-01-01", "03-01-02-02-01-01-01"]:
        (tmp_path / f"{other}.wav").write_text("song, normal intensity and calm are not read")
    samples = load("ravdess_six", tmp_path).samples  # refused unless it is official
    assert Counter(sample.attributes["gender"] for sample in samples) == {
        "male": 144,
        "female": 144,
    }


def test_with_only_the_six_emotions_the_whole_task_is_unavailable(own_stand_in):
    folder = own_stand_in("ravdess")
    kept = {sample.name for sample in load("ravdess_six", folder).samples}
    for clip in [*folder.rglob("*.wav")]:
        if clip.stem not in kept:
            clip.unlink()
    with pytest.raises(UnavailableError, match="holds only clips of ravdess_six"):
        load("ravdess", folder)


def test_the_real_video_is_read_with_its_sound_and_alone_is_not_the_corpus(real_data, tmp_path):
    for codes in ("01-01", "02-01", "01-02"):  # video without sound, and song, are not read
        link = tmp_path / f"{codes}-01-01-01-01-01.mp4"
        link.symlink_to(real_data("video") / "01-01-01-01-01-01-01.mp4")
    with pytest.raises(BenchError, match="ravdess_video: 8 problems") as caught:
        load("ravdess_video", tmp_path)
    assert "has 96 of class neutral, not 1" in str(caught.value)
