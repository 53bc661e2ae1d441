"""A task's parameters are set after its protocol's name, wherever that is given."""

import csv
import io
import json
import shlex
from pathlib import Path

import pytest
import scratch
from pydantic import Field

import toys
from harness import BenchError, Params
from harness.data.loading import load_dataset
from harness.leaderboard import build
from harness.leaderboard.reported import reported_tables
from harness.registry import Registry, installed


class Selection(Params):
    count: int = Field(default=36, ge=24, description="how many samples")
    share: float | None = None
    kind: str = "usual"
    strict: bool = False


def load(root, count, **others):
    return toys.samples(count - (root / "one_is_missing").exists())


TASK = toys.task(loader=load, params=Selection, protocols=(toys.STRICT.replace(n_samples=36),))


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("strict+count=36", "strict"),
        ("+count=30", "strict+count=30"),
        (" Strict + Strict=TRUE + count = 30.0", "strict+count=30+strict=true"),
        ("+share=-.50+kind=other", "strict+kind=other+share=-0.5"),
        ("+share=none", "strict"),
    ],
)
def test_one_setting_has_one_name(written, name):
    assert TASK.protocol(written).name == name
    assert TASK.protocol(name) == TASK.protocol(written)


def test_the_loader_gets_every_value_and_a_protocol_may_have_its_own_default():
    task = TASK.replace(protocols=(toys.STRICT.replace(options={"count": 30, "fixed": 1}),))
    assert task.protocol("+count=30").name == "strict"
    options = task.loader_options(task.protocol("+count=36"))
    assert options == dict(Selection()) | {"fixed": 1}


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ("+cuont=30", "count"),
        ("+count=3", "count: Input should be greater than or equal to 24"),
        ("+count", "PROTOCOL\\+KEY=VALUE"),
        ("strict+", "PROTOCOL\\+KEY=VALUE"),
        ("+count=30+count=31", "each key once"),
        ("strcit+count=30", "strict"),
        *((f"+kind={word}", "one word") for word in ["../x", "a b", "a:b", "a.", "$x", "a=b"]),
    ],
)
def test_a_bad_setting_is_refused(written, message):
    with pytest.raises(BenchError, match=message):
        TASK.protocol(written)


def test_a_setting_may_change_the_count_but_hides_no_gap_in_the_corpus(tmp_path):
    assert len(load_dataset(TASK, TASK.protocol("+count=30"), tmp_path)) == 30
    (tmp_path / "one_is_missing").touch()
    with pytest.raises(BenchError, match="found 35 samples, but the official corpus has 36"):
        load_dataset(TASK, TASK.protocol("+count=30"), tmp_path)


def test_a_reported_table_is_filed_under_the_canonical_name(tmp_path, monkeypatch):
    (tmp_path / "levels.py").touch()
    (tmp_path / "reported").mkdir()
    table = '[[table]]\nsource = "A"\nprotocol = "strict+kind=usual+count=30"\nrows = []'
    (tmp_path / "reported" / "toy.toml").write_text(table)
    monkeypatch.syspath_prepend(tmp_path)
    assert reported_tables(TASK.replace(loader="levels:load"))[0].protocol == "strict+count=30"


def test_every_command_takes_them_and_each_setting_has_its_board(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(build, "built_in", Registry)
    monkeypatch.setitem(installed().tasks.specs, "toy", TASK)
    monkeypatch.setitem(installed().models.specs, "toy_model", toys.model())

    def bench(command):
        return scratch.bench(capsys, *shlex.split(command))

    where = "--protocol +kind=usual+count=30 --data ."
    assert "PROTOCOL+count=36: how many samples" in bench("info toy")
    assert json.loads(bench(f"data check toy {where} --json"))["n_samples"] == 30
    assert [*json.loads(bench(f"data audit toy {where} --json"))["leaks"]] == ["strict+count=30"]
    assert "on 20 samples" in bench(f"fit --task toy --model toy_model --out saved {where}")

    rows = csv.DictReader(io.StringIO(bench(f"data splits toy {where}")))
    Path("mine.csv").write_text("id,prediction\n" + "".join(f"{r['id']},ill\n" for r in rows))
    bench(f"import mine.csv --task toy --name mine {where}")
    bench(f"run --task toy --model toy_model --debug {where}")
    bench("run --task toy --model toy_model --debug --data .")
    assert "strict+count=30" in bench("compare --task toy toy_model mine --protocol +count=30")

    bench("leaderboard publish")
    bench("leaderboard build --check")
    boards = {board.protocol: board for board in build.read_boards(Path("leaderboards"))}
    assert boards.keys() == {"strict", "strict+count=30"}
    ours = next(row for row in boards["strict+count=30"].rows if not row.external)
    again = json.loads(bench(f"{ours.command.removeprefix('bench')} --data . --json"))
    assert (again["runs"][0]["n_samples"], again["runs"][0]["units_computed"]) == (30, 0)
