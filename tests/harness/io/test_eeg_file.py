import zipfile
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np
import pytest
from eeg_files import wave, write_brainvision, write_edf, write_eeglab, write_fif

from harness.errors import BenchError
from harness.io import eeg_recording, eeg_text
from harness.io.eeg_file import read_eeg

CHANNELS = {"Fp1": wave(3), "C10": wave(5), "C3": wave(7)}
IN_ORDER = np.array([wave(7), wave(5), wave(3)])


def write_text(path, channels):
    np.savetxt(path, np.transpose([*channels.values()]), header=" ".join(channels), comments="")
    return path


WRITERS = {
    "a.edf": write_edf,
    "a.EDF": write_edf,
    "a.bdf": write_edf,
    "a.fif": lambda path, channels: write_fif(path, channels, 64),
    "a.fif.gz": lambda path, channels: write_fif(path, channels, 64),
    "a.set": write_eeglab,
    "two_files.set": lambda path, channels: write_eeglab(path, channels, fdt=True),
    "a.vhdr": write_brainvision,
    "a.txt": write_text,
}


@pytest.fixture
def text(tmp_path):
    def text(content, *channels):
        (tmp_path / "a.csv").write_text(content, encoding="utf-8")
        return read_eeg(tmp_path / "a.csv", channels, 100)

    return text


@pytest.mark.parametrize("name", WRITERS)
def test_every_format_gives_microvolts_in_order_of_name(tmp_path, name, capsys):
    path = WRITERS[name](tmp_path / name, CHANNELS | {"ECG": wave(1), "Status": wave(2)})
    signal = read_eeg(path, rate=64 if name == "a.txt" else None)
    channels = signal.channels

    assert (channels, signal.rate) == (("c3", "c10", "fp1"), 64)
    np.testing.assert_allclose(signal.values, IN_ORDER, atol=1e-3)
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize(
    ("unit", "microvolts"),
    {"uV": 1, "µV": 1, "uv": 1, "mV": 1e3, "MV": 1e3, "V": 1e6, "nV": 1e-3, "": 1}.items(),
)
def test_units(tmp_path, unit, microvolts):
    signal = read_eeg(write_edf(tmp_path / "a.edf", {"Cz": wave(3)}, unit=unit))
    np.testing.assert_allclose(signal.values[0] / microvolts, wave(3), atol=1e-6)


def test_channels_are_chosen_however_spelt_and_keep_their_own_rate(tmp_path):
    channels = {"EEG Fp1": wave(3), "EDF Annotations": np.zeros(16), "Cz..": wave(5)}
    path = write_edf(tmp_path / "a.edf", channels | {"EMG chin": wave(9, rate=256)})

    assert read_eeg(path).channels == ("cz", "fp1")
    assert read_eeg(path).rate == 64
    np.testing.assert_allclose(read_eeg(path, ["eeg FP1"]).values, [wave(3)], atol=1e-6)
    assert read_eeg(path, ["chin"]).rate == 256
    with pytest.raises(BenchError, match=r"no channel o1\. Its channels are Fp1, Cz"):
        read_eeg(path, ["Cz", "O1"])


def test_other_types_of_channel_are_left_out(tmp_path):
    path = write_fif(tmp_path / "a.fif", CHANNELS, 173.61, ["eeg", "stim", "eog"])
    signal = read_eeg(path)
    channels = signal.channels
    assert (channels, signal.rate) == (("fp1",), 173.61)


def test_resampling_keeps_the_wave(tmp_path):
    signal = read_eeg(write_edf(tmp_path / "a.edf", {"Cz": 9000 + wave(3, rate=100)}), rate=64)
    assert signal.rate == 64
    np.testing.assert_allclose(signal.values[0, 8:-8], 9000 + wave(3)[8:-8], atol=10)


