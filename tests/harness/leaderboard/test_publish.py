import gzip
import json
import shutil
from dataclasses import replace

import pytest
from simulated import run

from harness.leaderboard.row_file import scrubbed
from harness.results.records import FailureRecord
from harness.results.store import Store


def incomplete():
    whole = run("a")
    return replace(whole, units={at: unit for at, unit in whole.units.items() if at != (1, 1)})


@pytest.mark.parametrize(
    ("refused", "reason"),
    [
        (run("a", synthetic=True), "synthetic"),
        (run("a", identity={"profile": "smoke"}), "smoke"),
        (run("a", identity={"split": "validation"}), "validation"),
        (incomplete(), "lacks 1 unit"),
    ],
)
def test_what_is_no_result_is_refused(project, refused, reason):
    assert reason in project.publish(refused, status=2)
    assert not project.published()
    assert reason in project.publish(run("b"), status=1)
    assert [row.name for row in project.boards()[0].rows] == ["b"]


@pytest.mark.parametrize("access", ["open", "restricted", "own"])
def test_nothing_private_is_published(project, access):
    overrides = {"cache": "/home/secret user/x.csv", "also": [r"C:\secret\x.wav", "~/secret"]}
    result = run("a", access=access, overrides=overrides, backbones=["ggml:/opt/secret.bin"])
    store = Store(project.root / "results")
    store.save_unit(result.record.identity, result.units[0, 0], {"notes.txt": "secret artifact"})
    failure = FailureRecord(seed=0, fold=1, error="secret failure", traceback="secret.py")
    project.store(result)
    store.save_failure(result.record.identity, failure)
    project.bench("leaderboard", "publish")
    everything = b"".join(project.published().values())
    assert b"secret" not in everything
    assert str(project.root).encode() not in everything


@pytest.mark.parametrize("text", [r"\b\w+\b", "https://example.org/a", "org/model@1f", "a / b"])
def test_what_is_no_path_is_kept(text):
    assert scrubbed(text) == text


@pytest.mark.parametrize(
    ("access", "shown"), [("open", True), ("restricted", False), ("own", False)]
)
def test_only_an_open_corpus_publishes_labels_and_predictions(project, access, shown):
    result = run("a", access=access, seeds=1)
    result.units[0, 0].output[0] = [0.45678, 0.54322]
    project.publish(result)
    everything = b"".join(project.published().values())
    assert (b"0.54322" in everything) == shown
    assert (b"0,1,0,1,0,1" in everything) == shown
    row = json.loads(gzip.decompress(project.file("rows/*").read_bytes()))
    assert any(any(fold.values()) for fold in row["record"]["truth"]) == shown
    assert any(unit["output"] for unit in row["units"]) == shown


def test_a_private_reliability_diagram_shows_no_single_prediction(project):
    project.publish(run("a", access="restricted", seeds=1, samples=22))
    counts = [each.count for each in project.boards()[0].rows[0].reliability]
    assert min(counts) >= 5
    assert sum(counts) < 22


@pytest.mark.parametrize("access", ["open", "restricted"])
def test_a_published_board_says_what_the_local_one_does(project, access):
    project.publish(run("c", 0.5, access=access))
    project.publish(run("a", 0.95, access=access), run("b", 0.9, access=access))
    shown = json.loads(project.bench("leaderboard", "show", "--json"))
    (local,), (published,) = shown["local"], shown["published"]
    assert [row["standing"] for row in published["rows"]] == ["best", "tied", "behind"]
    for ours, theirs in zip(local["pairs"], published["pairs"], strict=True):
        assert theirs == ours | {"interval": pytest.approx(ours["interval"], abs=2e-6)}
    for ours, theirs in zip(local["rows"], published["rows"], strict=True):
        assert (theirs["confusion"], theirs["interval"]) == (ours["confusion"], ours["interval"])
        for name, score in ours["scores"].items():
            assert theirs["scores"][name]["mean"] == pytest.approx(score["mean"], abs=2e-6)
        assert theirs["curves"][0][-1] == {"epoch": 120, "loss": 0.008333}


def test_compacting_never_changes_a_decision_or_a_rank(project):
    close = run("a", seeds=1, folds=1, samples=4)
    close.units[0, 0].output[:] = [[0.5 + gap, 0.5 - gap] for gap in (2e-12, -1e-12, 1e-12, -2e-12)]
    project.publish(close)
    scores = project.boards()[0].rows[0].scores
    assert (scores["accuracy"].mean, scores["auroc"].mean) == (1, 1)


def test_restricted_rows_published_apart_get_a_verdict_once_both_are_at_hand(project):
    a, b = run("a", 0.95, access="restricted"), run("b", 0.5, access="restricted")
    project.publish(a, results="mine")
    project.publish(b, results="yours")
    assert project.boards()[0].rows[1].standing == "untested"
    project.publish(b, results="mine")
    assert project.boards()[0].rows[1].standing == "behind"


