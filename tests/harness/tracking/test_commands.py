"""`bench run --wandb` and `bench report wandb`, with the real client."""

import json
import socket
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import psutil
import pytest
from manifests import posts, write_csv
from simulated import run, save

from harness.cli import main
from harness.results.store import Store
from harness.tracking import process
from harness.tracking.runs import public_entry, run_document

RESULTS = Store(Path("results"))
RUN = "run --manifest secret_study.csv --model majority --seeds 1 --json"


@pytest.fixture
def bench(capfd):
    """Gives the JSON document and the error output, the client's process's included."""
    rows = posts(20, id=lambda n: f"secret-{n}", text=lambda n: f"secret text {n}")
    write_csv(Path("secret_study.csv"), rows)

    def call(line, status=0):
        found = main(line.split())
        out, err = capfd.readouterr()
        assert found == status, err
        return out and json.loads(out), err

    return call


@pytest.fixture
def leaks(tmp_path, monkeypatch):
    """Surroundings that the client would like to record, and a search for them."""
    subprocess.run(["git", "init", "-q"], check=True)
    subprocess.run(["git", "remote", "add", "origin", "git@secret.invalid:x.git"], check=True)
    Path("config-defaults.yaml").write_text("note:\n  value: secret")
    monkeypatch.setattr(sys, "argv", ["bench", "--data", "secret"])
    for name in ("NOTES", "TAGS", "NAME", "USERNAME", "HOST", "DOCKER", "GIT_REMOTE_URL"):
        monkeypatch.setenv(f"WANDB_{name}", "secret")
    monkeypatch.setenv("LOGNAME", "secret")
    monkeypatch.setenv("USER", "secret")
    monkeypatch.setenv("WANDB_SAVE_CODE", "true")
    private = ["secret", str(tmp_path), sys.prefix, "pytest", "wandb-metadata", "output.log"]
    if len(host := socket.gethostname()) > 5:  # a shorter one would turn up by chance
        private.append(host)
    return lambda content: [word for word in private if word.encode() in content]


def document(stored):
    return run_document(public_entry(stored))


def changes(items):
    return [item["change"] for item in items]


def test_an_offline_run_holds_scores_and_nothing_private(bench, leaks, monkeypatch, server):
    monkeypatch.setenv("WANDB_MODE", "offline")
    printed, err = bench(f"{RUN} --wandb")
    (folder,) = Path("wandb").glob("offline-run-*")
    files = [path for path in folder.rglob("*") if path.is_file()]
    written = b"\n".join(bytes(path) + path.read_bytes() for path in files)

    assert printed["runs"][0]["units_failed"] == 0
    assert "1 created" in err
    assert b"test/f1_macro" in next(folder.glob("*.wandb")).read_bytes()
    assert b"predictions" not in written
    assert leaks(written) == []
    assert server.received == []


def test_offline_runs_are_not_written_twice_and_tables_are_whole(monkeypatch):
    monkeypatch.setenv("WANDB_MODE", "offline")
    monkeypatch.setenv("WANDB_DIR", "away")
    small, grown = document(run("a", seeds=1)), document(run("a", seeds=2))
    table = grown.tables["predictions"]
    table.rows.extend(table.rows * 170)  # past the client's own limit of 10,000
    with process.client_process() as call:
        made = [call("send_run", each)[0] for each in (small, small, grown, small)]
    (path,) = Path("away/wandb").glob("offline-run-*/files/media/table/predictions*")

    assert made == ["created", "unchanged", "updated", "unchanged"]
    assert json.loads(path.read_bytes()) == {"columns": table.columns, "data": table.rows}


def test_repeating_a_report_sends_only_what_has_changed(bench, leaks, server):
    a = run("a", seeds=2)
    first_fold = replace(a, units={at: unit for at, unit in a.units.items() if at[1] == 0})
    save(RESULTS, first_fold, run("b", 0.6))
    sent, _ = bench("report wandb --json")
    assert changes(sent["runs"] + sent["reports"]) == ["created"] * 3
    stored = server.runs[sent["runs"][0]["id"]]
    assert "1 of 2 folds" in stored.fields["tags"]

    save(RESULTS, run("a", seeds=3))
    sent, _ = bench("report wandb --json")
    assert changes(sent["runs"] + sent["reports"]) == ["updated", "unchanged", "updated"]

    server.operations.clear()
    sent, _ = bench("report wandb --json")
    assert changes(sent["runs"] + sent["reports"]) == ["unchanged"] * 3
    assert not {"UpsertBucket", "upsertView"} & set(server.operations)

    assert len(server.runs) == 2
    shown = [stored.fields[key] for key in ("displayName", "groupName", "jobType", "tags")]
    assert shown == ["a", "toy", "a", ["strict", "paper"]]
    assert (stored.config["seeds"], stored.summary["test/accuracy"]) == (3, pytest.approx(0.8))
    assert not [key for key in stored.summary if key.startswith("unranked")]
    assert len(stored.table("predictions")["data"]) == 60
    for key in ("curves/loss/seed0-fold0", "curves/loss/seed2-fold0"):
        curve = [(row["epoch"], row[key]) for row in stored.history.values() if key in row]
        assert curve == [(epoch, 1 / epoch) for epoch in range(1, 121)]
    assert leaks(b"\n".join(server.received)) == []

    (report,) = server.reports.values()
    blocks = json.loads(report["spec"])["blocks"]
    headings = [block["children"][0]["text"] for block in blocks if block["type"] == "heading"]
    assert headings == ["Leaderboard", "Per-seed spread of accuracy", "Calibration", "ASO matrix"]
    grids = [block["metadata"] for block in blocks if block["type"] == "panel-grid"]
    assert len(grids) == 2
    for grid in grids:
        (only,) = grid["runSets"][0]["filters"]["filters"]
        assert (only["key"]["name"], set(only["value"])) == ("name", set(server.runs))
        chart = grid["panelBankSectionConfig"]["panels"][0]["config"]
        table = chart["userQuery"]["queryFields"][0]["fields"][0]["args"][0]["value"]
        assert set(chart["fieldSettings"].values()) <= set(stored.table(table)["columns"])


