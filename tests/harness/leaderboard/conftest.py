import gzip
from dataclasses import dataclass
from pathlib import Path

import pytest
import simulated

from harness.cli import main
from harness.leaderboard import build, folders
from harness.registry import Registry
from harness.results.store import Store


@dataclass
class Project:
    """A working folder, with `results` and `leaderboards` at their default places."""

    root: Path
    capsys: pytest.CaptureFixture

    def bench(self, *words, status=0):
        """All that the command prints."""
        found = main(words)
        printed = "".join(self.capsys.readouterr())
        assert found == status, printed
        return printed

    def store(self, *runs, results="results"):
        simulated.save(Store(self.root / results), *runs)

    def publish(self, *runs, results="results", status=0):
        self.store(*runs, results=results)
        return self.bench("leaderboard", "publish", "--results", results, status=status)

    def install(self, monkeypatch):
        """Make what has been published the boards that came with bench."""
        (self.root / "leaderboards").rename(self.root / "installed_boards")
        monkeypatch.syspath_prepend(self.root)

    def boards(self):
        return build.read_boards(self.root / "leaderboards")

    def file(self, pattern):
        (path,) = self.root.glob(f"leaderboards/*/*/{pattern}")
        return path

    def published(self):
        """The bytes of every published file, unpacked."""
        files = (path for path in self.root.glob("leaderboards/**/*") if path.is_file())
        return {
            path: gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
            for path in files
        }


@pytest.fixture
def project(tmp_path, monkeypatch, capsys):
    """Without the boards of the built-in tasks' reported results, or the installed ones."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(build, "built_in", Registry)
    monkeypatch.setattr(folders, "INSTALLED", "installed_boards")
    return Project(tmp_path, capsys)
