import pickle
import tempfile
import tracemalloc

import numpy as np
import pytest
from eeg_files import noise, wave, write_edf

from harness import BenchError, Signal
from harness.io import scratch
from harness.io.eeg_file import read_eeg

VALUES = np.array([noise(seed, 256, 100) for seed in range(2)])


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    (folder := tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


@pytest.fixture
def path(tmp_path, temporary):
    return write_edf(tmp_path / "a.edf", {"C3": VALUES[0], "C4": VALUES[1]}, seconds=100)


def test_long_recordings_take_no_memory_and_travel_light(path, temporary):
    read_eeg(path)  # for the imports
    tracemalloc.start()
    signals = [read_eeg(path) for _ in range(5)]
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held < VALUES.nbytes
    pickled = pickle.dumps(signals[0].excerpt(1, 99))
    assert len(pickled) < 2000
    np.testing.assert_allclose(pickle.loads(pickled).values, VALUES[:, 256:-256], atol=1e-9)
    assert signals[0].digest == Signal(signals[0].values, 256).digest
    assert not signals[0].values.flags.writeable
    del signals
    assert not [*temporary.iterdir()]


def test_a_worker_elsewhere_reads_the_file_again_unless_it_has_changed(path, temporary):
    signal = read_eeg(path, rate=200).band_limited(40).excerpt(3, 9)
    pickled, values = pickle.dumps(signal), signal.values.copy()
    del signal
    assert not [*temporary.iterdir()]
    assert np.array_equal(pickle.loads(pickled).values, values)

    write_edf(path, {"C3": VALUES[1], "C4": VALUES[0]}, seconds=100)
    with pytest.raises(BenchError, match="has changed") as error:
        _ = pickle.loads(pickled).values
    assert path.name not in str(error.value)


def test_without_a_temporary_folder_values_stay_in_memory(path, temporary):
    temporary.rmdir()
    np.testing.assert_allclose(read_eeg(path).values, VALUES, atol=1e-9)


def test_values_in_use_keep_few_files_open(path, monkeypatch):
    monkeypatch.setattr(scratch, "MAX_OPEN_FILES", 2)
    held = [signal.values for signal in [read_eeg(path) for _ in range(5)]]
    assert [values.flags.owndata for values in held] == [False, False, True, True, True]


def test_an_excerpt_is_the_same_whether_cut_first_or_last(path):
    first = read_eeg(path).excerpt(10, 12).resampled(128).band_limited(40)
    last = read_eeg(path, rate=128).band_limited(40).excerpt(10, 12)
    assert (first.digest, first.bandwidth, first.duration) == (last.digest, 40, 2)
    assert first.digest != first.whole.digest


def test_band_limiting_keeps_what_lies_below():
    signal = Signal(9000 + wave(10, 256) + wave(60, 256), 256)
    assert signal.bandwidth is None
    kept = signal.band_limited(50).values[0]
    np.testing.assert_allclose(kept[64:-64], 9000 + wave(10, 256)[64:-64], atol=2)
