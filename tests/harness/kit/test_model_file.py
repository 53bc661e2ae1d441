"""`--model path/to/file.py:Name`"""

import json
import shutil
import sys
from pathlib import Path

import pytest
import scratch
from corpora import edit

from harness import BenchError
from harness.identity import code_of
from harness.registry import Registry, installed

EXAMPLES = Path(__file__).parents[3] / "examples"

FILES = {
    "guess.py": """
import numpy as np
from harness import Model, Params, cached_features
from lengths import length

class Settings(Params):
    scale: float = 100

class ByLength(Model[Settings]):
    inputs = ("text",)

    def fit(self, train, validation):
        from parts.late import NOTHING

    def predict(self, inputs):
        share = np.tanh(np.array(list(cached_features(length, inputs.text))) / self.params.scale)
        return np.column_stack([share, 1 - share])
""",
    "lengths.py": "from unit import UNIT\ndef length(text):\n    return UNIT * len(text)\n",
    "unit.py": "UNIT = 1\n",
    "parts/late.py": "NOTHING = 0\n",
    "unused.py": "",
}
MODEL = "My Work/guess.py:ByLength"


@pytest.fixture
def work(bench, tmp_path):
    for name, source in FILES.items():
        (tmp_path / "My Work" / name).parent.mkdir(exist_ok=True)
        (tmp_path / "My Work" / name).write_text(source)
    return tmp_path / "My Work"


@pytest.fixture
def run(bench, posts, tmp_path):
    """Each time as a new process would."""

    def call(model=MODEL, *words, status=0):
        with scratch.importing_from(tmp_path):
            sys.modules.pop("parts", None)
            task = "--task", "depression_mixed", "--data", posts, "--seeds", 1, "--json"
            printed = bench("run", *task, "--model", model, *words, status=status)
        return printed if status else json.loads(printed)["runs"][0]

    return call


def test_its_source_and_its_siblings_are_in_the_key_and_its_folder_is_not(work, run, tmp_path):
    def key(model=MODEL):
        return run(model, "--dry-run")["key"]

    keys = [key()]
    shutil.copytree(work, tmp_path / "elsewhere")
    (work / "unused.py").write_text("x = 1\n")
    assert key() == key(f"{tmp_path}/elsewhere/guess.py:ByLength") == keys[0]
    for name in ("guess.py", "lengths.py", "unit.py", "parts/late.py"):
        (work / name).write_text(FILES[name] + "x = 1\n")
        keys.append(key())
    assert len(set(keys)) == 5


def test_a_module_that_the_file_puts_on_the_path_is_in_the_key(work, run, tmp_path):
    (work / "unit.py").rename(tmp_path / "unit.py")
    edit(
        work / "lengths.py",
        "from unit",
        f"import sys; sys.path.append({str(tmp_path)!r})\nfrom unit",
    )
    before = run(MODEL, "--dry-run")["key"]
    edit(tmp_path / "unit.py", "1", "20")

    assert run(MODEL, "--dry-run")["key"] != before


def test_workers_give_the_same_and_an_edit_reaches_the_cached_features(work, run, tmp_path):
    alone = run(MODEL, "--set", "scale=300")
    pooled = run(MODEL, "--set", "scale=300", "--jobs", 2, "--results", "pooled")
    edit(work / "unit.py", "1", "2")
    doubled = run(MODEL, "--set", "scale=300")

    assert (pooled["units_computed"], pooled["metrics"]) == (5, alone["metrics"])
    assert doubled["metrics"]["brier"] != alone["metrics"]["brier"]
    for stored in tmp_path.glob("results/**/*.json"):
        assert "My Work" not in stored.read_text()


def test_it_cannot_pass_for_an_installed_model(bench, work, run):
    assert run()["model"] == "file_guess_by_length"
    run(MODEL, "--name", "tfidf_logreg", "--results", "named")
    shown = json.loads(
        bench("leaderboard", "show", "--json", "--results", "named", "--task", "dep*d")
    )
    (row,) = shown["local"][0]["rows"]

    assert row["label"] == "tfidf_logreg (from a file)"
    assert "--model guess.py:ByLength" in row["command"]


def test_no_installed_model_can_pass_for_a_file(work):
    (work / "squatter.py").write_text(
        "import toys, harness\n@harness.hookimpl\n"
        "def bench_models():\n    return [toys.model(name='file_guess_by_length')]\n"
    )
    sys.path.append(str(work))
    plugins = Registry(["squatter"])

    assert not plugins.models.specs
    assert "file_ is reserved" in plugins.problems[0]


