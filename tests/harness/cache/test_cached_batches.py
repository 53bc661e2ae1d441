from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Barrier

import numpy as np
import pytest

from harness import cached_batches
from harness.cache.batches import make_batches_once

BATCHES = []


def letters(texts, skip=0):
    BATCHES.append(sorted(texts))
    return np.array([list(text.encode()) for text in texts[skip:]])


def lengths(texts):
    return map(len, texts)


@pytest.fixture(autouse=True)
def empty_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("BENCH_CACHE_DIR", str(tmp_path))
    BATCHES.clear()


def test_batches_have_one_length_within_the_limit_and_results_keep_their_order():
    texts = ["ab", "longer than six", "c", "de", "ab", "fg", "hi", ""]
    arrays = cached_batches(letters, texts, lengths, 6)
    assert [array.tolist() for array in arrays] == [list(text.encode()) for text in texts]
    assert [list(lengths(batch)) for batch in BATCHES] == [[15], [2, 2, 2], [2], [1], [0]]


def test_only_missing_values_are_measured_and_computed():
    cached_batches(letters, ["ab", "cd"], lengths, 6)
    cached_batches(letters, ["cd", "ef", "ab"], lengths, 6)
    cached_batches(letters, ["ef", "ab"], None, 6)
    assert BATCHES == [["ab", "cd"], ["ef"]]


def test_nothing_is_stored_of_a_batch_with_too_few_results(tmp_path):
    with pytest.raises(ValueError, match="shorter"):
        cached_batches(letters, ["ab", "cd"], lengths, 6, skip=1)
    assert not list(tmp_path.rglob("*.npy"))


def test_workers_share_out_overlapping_batches(tmp_path):
    a, b, c = (tmp_path / name for name in ("aa", "bb", "cc"))
    made, both = [], Barrier(2)

    def write(paths):
        both.wait(timeout=20)  # neither waits for the other before it does its own part
        for path in paths:
            made.append(path)
            path.touch()

    def make(batch):
        return {path for path in make_batches_once([batch], write, Path.exists) if path.exists()}

    with ThreadPoolExecutor(2) as workers:
        assert list(workers.map(make, [[a, b], [b, c]])) == [{a, b}, {b, c}]
    assert sorted(made) == [a, b, c]
