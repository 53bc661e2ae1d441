"""What would give the label away: running numbers, copies of it, paths, and how it was recorded."""

import numpy as np
import pytest
import soundfile
from manifests import prose, table

NOISE = np.random.default_rng(0).normal(size=(100, 2)).round(3)


def measures(**columns):
    """Controls first, as such tables are often sorted."""
    usual = {"label": lambda n: ["control", "ad"][n // 50], "jitter": lambda n: NOISE[n, 0]}
    return table(100, **usual | columns)


@pytest.mark.parametrize(
    "number",
    [
        lambda n: 1000 + n,
        lambda n: n + 950 * (n // 50),
        lambda n: 10.0 * n,
        lambda n: n // 2,
        lambda n: max(n, 1),
        lambda n: 7 * n + n % 3,
    ],
)
def test_a_running_number_is_no_feature_in_any_order(load, refusal, number):
    rows = measures(sample_no=number)
    mixed = [rows[n] for n in np.random.default_rng(0).permutation(100)]
    assert "sample_no is a running number" in refusal(mixed, features=("*",))
    assert "columns: jitter." in load(rows, features=("*",), ignore_columns=("sample*",))[1]
    assert "columns: jitter, sample_no." in load(rows, features=("*", "sample_no"))[1]


def test_timestamps_and_peoples_numbers_are_running_numbers(refusal):
    assert "stamp is a running" in refusal(measures(stamp=lambda n: n**2 * 97), features=("*",))
    rows = measures(speaker=lambda n: f"s{n // 5}", enrolled=lambda n: 200 + n // 5)
    assert "enrolled is a running" in refusal(rows, features=("*",))


def test_whole_measurements_that_tell_the_classes_apart_are_features(load):
    rows = measures(
        words=lambda n: int(3000 + 900 * NOISE[n, 1] - 2000 * (n // 50)),
        pauses=lambda n: int(12 + 2 * NOISE[n, 1] + 9 * (n // 50)),
    )
    assert "columns: jitter, pauses, words." in load(rows, features=("*",))[1]


@pytest.mark.parametrize(
    "copy", [float, lambda score: 30 - score, lambda score: score / 30, lambda score: score // 6]
)
def test_a_copy_of_a_number_to_predict_is_no_feature(refusal, copy):
    rows = measures(label=lambda n: 10 + n % 21, total=lambda n: copy(10 + n % 21))
    assert "total only repeats label" in refusal(rows, features=("*",), kind="regression")


@pytest.mark.parametrize("code", [lambda n: int(n > 50), lambda n: (n >= 50) * (1 + n % 2)])
def test_a_copy_with_a_slip_or_with_finer_classes_is_no_feature(refusal, code):
    assert "kind only repeats label" in refusal(measures(kind=code), features=("*",))


def test_a_date_is_no_feature(load):
    dataset, notes = load(measures(date=lambda n: 20230101 + n // 25 * 100), features=("*",))
    assert "columns: jitter." in notes
    assert "recording date predicts the label" in dataset.task.caveats


def test_one_class_of_three_is_no_feature(refusal):
    rows = measures(label=lambda n: ["cn", "mci", "ad"][n % 3], is_ad=lambda n: int(n % 3 == 2))
    assert "is_ad only repeats label" in refusal(rows, features=("*",))


@pytest.mark.parametrize(
    "path", ["cd/S{}.srt", "S{}.TextGrid", r"C:\my study\ad {}.docx", "texts/ad/{}", "note {}"]
)
def test_paths_are_not_learnt_as_text(refusal, tmp_path, path):
    for n in range(100):
        (tmp_path / f"note {n}").touch()
    assert "1 problem\n  the text cells name files" in refusal(measures(text=path.format))


@pytest.mark.parametrize("text", ["{} see bench.org", "yes/no", "Dr.Who {}", "{}/10"])
def test_texts_that_are_a_little_like_paths_are_texts(load, text):
    rows = measures(text=lambda n: text.format(prose(n, 5) if " " in text else n))
    assert load(rows)[0].task.inputs == ("text",)


@pytest.mark.parametrize("spelling", ["2021-{m:02}-{d:02}", "{d}/{m}/2021", "{m}/{d}/2021"])
def test_a_date_that_follows_the_label_is_said_beside_the_scores(load, spelling):
    def caveats(month):
        dates = {"Visit date": lambda n: spelling.format(m=month(n), d=1 + n % 28)}
        return load(measures(text=prose, subject=str, **dates))[0].task.caveats

    assert caveats(lambda n: 3 + n // 25) == ("recording date predicts the label",)
    assert caveats(lambda n: 3 + n % 4) == ()


def test_duration_that_follows_the_label_is_judged_by_people_not_by_clips(load, tmp_path):
    def caveats(clips_a_person):
        rows = measures(audio="{}.wav".format, speaker=lambda n: n // clips_a_person)
        return load(rows)[0].task.caveats

    for n in range(100):
        sound = np.random.default_rng(n).normal(0, 0.1, 800 + 8 * n)
        soundfile.write(tmp_path / f"{n}.wav", sound, 8000)
    assert caveats(2) == caveats(10) == ("duration predicts the label",)
    assert caveats(17) == ()
