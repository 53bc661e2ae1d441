import hashlib
import shutil
import sys
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from harness.errors import UnavailableError
from harness.io.download import download, downloaded, members_checksum
from harness.io.files import CorpusFiles
from harness.specs.download import Download

BODY = b"text,label\n" * 100
SERVED = {"/table": BODY, "/cut": BODY}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.path not in SERVED:
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Length", str(len(SERVED[self.path])))
        self.end_headers()
        self.wfile.write(SERVED[self.path][: 50 if self.path == "/cut" else None])

    def log_message(self, *_):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.setenv("BENCH_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("BENCH_OFFLINE", "0")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as loopback:
        threading.Thread(target=loopback.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{loopback.server_port}"
        loopback.shutdown()


@pytest.fixture
def table(server):
    return Download(f"{server}/table", "table.csv", hashlib.sha256(BODY).hexdigest())


def test_a_download_is_kept_and_then_needs_no_network(table, monkeypatch, capsys):
    assert downloaded("posts") is None
    folder = download("posts", [table])
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == {"table.csv": BODY}
    assert capsys.readouterr() == ("", f"Downloading {table.url}\n")
    monkeypatch.setenv("BENCH_OFFLINE", "1")
    assert download("posts", [table]) == downloaded("posts") == folder


def test_a_download_without_a_checksum_is_kept_only_if_whole(server, table):
    with pytest.raises(UnavailableError, match="Connection broken"):
        download("posts", [replace(table, url=f"{server}/cut", sha256=None)])
    assert (download("posts", [replace(table, sha256=None)]) / "table.csv").read_bytes() == BODY


def test_a_terminal_gets_a_progress_bar(table, monkeypatch, capsys):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    download("posts", [table])
    assert "100%" in capsys.readouterr().err


def test_offline_forbids_it(table, monkeypatch):
    monkeypatch.setenv("BENCH_OFFLINE", "1")
    with pytest.raises(UnavailableError, match="BENCH_OFFLINE"):
        download("posts", [table])


@pytest.mark.parametrize(
    ("route", "cause"), [("cut", "Connection broken"), ("gone", "404"), ("table", "checksum")]
)
def test_a_failure_leaves_nothing_and_can_be_retried(server, table, tmp_path, route, cause):
    with pytest.raises(UnavailableError, match=cause):
        download("posts", [table, Download(f"{server}/{route}", "second.csv", "0" * 64)])
    assert downloaded("posts") is None
    assert not list(tmp_path.rglob("*.csv"))
    assert (download("posts", [table]) / "table.csv").read_bytes() == BODY


def test_a_repacked_archive_passes_and_an_altered_one_does_not(server, tmp_path, monkeypatch):
    def publish(name, files):
        (tmp_path / name).mkdir()
        for file_name, text in files.items():
            (tmp_path / name / file_name).write_text(text)
        archive = shutil.make_archive(tmp_path / name, "gztar", tmp_path, name)
        monkeypatch.setitem(SERVED, f"/{name}", Path(archive).read_bytes())
        return f"{server}/{name}"

    url = publish("first", {"a.txt": "one", "b.txt": "two"})
    members = r"\w+\.txt"
    source = Download(url, "c.tar.gz", members_checksum(tmp_path / "first", members), members)
    altered = publish("altered", {"a.txt": "one", "b.txt": "two", "c.txt": "two"})
    with pytest.raises(UnavailableError, match="checksum"):
        download("posts", [replace(source, url=altered)])
    repacked = publish("repacked", {"y.txt": "two", "z.txt": "one", "README.md": "new"})
    assert len(CorpusFiles(download("posts", [replace(source, url=repacked)])).find(members)) == 2
