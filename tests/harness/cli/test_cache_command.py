import json
import os
import time
import zipfile

import numpy as np
import pytest

from harness import BenchError, cached_features, read_audio, write_stand_in_audio
from harness.cache.files import make_folder_once
from harness.cli import main
from harness.io.archives import unpack
from harness.transcription.whisper import WhisperTranscripts

HASH = "0123456789abcdef" * 2


def length(text):
    return np.array([len(text)])


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("BENCH_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("BENCH_CONFIG_DIR", str(tmp_path / "config"))
    return tmp_path / "cache"


@pytest.fixture
def bench(cache, capsys):
    """How many entries of each kind the command reports."""

    def call(*words):
        assert main(["cache", "--json", *words]) == 0
        kinds = json.loads(capsys.readouterr().out)["kinds"]
        return {kind["kind"]: kind["entries"] for kind in kinds if kind["entries"]}

    return call


def put(path, text="mine"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def download(cache, name="open"):
    return make_folder_once(cache / "corpora" / name, lambda draft: put(draft / "a.csv", "12345"))


@pytest.fixture
def filled(cache, tmp_path):
    cached_features(length, ["a", "bb"])
    download(cache)
    with zipfile.ZipFile(tmp_path / "corpus.zip", "w") as archive:
        archive.writestr("a/b.txt", "text")
    unpack(tmp_path / "corpus.zip")
    write_stand_in_audio(tmp_path / "a.wav", np.sin(np.arange(800)) / 2, 8000)
    whisper = type("Whisper", (), {"source": "tiny", "language": "de"})
    put(WhisperTranscripts._path(whisper, read_audio(tmp_path / "a.wav")))
    return {"features": 2, "transcripts": 1, "downloads": 1, "unpacked": 1, "notes": 2}


def test_it_shows_each_kind_with_its_size_and_cost(filled, bench, capsys):
    assert bench() == filled
    main(["cache"])
    [line] = [line for line in capsys.readouterr().out.splitlines() if line.startswith("downloads")]
    assert "5 bytes" in line
    assert "needs the network" in line


def test_what_is_dear_goes_only_if_named_and_a_dry_run_removes_nothing(filled, bench, cache):
    cheap = {"features": 2, "unpacked": 1, "notes": 2}
    assert bench("prune", "--dry-run") == cheap
    assert bench() == filled
    assert bench("prune") == cheap
    assert bench() == bench("prune", "downloads", "transcripts") != {}
    assert bench() == {}
    assert not [path for path in cache.rglob("[!.]*") if path.is_file()]
    assert not list((cache / "features").iterdir())
    assert (download(cache) / "a.csv").exists()


def test_pruning_by_age_leaves_the_young(filled, bench, cache):
    then = time.time() - 10 * 86_400
    os.utime(next(cache.rglob("*.npy")), (then, then))

    assert bench("prune", "--older-than", "11") == {}
    assert bench("prune", "--older-than", "9") == {"features": 1}
    assert bench() == filled | {"features": 1}


def test_nothing_of_the_users_is_touched(filled, bench, cache, tmp_path):
    mine = [
        put(cache / name)
        for name in (
            *("thesis.tex", "features/mine.npy", f"features/mine/{HASH}.npy", "notes/a/b.json"),
            *("transcripts/S001.txt", "corpora/adress/S001.cha", "unpacked/a/b/c.txt"),
            *("checks/a.wav", "results/bonn/strict/majority-1/run.json"),
        )
    ]
    mine.append(put(next((cache / "features").glob("length-*")) / "results" / "run.json"))
    mine.append(put(download(cache, "added_to") / "labels.csv"))
    mine.append(put(download(cache, "edited") / "a.csv", "54321"))
    os.utime(mine[-1], (1, 1))
    mine.append(download(cache, "recorded") / "a.csv")
    put(tmp_path / "config" / "corpora" / "recorded", str(mine[-1].parent))

    assert bench("prune", *filled, "checks") == filled
    assert all(path.exists() for path in mine)


def test_a_download_in_the_data_folder_is_the_users(bench, cache, monkeypatch):
    monkeypatch.setenv("BENCH_DATA_DIR", str(download(cache).parent))
    assert bench("prune", "downloads") == {}


def test_a_unit_whose_features_are_pruned_fails_and_can_be_repeated(bench):
    features = cached_features(length, ["a", "bb"])
    bench("prune")

    with pytest.raises(BenchError, match="Repeat the command"):
        list(features)
    assert np.concatenate(cached_features(length, ["a", "bb"])).tolist() == [1, 2]


def test_an_unknown_kind_removes_nothing(filled, bench, capsys):
    assert main(["cache", "prune", "features", "download"]) == 2
    assert "Did you mean downloads?" in capsys.readouterr().err
    assert bench() == filled
