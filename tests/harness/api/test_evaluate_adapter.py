"""`--metric evaluate:PATH`, with the real library and a local module."""

import json
import subprocess
import sys

import pytest

import toys
from harness import BenchError, load_results
from harness.api import evaluate_adapter
from harness.cli import main
from harness.registry import installed

MODULE = """
import datasets
import evaluate
from sklearn.metrics import fbeta_score, roc_auc_score

class Scores(evaluate.Metric):
    def _info(self):
        kinds = {"predictions": "int32", "references": "int32", "prediction_scores": "float64"}
        features = datasets.Features({name: datasets.Value(kind) for name, kind in kinds.items()})
        return evaluate.MetricInfo(description="", citation="", features=features)

    def _compute(self, predictions, references, prediction_scores, beta=1):
        return {
            "f": fbeta_score(references, predictions, beta=beta),
            "auc": roc_auc_score(references, prediction_scores),
            "remark": "no number",
        }
"""
RUN = "run --task toy --model toy_model --data . --seeds 1 --set noise=1"


@pytest.fixture
def module(tmp_path, monkeypatch):
    import evaluate

    monkeypatch.setattr(evaluate.config, "HF_EVALUATE_OFFLINE", True)
    monkeypatch.setattr(evaluate.config, "HF_METRICS_CACHE", tmp_path / "cache")
    monkeypatch.setattr(evaluate.config, "HF_MODULES_CACHE", tmp_path.parent / "modules")
    (tmp_path / "scores.py").write_text(MODULE)
    return "evaluate:scores.py"


@pytest.mark.slow  # importing evaluate loads torch and transformers
@pytest.mark.parametrize("positive", toys.STATE.classes)
def test_it_agrees_with_our_metrics_whichever_class_is_positive(
    module, monkeypatch, capsys, positive
):
    target = toys.STATE.model_copy(update={"positive": positive})
    monkeypatch.setitem(installed().tasks.specs, "toy", toys.task(target=target))

    assert main([*RUN.split(), "--json", "--metric", f"{module},{module}?beta=0"]) == 0
    scores = json.loads(capsys.readouterr().out)["runs"][0]["metrics"]
    assert scores["class_f1:well"] != scores["class_f1:ill"]
    for theirs, ours in {":f": "f1", ":auc": "auroc", "?beta=0:f": "precision"}.items():
        # A module ranks all folds together, and our AUROC ranks within each.
        for key in ["fold_mean"] if ours == "auroc" else ["mean", "fold_mean"]:
            assert scores[f"evaluate:scores{theirs}"][key] == pytest.approx(scores[ours][key])
    frame = load_results(metric=module)
    assert frame["evaluate:scores:f"].item() == pytest.approx(frame["f1"].item())


@pytest.mark.slow
def test_a_module_that_cannot_score_the_task_is_refused_before_any_work(module, tmp_path, capsys):
    assert main([*RUN.split(), "--metric", f"{module}?gamma=2"]) == 2
    assert "unexpected keyword argument 'gamma'" in capsys.readouterr().err
    assert not (tmp_path / "results").exists()
    with pytest.raises(BenchError, match="cannot score age"):
        evaluate_adapter.evaluate_metrics(module, toys.AGE)


def test_a_missing_file_or_library_is_named(monkeypatch):
    monkeypatch.setattr(evaluate_adapter, "find_spec", lambda name: None)
    with pytest.raises(BenchError, match="no such file"):
        evaluate_adapter.evaluate_metrics("evaluate:./absent", toys.STATE)
    with pytest.raises(BenchError, match=r"pip install 'bench-harness\[evaluate\]'"):
        evaluate_adapter.evaluate_metrics("evaluate:accuracy", toys.STATE)


def test_the_default_path_imports_neither_it_nor_the_other_extras():
    code = "import sys, harness.cli.run, harness.cli.tune; print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert {"evaluate", "pandas", "torch"}.isdisjoint(done.stdout.split())