@pytest.mark.parametrize("name", ["a.edf", "a.bdf", "a.fif", "a.fif.gz"])
def test_a_file_cut_anywhere_is_refused(tmp_path, name):
    path = WRITERS[name](tmp_path / name, CHANNELS)
    whole = path.read_bytes()
    # The last two end where a record of the EDF does, and where a buffer of the FIF does.
    for size in [0, 100, 300, len(whole) // 2, len(whole) - 30, len(whole) - 384, len(whole) - 840]:
        path.write_bytes(whole[:size])
        with pytest.raises(BenchError, match=r"truncated|holds EDF"):
            read_eeg(path)


def test_a_recording_that_was_not_closed_must_end_with_a_record(tmp_path):
    path = write_edf(tmp_path / "a.edf", CHANNELS, records=-1)
    assert read_eeg(path).duration == 2
    path.write_bytes(path.read_bytes()[:-2])
    with pytest.raises(BenchError, match="middle of a data record"):
        read_eeg(path)


def test_a_misnamed_or_flat_file_is_refused(tmp_path):
    with pytest.raises(BenchError, match="holds BDF data"):
        read_eeg(write_edf(tmp_path / "a.bdf", CHANNELS).rename(tmp_path / "a.edf"))
    with pytest.raises(BenchError, match="flat"):
        read_eeg(write_edf(tmp_path / "a.edf", {"Cz": np.full(128, 7)}), rate=50)
    with pytest.raises(BenchError, match="no format that is read"):
        read_eeg(tmp_path / "a.mat")


def test_limits(tmp_path, monkeypatch, text):
    path = write_edf(tmp_path / "a.edf", CHANNELS)
    with pytest.raises(BenchError, match="beyond the limit of 250,000,000 values"):
        read_eeg(path, rate=1e9)
    monkeypatch.setattr(eeg_recording, "MAX_VALUES", 200)
    assert read_eeg(path, ["C3"]).channels == ("c3",)
    with pytest.raises(BenchError, match="beyond the limit of 200 values"):
        read_eeg(path)
    monkeypatch.setattr(eeg_text, "MAX_MEGABYTES", 0)
    with pytest.raises(BenchError, match="beyond the limit of 0 MB"):
        text("1\n0\n")


@pytest.mark.parametrize(
    "content",
    [
        "C3,Cz\n1.5,-2\n-3,4\n2,0\n",
        "\ufeffSubject 3, eyes closed\n\nCZ;c3;\n-2;1,5;\n;;\n4;-3;\n0;2;\n",
        '# exported\n"Time (s)"\t"C3"\t"Cz"\n0\t1.5\t−2\n0.01\t-3\t4\n0.02\t2\t0',
        ",C3,Cz,label\n0,1.5,-2,1\n1,-3,4,1\n2,2,0,1\n",
        "# Cz C3\n# 100 Hz, referenced\n-2 1.5\n4 -3\n0 2\n",
        "  C3   Cz\n 1.5   -2\n-3e0    4\n   2    0\n",
    ],
)
def test_plain_text_however_saved(text, content):
    signal = text(content)
    channels = signal.channels
    assert (channels, signal.values.tolist()) == (("c3", "cz"), [[1.5, -3, 2], [-2, 4, 0]])


def test_columns_without_a_header_are_numbered_from_1(text):
    assert text("1 2\n-3 4\n5 0\n", "2").values.tolist() == [[2, 4, 0]]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "holds no numbers"),
        ("1,5\n-2,25\n3,0\n", "two channels, or one with decimal commas"),
        ("1,5\n-2\n3,25\n0\n", "two channels, or one with decimal commas"),
        ("1 5 2 4\n4 2 1 0\n", "more columns than lines"),
        ("1 2\n3 4\n0 1\n5", "1 value on line 4, not 2"),
        ("1 x\n3 4\n0 1\n", "other than numbers on line 1"),
        ("a,b\nn/a,2\n3,4\n0,1\n", "other than numbers on line 2"),
        ("a,b\n#DIV/0!,2\n3,4\n0,1\n", "other than numbers on line 2"),
        ("a,b,c\n1,2,\n3,4,\n0,1,\n", "names 3 columns above 2 columns"),
        ("1\nnan\n0\n", "not finite"),
        ("C3 C3\n1 2\n0 1\n3 4\n", "names a channel twice"),
    ],
)
def test_doubtful_text_is_refused(text, content, cause):
    with pytest.raises(BenchError, match=cause):
        text(content)


def test_a_real_bonn_segment(real_data, tmp_path):
    with zipfile.ZipFile(real_data("bonn") / "Z.zip") as archive:
        name = next(name for name in archive.namelist() if name.endswith("Z001.txt"))
        (tmp_path / "Z001.txt").write_bytes(archive.read(name))
    with pytest.raises(BenchError, match="--eeg-rate"):
        read_eeg(tmp_path / "Z001.txt")
    signal = read_eeg(tmp_path / "Z001.txt", rate=173.61)
    assert signal.values.tolist() == [np.loadtxt(tmp_path / "Z001.txt").tolist()]


@pytest.mark.parametrize("kind", ["EDF", "BDF"])
def test_a_file_of_annotations_is_not_called_damaged(tmp_path, kind):
    path = write_edf(tmp_path / f"stages.{kind}", {f"{kind} Annotations": np.zeros(32)})
    with pytest.raises(BenchError, match=r"^holds only annotations"):
        read_eeg(path)


@pytest.mark.parametrize("rows", ['"0.1", "0.2"\n"0.3", "0.5"\n', '"0.1,0.2"\n"0.3,0.5"\n'])
def test_quotes_around_numbers_or_whole_lines_are_ignored(text, rows):
    assert text(f"C3,C4\n{rows}").values.ravel().tolist() == pytest.approx([0.1, 0.3, 0.2, 0.5])


