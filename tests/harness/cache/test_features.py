import mmap
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Barrier

import numpy as np
import pytest
from filelock import FileLock
from psutil import Process

from harness import Signal, cached_features
from harness.cache.array_file import MAPPED_BYTES, MAX_MAPPED
from harness.cache.files import FINE_TICK, make_files_once

CALLS = []
BOTH = Barrier(2)


def lengths(text, scale):
    CALLS.append(text)
    return np.array([len(text) * scale])


@pytest.fixture(autouse=True)
def _empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("BENCH_CACHE_DIR", str(tmp_path))
    CALLS.clear()


def test_a_feature_is_computed_once_for_each_content_and_options():
    assert np.stack(cached_features(lengths, ["a", "bb", "a"], scale=1)).tolist() == [[1], [2], [1]]
    assert cached_features(lengths, ["bb"], scale=1)[0] == 2
    assert cached_features(lengths, ["bb"], scale=3)[0] == 6
    assert CALLS == ["a", "bb", "bb"]


@pytest.mark.parametrize("length", [3, MAPPED_BYTES // 2])
@pytest.mark.parametrize(
    "altered",
    [
        lambda content: bytes(len(content)),
        lambda content: content[:128] + bytes(len(content) - 128),
        lambda content: content[:-6] + bytes([content[-6] ^ 1]) + content[-5:],
        lambda content: content.replace(b"<f4", b"<i4", 1),
    ],
    ids=["zeroed", "values zeroed", "one bit", "header"],
)
def test_a_file_altered_at_the_same_size_is_computed_again(tmp_path, altered, length, monkeypatch):
    cached_features(ramp, [length])
    [path] = tmp_path.rglob("*.npy")
    time.sleep(FINE_TICK)
    monkeypatch.setattr("harness.cache.array_file.COARSE_TICK", 0)
    cached_features(ramp, [length])  # now this process remembers the file as intact
    path.write_bytes(altered(path.read_bytes()))

    np.testing.assert_array_equal(cached_features(ramp, [length])[0], ramp(length), strict=True)


@pytest.mark.parametrize("kept", [0, 5, 9, 40, 128, -3])
def test_a_file_cut_anywhere_is_computed_again(tmp_path, kept):
    cached_features(lengths, ["a"], scale=1)
    [path] = tmp_path.rglob("*.npy")
    path.write_bytes(path.read_bytes()[:kept])

    assert cached_features(lengths, ["a"], scale=1)[0] == 1


def test_features_that_are_not_finite_are_an_error():
    with pytest.raises(FloatingPointError, match="lengths gave"):
        cached_features(lengths, ["a"], scale=np.nan)


def test_a_function_that_may_hold_fitted_state_is_refused():
    with pytest.raises(TypeError, match="may hold state"):
        cached_features(lambda text: np.zeros(1), ["a"])


def ramp(length):
    return np.arange(length, dtype="f4")


def doubled(array):
    CALLS.append(len(array))
    return 2 * array


def itself(array):
    return array


LARGE = MAPPED_BYTES // 4


@pytest.mark.parametrize(
    "array",
    [np.array(2.5), np.empty((0, 3)), np.array([True]), np.arange(6).reshape(2, 3).T, ramp(LARGE)],
)
def test_any_array_comes_back_as_it_was(array):
    np.testing.assert_array_equal(cached_features(itself, [array])[0], array, strict=True)


@pytest.mark.parametrize("length", [3, LARGE])
def test_what_a_model_writes_to_its_features_reaches_nobody_else(length):
    features = cached_features(ramp, [length])
    mine, theirs = features[0], features[0]
    mine[:] = -1

    assert theirs[2] == features[0][2] == cached_features(ramp, [length])[0][2] == 2


@pytest.mark.skipif(sys.platform == "win32", reason="counts file descriptors")
def test_large_features_are_mapped_with_a_bounded_number_of_descriptors():
    features, before = cached_features(ramp, [LARGE] * (MAX_MAPPED + 20)), Process().num_fds()
    held = list(features)

    assert isinstance(held[0].base, mmap.mmap)
    assert Process().num_fds() - before <= MAX_MAPPED
    assert all(array[-1] == LARGE - 1 for array in held)
    held.clear()
    assert isinstance(features[0].base, mmap.mmap)


def test_features_of_features_follow_their_source_and_are_found_without_reading_it(monkeypatch):
    def chain(scale):
        return cached_features(doubled, cached_features(lengths, ["a", "bb"], scale=scale))

    assert np.concatenate([*chain(1), *chain(3)]).tolist() == [2, 4, 6, 12]
    monkeypatch.setattr("harness.cache.features.read_array", None)
    assert len(chain(3)) == 2
    assert CALLS == ["a", "bb", 1, 1] * 2


def in_step(text):
    """Returns only once another worker is computing too."""
    CALLS.append(text)
    BOTH.wait(timeout=20)
    return np.array([len(text)])


def test_workers_share_out_a_cold_cache():
    texts = ["a", "bb"]  # their hashes fall under different locks
    with ThreadPoolExecutor(2) as workers:
        seen = list(workers.map(lambda _: np.stack(cached_features(in_step, texts)), range(2)))

    assert sorted(CALLS) == texts
    assert [each.tolist() for each in seen] == [[[1], [2]]] * 2


def test_what_another_worker_gave_up_on_is_made_last(tmp_path):
    wanted = {tmp_path / name: name for name in ("aa", "bb")}
    making = make_files_once(wanted, Path.write_text, Path.exists)
    with FileLock(tmp_path / ".aa.lock"):
        assert next(making) == "bb"

    assert list(making) == ["aa"]
    assert (tmp_path / "aa").read_text() == "aa"


def at_cz(signal):
    return signal.with_channels(["Cz"]).values[0]


def test_equal_signals_whose_channels_have_other_names_have_their_own_features():
    signals = [Signal([[0, 1], [2, 3]], 256, channels=c) for c in (["Cz", "Pz"], ["Pz", "Cz"])]
    assert np.stack(cached_features(at_cz, signals)).tolist() == [[0, 1], [2, 3]]
