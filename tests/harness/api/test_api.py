"""`from harness import run, load_results, compare, tune`, as a notebook uses them."""

import importlib
import json
import sys

import pytest
import tunable

import toys
from harness import BenchError, ModelSpec, compare, get_model, load_results, run, tune
from harness.cli import main

ALWAYS = """
import numpy as np
from harness import Model

OUTPUT = {}

class Always(Model):
    def fit(self, train, validation):
        pass

    def predict(self, inputs):
        return np.tile(OUTPUT, (len(inputs), 1))
"""


def bench(line):
    assert main([*line.split(), *(["--data", "."] if line.startswith("run") else [])]) == 0


def test_python_and_the_command_line_share_their_results(capsys):
    noisy = get_model("toy_model").preset("noisy", "", noise=5)
    report = run("toy", ["toy_model", noisy], data=".")
    bench("run --task toy --model toy_model --json")
    [printed] = json.loads(capsys.readouterr().out)["runs"]

    assert (printed["units_computed"], report.failures) == (0, [])
    for frame in (report.to_frame(), load_results()):
        row = frame.set_index("row").loc["toy_model"]
        assert sorted(frame["row"]) == ["noisy", "toy_model"]
        assert [row["f1"], row["f1_std"]] == [printed["metrics"]["f1"][k] for k in ("mean", "std")]
    assert "noisy" in repr(report)

    comparison = compare("toy", "toy_model", noisy)
    bench("compare --task toy toy_model noisy --json")
    means = report.to_frame()["accuracy"]
    assert json.loads(capsys.readouterr().out)["pairs"] == json.loads(json.dumps(comparison.pairs))
    assert comparison.to_frame()["difference"].item() == pytest.approx(means[0] - means[1])


def test_only_ranked_rows_are_loaded_unless_the_others_are_asked_for():
    bench("run --task toy --model toy_model --split validation")
    with pytest.raises(BenchError, match="unranked=True"):
        load_results()
    bench("run --task toy --model toy_model")
    bench("run --task toy --model toy_model --set noise=1 --folds 0")
    every = load_results(task="to?", unranked=True).set_index(["row", "split"])

    assert load_results()[["row", "split"]].to_numpy().tolist() == [["toy_model", "test"]]
    assert every.loc["toy_model", "validation"]["labels"] == "scored on validation"
    assert every.loc["toy_model (noise=1.0)", "test"]["unranked_because"] == "it lacks 4 units"
    assert every["accuracy"].isna().sum() == 1


def test_an_edited_module_is_run_as_it_now_is_though_the_old_one_is_in_memory(
    tmp_path, monkeypatch
):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "always", raising=False)
    (file := tmp_path / "always.py").write_text(ALWAYS.format([1, 0]))
    module = importlib.import_module("always")
    spec = ModelSpec(name="always", summary="", implementation=module.Always, inputs=("features",))

    assert run("toy", spec, data=".", seeds=1).to_frame()["recall"].item() == 0
    file.write_text(ALWAYS.format([0.0, 1.0]))
    assert run("toy", spec, data=".", seeds=1).to_frame()["recall"].item() == 1
    assert len(load_results()) == 1
    assert "it is superseded" in set(load_results(unranked=True)["unranked_because"])

    importlib.reload(module)
    with pytest.raises(BenchError, match="was reloaded"):
        run("toy", spec, data=".")


@pytest.mark.parametrize("field", ["implementation", "params"])
def test_a_class_from_a_notebook_cell_is_refused_with_the_way_forward(field):
    cell = {"__name__": "__main__", "Base": getattr(toys.model(), field)}
    exec("class Mine(Base): pass", cell)

    with pytest.raises(BenchError, match=r"Mine is defined in a notebook.*%%writefile"):
        run("toy", toys.model(name="mine", **{field: cell["Mine"]}), data=".")


@pytest.mark.parametrize(
    ("model", "options", "message"),
    [
        ("toy_model", {"seed": 2}, "no option 'seed'. Did you mean seeds"),
        ("toy_model", {"seeds": 0, "profile": "gpu"}, "(?s)(?=.*seeds: )(?=.*profile: )"),
        ("toy_model", {"folds": []}, "folds: "),
        ("toy_model", {"manifest": "a.csv"}, "either a task or a manifest"),
        ("toy_model", {"manifest_options": {"langage": "en"}}, "Did you mean language"),
        ("toy_model", {"metric": "acuracy"}, "Did you mean accuracy"),
        ("toy_model", {"metric": ["rmse"]}, "rmse scores none of these tasks"),
        (toys.model(values={"noise": 9}), {}, "name of an installed model"),
        ([toys.model(name="a"), toys.model(name="a", floor=True)], {}, "Two different models"),
        (toys.NearestMean, {}, "a name or a ModelSpec"),
        ([], {}, "at least one model"),
    ],
)
def test_a_bad_call_is_refused_before_any_work(tmp_path, model, options, message):
    with pytest.raises(BenchError, match=message):
        run("toy", model, data=".", **options)
    assert not list(tmp_path.iterdir())


def test_a_registered_metric_becomes_a_column(capsys):
    bench("run --task toy --model toy_model --metric specificity --metric class_recall")
    *_, header, _, row = capsys.readouterr().out.partition("\n\nAgainst chance")[0].splitlines()
    scores = dict(zip(header.split()[1:], row.split()[1::3], strict=True))

    assert scores["specificity"] == scores["class_recall:well"]
    assert float(scores["specificity"]) == round(100 * load_results()["specificity"].item(), 2)


def test_tuning_gives_a_row_and_every_trials_validation_score():
    task, model = tunable.task().replace(name="columns"), tunable.MODEL.replace(name="column")
    report = tune(task, model, trials=2, ranges={"column": [0, 1]}, data=".")
    trials = report.trials_frame()

    assert report.to_frame()[["row", "accuracy"]].to_numpy().tolist() == [
        ["column_tuned (2 tuning trials)", 1]
    ]
    assert trials.groupby("set.column")["validation"].mean().to_dict() == {0: 1, 1: 0}
    assert trials.query("chosen")["set.column"].tolist() == [0, 0, 0]