def test_what_was_refused_is_reported_and_sent_the_next_time(bench, server, monkeypatch):
    monkeypatch.setenv("WANDB_SUMMARY_TIMEOUT", "0")
    runs = [run(name, seeds=1) for name in "abcd"]
    refused = dict(zip(("UpsertBucket", "files", "upload"), map(document, runs), strict=False))
    server.refuses = lambda operation, details: (
        operation in refused and refused[operation].id in details
    )
    save(RESULTS, *runs[:3], run("d", seeds=1, identity={"task": "toy2"}))
    sent, err = bench("report wandb --json", status=1)

    assert [failure[0] for failure in sent["failures"]] == ["a", "b", "c"]
    assert [each["name"] for each in sent["runs"]] == ["d"]
    assert ["toy2" in each["title"] for each in sent["reports"]] == [True]  # its board is whole
    assert "warning: W&B failed: c on toy" in err

    server.refuses = lambda *_: False
    sent, _ = bench("report wandb --json")
    assert changes(sent["runs"]) == ["created", "created", "updated", "unchanged"]
    assert [len(each.table("predictions")["data"]) for each in server.runs.values()] == [60] * 4


def test_a_deleted_run_is_sent_again_under_a_new_id(bench, server, monkeypatch):
    monkeypatch.setenv("WANDB_INIT_TIMEOUT", "2")
    runs = [run(name, seeds=1) for name in "ab"]
    # The client retries the one status until it times out, and gives up on the other at once.
    server.deleted = {document(runs[0]).id: 409, document(runs[1]).id: 410}
    save(RESULTS, *runs)
    sent, _ = bench("report wandb --json")

    ids = {each["id"] for each in sent["runs"]}
    assert changes(sent["runs"] + sent["reports"]) == ["created"] * 3
    assert ids == set(server.runs)
    assert all(id_ in report["spec"] for id_ in ids for report in server.reports.values())

    server.operations.clear()
    again, _ = bench("report wandb --json")
    assert changes(again["runs"] + again["reports"]) == ["unchanged"] * 3
    assert "UpsertBucket" not in server.operations


def test_a_client_that_hangs_is_stopped_with_its_service(server, monkeypatch):
    server.hangs_on = {"UpsertBucket"}
    services = []

    def send():
        with process.client_process() as call:
            call("connect")
            services.extend(p for p in psutil.Process().children(True) if p.name() == "wandb-core")
            monkeypatch.setattr(process, "STEP_TIMEOUT", 1)
            call("send_run", document(run("a", seeds=1)))

    with pytest.raises(process.ClientLostError, match="no answer"):
        send()

    assert services
    assert [p for p in services if p.is_running() and p.status() != psutil.STATUS_ZOMBIE] == []


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (lambda patch: patch.delenv("WANDB_API_KEY"), "wandb login"),
        (lambda patch: patch.setattr(process, "STEP_TIMEOUT", 0), "no answer"),
        (lambda patch: patch.setattr(process, "ProcessPoolExecutor", None), "not callable"),
    ],
)
def test_a_failure_of_wandb_neither_fails_nor_loses_a_run(bench, monkeypatch, fault, message):
    fault(monkeypatch)
    printed, err = bench(f"{RUN} --wandb")

    assert message in err
    assert "bench report wandb" in err
    assert printed["runs"][0]["metrics"]["accuracy"]["mean"] > 0
    assert not RESULTS.runs()[0].missing


@pytest.mark.parametrize("options", ["", "--wandb --dry-run"])
def test_nothing_is_sent_unless_asked(bench, server, options):
    _, err = bench(f"{RUN} {options}")
    assert ("W&B" in err, Path("wandb").exists(), server.received) == (False, False, [])


@pytest.mark.parametrize("line", [f"{RUN} --wandb", "report wandb"])
@pytest.mark.parametrize("library", ["wandb", "wandb_workspaces"])
def test_an_absent_library_is_named_before_any_training(bench, monkeypatch, line, library):
    monkeypatch.setitem(sys.modules, library, None)
    assert "pip install 'bench-harness[wandb]'" in bench(line, status=2)[1]
    assert RESULTS.runs() == []


def test_a_report_of_no_results_says_so(bench):
    assert "bench run" in bench("report wandb", status=2)[1]
