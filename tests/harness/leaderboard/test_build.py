import gzip
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from simulated import metric, run

from harness.leaderboard import build
from harness.leaderboard.board import FORMAT, rounded
from harness.registry import Registry, built_in, installed

CHECK = "leaderboard", "build", "--check"

# Builds, and says which heavy libraries that took.
ELSEWHERE = """
import sys
from harness.cli import main
main(["leaderboard", "build"])
print({"torch", "sklearn", "datasets", "huggingface_hub"} & set(sys.modules))
"""


def test_another_process_builds_the_same_bytes_from_the_rows_alone(project):
    elsewhere = {"task": "closed"}
    project.publish(
        run("a", 0.9),
        run("b"),
        *(run(name, access="restricted", identity=elsewhere) for name in "ab"),
    )
    before = project.published()
    # These will list the built-in tasks and claims too.
    for overview in "README.md", "index.html", "models.html", "claims.md", "claims.html":
        del before[project.root / "leaderboards" / overview]
    shutil.rmtree(project.root / "results")
    for path in before:
        if path.name != "ledger.json" and path.suffix != ".gz":
            path.unlink()
    environment = os.environ | {"PYTHONHASHSEED": "7", "TZ": "Pacific/Apia", "LC_ALL": "C"}
    printed = subprocess.check_output([sys.executable, "-c", ELSEWHERE], env=environment, text=True)
    assert printed.endswith("set()\n")
    assert before.items() <= project.published().items()


@pytest.mark.parametrize("name", build.GENERATED)
def test_check_fails_on_an_edited_board_and_writes_nothing(project, name):
    project.publish(run("a"))
    project.bench(*CHECK)
    path = project.file(name)
    path.write_text(edited := path.read_text().replace("8", "9"))
    assert path.name in project.bench(*CHECK, status=1)
    assert path.read_text() == edited
    project.bench("leaderboard", "build")
    project.bench(*CHECK)


@pytest.fixture
def clone(project, monkeypatch):
    """The files that git keeps of a board with rows, of a withdrawn one, and of blank ones."""
    plugins = Registry()
    plugins.tasks.specs |= {name: built_in().tasks[name] for name in ("bonn", "usoms_valence")}
    monkeypatch.setattr(build, "built_in", lambda: plugins)
    project.publish(run("a", seeds=1, identity={"task": "bonn"}), run("b", seeds=1))
    (row,) = project.root.glob("leaderboards/toy/*/rows/*")
    project.bench("leaderboard", "retract", row.name.partition(".")[0], "--reason", "A leak")
    shutil.copy(Path(__file__).parents[3] / ".gitignore", project.root)
    subprocess.run(["git", "init", "--quiet"], check=True)
    subprocess.run(["git", "clean", "--quiet", "-dfX", "leaderboards"], check=True)
    return project


def test_a_clone_holds_only_what_is_committed_and_check_needs_no_more(clone):
    kept = clone.published()
    assert {path.name for path in kept if path.suffix != ".gz"} == {
        *("README.md", "claims.md", "ledger.json", "board.md", "board.json")
    }
    assert len(kept) == 2 + 2 * 4
    clone.bench(*CHECK)
    assert clone.published() == kept
    pages = [path for path in kept if path.suffix == ".md"]
    links = [p.parent / link for p in pages for link in re.findall(r"\]\((.+?)\)", p.read_text())]
    assert (len(links), all(link.is_file() for link in links)) == (3, True)
    assert "Ilias 2024" in clone.bench("leaderboard", "show", "--task", "bonn")

    for path in pages:
        path.unlink()
    assert clone.bench(*CHECK, status=1).count(".md") == 4


def test_a_model_that_leaves_the_boards_loses_its_page_but_the_users_pages_stay(project):
    mine = project.root / "leaderboards/models/b.html"
    mine.parent.mkdir(parents=True)
    mine.write_text("Mine")
    project.publish(run("a", seeds=1))
    assert mine.with_name("a.html").exists()
    project.bench("leaderboard", "retract", project.boards()[0].rows[0].id, "--reason", "A leak")
    assert list(mine.parent.iterdir()) == [mine]
    assert "not generated" in project.publish(run("b", seeds=1), status=2)
    assert mine.read_text() == "Mine"


def test_a_board_without_a_ledger_is_stale_and_other_files_are_left(project):
    project.publish(run("a"))
    invented = project.root / "leaderboards/toy/other-v1/board.md"
    mine = project.root / "leaderboards/toy/notes/board.md"
    for path in (invented, mine):
        path.parent.mkdir()
        path.write_text("| 1 | me | 100 |")
    assert "other-v1" in project.bench(*CHECK, status=1)
    project.bench("leaderboard", "build")
    assert (invented.parent.exists(), mine.exists()) == (False, True)


def test_a_readme_of_the_users_own_is_not_overwritten(project):
    (project.root / "README.md").write_text("Mine")
    assert "not generated" in project.bench("leaderboard", "build", "--published", ".", status=2)
    assert (project.root / "README.md").read_text() == "Mine"


def test_an_edited_or_missing_row_is_an_error(project):
    project.publish(run("a", access="restricted"))
    path = project.file("rows/*")
    path.write_bytes(gzip.compress(gzip.decompress(path.read_bytes()).replace(b"0.8", b"0.9")))
    assert "changed after it was published" in project.bench(*CHECK, status=2)
    path.unlink()
    assert "missing" in project.bench(*CHECK, status=2)


def test_a_later_format_asks_for_an_upgrade(project):
    project.publish(run("a"))
    project.file("ledger.json").write_text(json.dumps({"format": FORMAT + 1}))
    assert "upgrade bench" in project.bench(*CHECK, status=2)


def test_a_users_metric_and_gits_line_ends_do_not_make_a_board_stale(project, monkeypatch):
    project.publish(run("a"))
    monkeypatch.setitem(installed().metrics.specs, "mine", metric("uar").replace(name="mine"))
    page = project.file("board.md")
    page.write_bytes(page.read_bytes().replace(b"\n", b"\r\n"))
    project.bench(*CHECK)


def test_rounding_hides_the_last_bits_even_between_two_roundings():
    assert len({rounded(1 / 128 + error) for error in (-1e-15, 0, 1e-15)}) == 1
    assert json.dumps(rounded({"a": [-1e-17]})) == '{"a": [0.0]}'
