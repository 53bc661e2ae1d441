import hashlib
import json
import shlex
import shutil
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from types import SimpleNamespace

import pytest

from harness import SYNTHETIC_MARK, Download
from harness.cli import data, main
from harness.registry import installed
from harness_plugins.tasks.planting import COMMON_WORDS, PLANTED_WORDS

TASK = "depression_severity"
TABLE = "Reddit_depression_dataset.csv"


@pytest.fixture
def bench(capsys, tmp_path, monkeypatch):
    monkeypatch.setenv("BENCH_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("BENCH_CONFIG_DIR", str(tmp_path / "config"))

    def call(*words, status=0):
        assert main(["data", *map(str, words)]) == status
        return capsys.readouterr()

    return call


@pytest.fixture
def corpus(bench, tmp_path):
    assert "SYNTHETIC" in bench("synth", TASK, tmp_path / "posts").out
    return tmp_path / "posts"


@pytest.fixture
def served(corpus, monkeypatch):
    """The task downloads its stand-in from this computer."""
    handler = partial(SimpleHTTPRequestHandler, directory=corpus)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        checksum = hashlib.sha256((corpus / TABLE).read_bytes()).hexdigest()
        item = Download(f"http://127.0.0.1:{server.server_port}/{TABLE}", TABLE, checksum)
        task = installed().tasks[TASK]
        task = task.replace(corpus=task.corpus.model_copy(update={"downloads": (item,)}))
        monkeypatch.setattr(data, "registry", lambda: SimpleNamespace(tasks={TASK: task}))
        monkeypatch.setenv("BENCH_OFFLINE", "0")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield corpus / TABLE
        server.shutdown()


def test_check_says_what_a_corpus_holds(bench, corpus):
    found = json.loads(bench("check", TASK, "--data", corpus, "--json").out)
    assert (found["n_samples"], found["n_groups"], found["synthetic"]) == (130, 124, True)
    assert sum(found["class_counts"].values()) == 130
    assert found["protocols"] == ["strict", "published"]
    printed = bench("check", TASK, "--data", corpus).out
    assert "SYNTHETIC" in printed
    assert found["data_fingerprint"] in printed


def test_check_without_test_labels_describes_the_training_set(bench, tmp_path):
    bench("synth", "adresso", tmp_path / "speech")
    (tmp_path / "speech/ADReSSo21/task1.csv").unlink()
    printed = bench("check", "adresso", "--data", tmp_path / "speech", "--json")
    assert [json.loads(printed.out)[key] for key in ("protocols", "n_samples")] == [["cv"], 56]
    assert "`--protocol cv`" in printed.err


def test_synth_suggests_a_command_that_a_shell_reads_as_meant(bench, tmp_path):
    folder = tmp_path / "my posts; $HOME"
    suggested = bench("synth", TASK, folder).out.partition("Try: ")[2]
    assert shlex.split(suggested)[-2:] == ["--data", str(folder)]


def test_synth_writes_into_no_folder_that_holds_anything(bench, corpus):
    (corpus / TABLE).write_text("mine")
    assert "not an empty folder" in bench("synth", TASK, corpus, status=2).err
    assert (corpus / TABLE).read_text() == "mine"


def test_add_records_a_corpus_and_keeps_it_when_a_bad_one_is_offered(bench, corpus, tmp_path):
    assert f"`bench data add {TASK} PATH`" in bench("check", TASK, status=2).err
    bench("add", TASK, corpus)
    (tmp_path / "empty").mkdir()
    assert f"{TABLE} is missing" in bench("add", TASK, tmp_path / "empty", status=2).err
    assert "130 in 124 groups" in bench("check", TASK).out
    shutil.rmtree(corpus)
    assert "which is gone" in bench("check", TASK, status=2).err


def test_fetch_shows_the_terms_and_keeps_the_corpus(bench, served, monkeypatch):
    printed = bench("fetch", TASK)
    assert "Terms: Under no licence" in printed.err
    assert "130 in 124 groups" in printed.out
    monkeypatch.setenv("BENCH_OFFLINE", "1")
    assert "130 in 124 groups" in bench("check", TASK).out


def test_fetch_keeps_nothing_with_a_wrong_checksum(bench, served, monkeypatch):
    served.write_text("text,label\n")
    assert "checksum" in bench("fetch", TASK, status=2).err
    monkeypatch.setenv("BENCH_OFFLINE", "1")
    assert "is not on this computer" in bench("check", TASK, status=2).err


def test_fetch_obeys_offline(bench, served, monkeypatch):
    monkeypatch.setenv("BENCH_OFFLINE", "1")
    assert "BENCH_OFFLINE forbids" in bench("fetch", TASK, status=2).err


def test_fetch_says_how_to_obtain_a_restricted_corpus(bench):
    assert "Join DementiaBank" in bench("fetch", "adress", status=2).err


def test_audit_reports_repeats_and_leaks_and_quotes_nothing(bench, corpus):
    document = bench("audit", TASK, "--data", corpus, "--json").out
    found = json.loads(document)
    assert sorted(copies["conflicting"] for copies in found["duplicates"]) == [False] * 5 + [True]
    assert found["leaks"]["strict"]["crossing_groups"] == 0
    assert found["leaks"]["published"]["crossing_groups"] > 0
    printed = bench("audit", TASK, "--data", corpus).out
    assert "Contents that repeat: 6, 1 with conflicting labels" in printed
    assert f"conflict: {TABLE}, row " in printed
    for word in (SYNTHETIC_MARK, *PLANTED_WORDS, *COMMON_WORDS[-9:]):
        assert word not in (document + printed).lower()