@pytest.mark.parametrize("access", ["open", "restricted"])
def test_rows_with_other_folds_are_never_paired(project, access):
    other = run("b", 0.4, access=access, identity={"folds": "other"})
    project.publish(run("a", 1, access=access), other)
    (pair,) = project.boards()[0].pairs
    assert (pair.p_value, pair.winner, pair.no_verdict) == (None, None, "their folds differ")


def test_publishing_again_changes_nothing(project):
    project.publish(run("a"))
    before = project.published()
    assert "already published" in project.bench("leaderboard", "publish")
    assert project.published() == before


def test_variants_are_rows_of_their_own(project):
    cpu = run("a", 0.7, identity={"profile": "cpu"})
    project.publish(run("a", 0.9), run("a", 0.8, overrides={"rate": 0.1}), cpu)
    assert {row.label: row.scores["accuracy"].mean for row in project.boards()[0].rows} == {
        "a": 0.9,
        "a (rate=0.1)": 0.8,
        "a (cpu)": 0.7,
    }


def test_other_data_or_another_protocol_version_is_another_board(project):
    project.publish(run("a"))
    first = project.boards()[0]
    project.publish(
        run("a", identity={"protocol_version": 2}),
        run("a", identity={"data_fingerprint": "e" * 32}),
    )
    assert [len(board.rows) for board in project.boards()] == [1, 1, 1]
    assert first in project.boards()


def test_changed_source_supersedes_a_row_which_stays_readable(project):
    project.publish(run("a", 0.9))
    old = project.boards()[0].rows[0]
    assert f"superseding {old.id}" in project.publish(
        run("a", 0.7, day=2, identity={"source": "2"})
    )
    (board,) = project.boards()
    assert (board.revision, [row.scores["accuracy"].mean for row in board.rows]) == (2, [0.7])
    (withdrawn,) = board.withdrawn
    assert (withdrawn.id, withdrawn.score.mean, withdrawn.status) == (old.id, 0.9, "superseded")
    assert "differs in source" in withdrawn.reason
    assert project.file(f"rows/{old.id}.json.gz").exists()


def test_an_older_version_never_displaces_a_newer(project):
    project.publish(run("a", 0.7, day=2, identity={"source": "2"}))
    assert "has a later version" in project.publish(run("a", 0.9), results="old")
    assert project.boards()[0].revision == 1


def test_seeds_can_be_added_but_not_dropped(project):
    project.publish(run("a", seeds=2))
    project.publish(run("a", seeds=3, day=2))
    assert "fewer seeds" in project.publish(run("a", seeds=1, day=3), results="other", status=2)
    assert [row.seeds for row in project.boards()[0].rows] == [3]


def test_a_run_with_another_main_metric_is_refused(project):
    project.publish(run("a"))
    assert "main metric" in project.publish(run("b", main_metric="f1"), results="other", status=2)


def test_a_retracted_row_keeps_its_reason_and_does_not_come_back(project):
    project.publish(run("a", 0.9), run("b", 0.8))
    best = project.boards()[0].rows[0].id
    project.bench("leaderboard", "retract", best, "--reason", " ", status=2)
    assert best in project.bench("leaderboard", "retract", best[:-1], "--reason", "x", status=2)
    project.bench("leaderboard", "retract", best, "--reason", "It saw the test set")
    assert "retracted" in project.publish(run("a", 0.9, seeds=4, day=2))
    (board,) = project.boards()
    assert (board.revision, [row.name for row in board.rows]) == (2, ["b"])
    assert "retracted: It saw the test set" in project.file("board.md").read_text()


def test_a_row_cannot_be_moved_to_another_board(project):
    project.publish(run("a"))
    folder = project.file("ledger.json").parent
    shutil.move(folder, folder.with_name("strict-v2-ffffffff"))
    assert "belongs on the board" in project.bench("leaderboard", "build", status=2)


def test_a_manifest_is_published_without_the_name_of_its_file(project):
    rows = (f"post {number},{'ab'[number % 2]}" for number in range(40))
    (project.root / "secret_clinic.csv").write_text("\n".join(["text,label", *rows]))
    project.bench("run", "--manifest", "secret_clinic.csv", "--model", "majority", "--seeds", "1")
    project.bench("leaderboard", "publish")
    assert "already published" in project.bench("leaderboard", "publish")
    published = project.published()
    assert b"secret" not in b"".join([*map(bytes, published), *published.values()])
    assert project.boards()[0].rows[0].command.startswith("bench run --manifest FILE")


def test_a_withheld_row_without_a_test_against_chance_is_scored_again_once(project, monkeypatch):
    coin = run("coin", 0.5, access="restricted")
    with monkeypatch.context() as patch:
        patch.setattr("harness.leaderboard.entry.against_chance", lambda *_: None)
        project.publish(coin)
    assert "superseding" in project.publish(coin)
    assert "already published" in project.publish(coin)
    (board,) = project.boards()
    assert (board.rows[0].chance.not_above, len(board.withdrawn)) == (True, 1)
