"""What a release stored opens in every later one. `make.py` wrote the folders beside this file."""

import json
import shutil
from pathlib import Path

import pytest
from scratch import bench, importing_from

from harness.leaderboard.assemble import assemble
from harness.leaderboard.entry import Entry
from harness.leaderboard.ledger import ledgers
from harness.leaderboard.verify import changes
from harness.registry import installed
from harness.results.store import Store

STORED = Path(__file__).parent / "1"
EXPECTED = json.loads((STORED / "expected.json").read_bytes())


@pytest.fixture
def stored(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(STORED, tmp_path / "stored"))
    with importing_from(tmp_path):
        yield Path.cwd()


def assert_scores(entry, expected):
    for metric, per_seed in expected[entry.record.identity.model].items():
        assert entry.summary.scores[metric].per_seed == pytest.approx(per_seed, abs=3e-6), metric


def test_a_results_folder_gives_the_same_predictions_and_scores(stored):
    store = Store(stored / "results")
    runs = store.runs()
    outputs = {
        f"{store.folder(run.record.identity).relative_to(store.root).as_posix()}"
        f"/seed{seed}-fold{fold}.unit.json": unit.output
        for run in runs
        for (seed, fold), unit in run.units.items()
    }
    assert outputs == EXPECTED["outputs"]

    by_data = {board.rpartition("-")[2]: rows for board, rows in EXPECTED["scores"].items()}
    not_retracted = [run for run in runs if run.record.identity.model != "features_svm"]
    assert len(not_retracted) == 7
    for run in not_retracted:
        assert_scores(Entry.of(run), by_data[run.record.identity.data_fingerprint[:8]])


def test_published_boards_keep_their_rows_scores_history_and_verdicts(stored):
    boards = {}
    for ledger in ledgers(stored / "leaderboards"):
        board = assemble(ledger.entries[0].board, ledger.entries, ledger.history, ledger.tests)
        boards[board.folder], expected = board, EXPECTED["scores"][board.folder]
        assert {row.identity.model for row in board.rows} == expected.keys()
        assert len(board.pairs) == len(expected) * (len(expected) - 1) // 2
        assert len(board.history) >= len(board.rows)
        assert len(ledger.tests) == (board.access == "own")
        for entry in ledger.current:
            assert_scores(entry, expected)
            assert entry.record.identity.version == 1
            assert set(changes(entry, installed())) <= {"version"}  # which a release may raise

    assert boards.keys() == EXPECTED["scores"].keys()
    withdrawn = [row.status for board in boards.values() for row in board.withdrawn]
    assert sorted(withdrawn) == ["retracted", "superseded"]


def test_old_runs_count_as_published_and_only_withheld_rows_are_scored_again(stored, capsys):
    """Their keys and row ids are what they were."""
    before = ledgers(stored / "leaderboards")
    assert "already published" in bench(capsys, "leaderboard", "publish")
    for old, new in zip(before, ledgers(stored / "leaderboards"), strict=True):
        withheld = [row for row in old.current if row.stored_summary]
        assert new.history[: len(old.history)] == old.history
        assert len(new.history) == len(old.history) + len(withheld)
        assert {row.key: row.scores for row in new.current} == {
            row.key: row.scores for row in old.current
        }
        assert all(row.chance for row in new.current)


@pytest.mark.parametrize("name", EXPECTED["models"])
def test_a_saved_model_predicts_the_same_with_no_flag_and_no_caveat(name, stored, capsys):
    expected = EXPECTED["models"][name]
    found = json.loads(bench(capsys, "predict", *expected["arguments"], "--json"))

    assert found["caveats"] == []
    for now, then in zip(found["predictions"], expected["predictions"], strict=True):
        numbers = "probabilities" if "probabilities" in then else "prediction"
        assert now[numbers] == pytest.approx(then[numbers], abs=1e-4)


def test_a_saved_model_without_probes_is_refused_once_its_version_or_file_changes(
    stored, capsys, monkeypatch
):
    models = installed().models.specs
    monkeypatch.setitem(models, "tfidf_logreg", models["tfidf_logreg"].replace(version=99))
    source = stored / "inputs" / "own_model.py"
    source.write_text(source.read_text().replace("/ 2", "/ 3"))

    for name, cause in [("estimator", "version 1 and is now 99"), ("file", "its file or")]:
        words = "predict", *EXPECTED["models"][name]["arguments"]
        assert cause in bench(capsys, *words, status=2)
        assert "CHANGED CODE" in bench(capsys, *words, "--allow-changed-code")