@pytest.mark.parametrize(
    ("model", "change", "message"),
    [
        ("My Work/gone.py:Net", None, "There is no file"),
        ("My Work/guess.py", None, f"Name one, as in {MODEL}"),
        ("My Work/guess.py:ByLenght", None, "Did you mean ByLength"),
        ("My Work/guess.py:Settings", None, "no model class"),
        (MODEL, ("inputs = ", "reads = "), "does not say what it reads"),
        (MODEL, ('("text",)', '"text"'), "inputs: Input should be a valid tuple"),
        (MODEL, ("def fit", "def train"), "has yet to define fit"),
        (MODEL, ("import numpy", "import absent"), "'absent' (guess.py, line 2)"),
        (MODEL, ("class ByLength", "class By Length"), "line 9"),
        (MODEL, ("from lengths", "from .lengths"), "guess.py is broken"),
    ],
)
def test_a_mistake_is_named(work, run, model, change, message):
    if change:
        edit(work / "guess.py", *change)
    assert message in run(model, status=2)


def test_a_file_that_python_would_not_import_is_refused(work, run, tmp_path):
    other = shutil.copytree(work, tmp_path / "other")
    assert "other/guess.py, and Python would" in run(f"{MODEL},other/guess.py:ByLength", status=2)
    (other / "guess.py").rename(other / "second.py")
    assert "other/lengths.py" in run(f"{MODEL},other/second.py:ByLength", status=2)
    for name, message in {"random.py": "Rename yours", "my-model.py": "Rename it"}.items():
        shutil.copy(work / "guess.py", work / name)
        assert message in run(f"My Work/{name}:ByLength", status=2)


def test_code_that_was_edited_after_loading_is_not_run_under_the_new_key(work):
    assert installed().models[MODEL] == installed().models[MODEL]
    edit(work / "unit.py", "1", "2")
    with pytest.raises(BenchError, match="Restart Python"):
        installed().models[MODEL]


@pytest.fixture
def example():
    with scratch.importing_from(EXAMPLES):
        yield lambda name: f"{EXAMPLES}/{name}"


@pytest.mark.parametrize(
    "name",
    [
        "sklearn_pipeline.py:CharacterSvm",
        "torch_module.py:SpectrumNet",
        "hub_checkpoint.py:FrozenEncoder",
    ],
)
def test_the_examples_pass_the_checks(bench, example, name):
    assert "passes all 6 checks" in bench("plugin", "check", example(name))


def test_the_pipeline_learns(run, example):
    assert run(example("sklearn_pipeline.py:CharacterSvm"))["metrics"]["accuracy"]["mean"] > 0.7


def test_the_module_learns(bench, example):
    bench("data", "synth", "bonn", "eeg")
    words = [
        "run",
        "--task",
        "bonn_a_e",
        "--data",
        "eeg",
        "--seeds",
        "1",
        "--folds",
        "0,1,2",
        "--set",
        "epochs=30",
        "--json",
    ]
    (run,) = json.loads(bench(*words, "--model", example("torch_module.py:SpectrumNet")))["runs"]

    assert run["metrics"]["accuracy"]["mean"] > 0.7


def test_the_checkpoint_runs_with_its_real_weights(run, example):
    done = run(example("hub_checkpoint.py:FrozenEncoder"))

    assert done["backbones"][0].startswith("sentence-transformers/all-MiniLM-L6-v2@")
    assert done["metrics"]["accuracy"]["mean"] > 0.7


def test_our_encoder_is_in_the_key_of_a_plugin_that_borrows_it(example):
    installed().models[example("hub_checkpoint.py:FrozenEncoder")]
    code, backbones = code_of(["hub_checkpoint"]), "harness_plugins.models.backbones"

    assert {f"{backbones}.text", f"{backbones}.pretrained"} <= code.modules.keys()
    assert f"{backbones}.image" not in code.modules
    assert "transformers" in code.libraries


def test_every_command_takes_it(bench, work, run):
    run(f"{MODEL},majority")
    compared = bench("compare", "--task", "depression_mixed", MODEL, "majority")

    assert "scale" in bench("info", MODEL)
    assert "file_guess_by_length" in compared
    assert "Refused file_guess" in bench("leaderboard", "publish", "--model", MODEL, status=2)