@pytest.mark.parametrize(
    ("name", "part"), [("a.set", "a.set"), ("two_files.set", "two_files.fdt"), ("a.vhdr", "a.eeg")]
)
def test_truncated_or_missing_values_are_refused(tmp_path, name, part):
    path = WRITERS[name](tmp_path / name, CHANNELS)
    whole = (tmp_path / part).read_bytes()
    for size in [0, 100, len(whole) // 2 + 1, len(whole) - 4]:
        (tmp_path / part).write_bytes(whole[:size])
        with pytest.raises(BenchError, match="truncated"):
            read_eeg(path)
    (tmp_path / part).unlink()
    with pytest.raises(BenchError, match=f"does not exist|lacks a file .*{part}"):
        read_eeg(path)


@pytest.mark.parametrize("length", [{"common": "DataPoints=128"}, {"marker": 120}])
def test_brainvision_cut_between_time_points_is_refused(tmp_path, length):
    path = write_brainvision(tmp_path / "a.vhdr", CHANNELS, **length)
    assert read_eeg(path).duration == 2
    (tmp_path / "a.eeg").write_bytes((tmp_path / "a.eeg").read_bytes()[: 64 * 3 * 4])
    with pytest.raises(BenchError, match="truncated"):
        read_eeg(path)


def test_epochs_are_not_called_damaged(tmp_path):
    with pytest.raises(BenchError, match=r"^is cut into epochs"):
        read_eeg(write_eeglab(tmp_path / "a.set", CHANNELS, trials=2))


def test_a_real_eeglab_file(real_data, tmp_path):
    with zipfile.ZipFile(real_data("ds004504") / "first_minute.zip") as archive:
        signal = read_eeg(Path(archive.extract("sub-001_eeg_chunk_0.set", tmp_path)))
    assert (len(signal.channels), signal.rate, signal.duration) == (19, 95, 15)
    assert 5 < signal.values.std() < 100


def test_openbci_text(tmp_path):
    names = "Sample Index, EXG Channel 0, EXG Channel 1, Other, Other, Timestamp (Formatted)"
    rows = [
        f"{t % 256}, {t % 7}, {t % 5}, 0, 0, 2024-01-09 01:46:{t // 50:02}.5" for t in range(600)
    ]
    path = tmp_path / "a.txt"
    path.write_text("\n".join(["%OpenBCI Raw EXG Data", "%Sample Rate = 250 Hz", names, *rows]))
    with pytest.raises(BenchError, match="no channel known to be EEG: name some with --eeg-chan"):
        read_eeg(path)
    signal = read_eeg(path, ["EXG Channel 0", "EXG Channel 1"])
    assert (signal.rate, signal.values[:, 13].tolist()) == (250, [6, 3])


def test_a_rising_channel_is_read(text):
    content = "C3,C4,Battery\n1,5,1\n2,0,2\n4,3,3\n"
    assert text(content).values.tolist() == [[1, 2, 4], [5, 0, 3]]
    assert text(content, "battery", "c4").channels == ("battery", "c4")


def test_nameless_clocks_and_counters_are_left_out_unless_named(text):
    content = "\n".join(f"{t / 100} {t % 256} {t % 7 * 2}" for t in range(600))
    assert text(content).channels == ("2",)
    assert text(content).acquisition.left_out == ("clock in column 1", "1")
    assert text(content, "1", "2").values[:, 257].tolist() == [1, 10]


def timed(path, name, time):
    path.write_text("\n".join([f"{name};Cz", *(f"{time(n)};{n % 7}" for n in range(1000))]))
    return path


@pytest.mark.parametrize(
    ("name", "time", "rate"),
    [
        ("Time (s)", lambda n: round(n / 256, 2), 256),
        ("Time (s)", lambda n: n / 173.61, 173.61),
        ("time_ms", lambda n: n, 1000),
        ("timeMs", lambda n: n * 50, 20),
        ("time", lambda n: n * 4, 250),
        ("timestamps", lambda n: f"{1.7e9 + n / 128:.3f}".replace(".", ","), 128),
        ("Timestamp", lambda n: 1.7e9 + n // 10 / 25, 250),  # in bursts
        ("", lambda n: n / 500, 500),
        ("When", lambda n: (datetime(2024, 1, 1, 23, 59, 58) + timedelta(0, n / 200)).time(), 200),
    ],
)
def test_the_rate_of_a_time_column(tmp_path, name, time, rate):
    assert read_eeg(timed(tmp_path / "a.csv", name, time)).rate == rate


@pytest.mark.parametrize(
    ("time", "cause"),
    [
        (lambda n: n, "steps of 1, but does not say in what unit"),
        (lambda n: n / 20, "steps of 0.05, but does not say in what unit"),
        (lambda n: n / 250 + 9 * (n > 500), "too uneven"),
    ],
)
def test_doubtful_times_need_the_rate(tmp_path, time, cause):
    path = timed(tmp_path / "a.csv", "time", time)
    with pytest.raises(BenchError, match=f"{cause}.*--eeg-rate"):
        read_eeg(path)
    assert read_eeg(path, rate=250).values.tolist() == [[n % 7 for n in range(1000)]]
