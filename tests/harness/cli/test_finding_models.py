"""`bench list models`, and `bench info` with a word that names nothing."""

import json
import re
import sys
from functools import partial

import pytest
import scratch

from harness.registry import built_in, installed

PLUGIN = '''
"""A laboratory's own models."""
from harness import Checkpoint, ModelSpec, Params, Recipe, hookimpl

class Frozen(Params):
    encoder: Checkpoint = Checkpoint("lab/hubert-small")

class Tuned(Recipe, Frozen):
    pass

class Unfinished(Recipe):
    width: int

@hookimpl
def bench_models():
    kinds = {"lab_plain": Params, "lab_frozen": Frozen, "lab_tuned": Tuned, "lab_net": Unfinished}
    common = {"summary": "Ours", "implementation": "lab_models.absent:Model", "inputs": ("audio",)}
    return [ModelSpec(name=name, params=params, **common) for name, params in kinds.items()]
'''


@pytest.fixture
def bench(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "100")
    return partial(scratch.bench, capsys)


@pytest.fixture
def found(bench):
    def entries(*words):
        return {e["name"]: e for e in json.loads(bench("list", "models", "--json", *words))}

    return entries


def test_the_list_starts_with_suggestions_and_names_every_model_within_the_width(bench):
    text = bench("list", "models")
    suggestions, families = text.split("\n\n", 1)

    assert suggestions.startswith("Try first\n")
    assert "tfidf_logreg" in suggestions
    assert "compare_svm" not in suggestions  # derived from one that is suggested
    assert {spec.name for spec in built_in().models} <= set(re.findall(r"\w+", families))
    assert re.search(r"\ntfidf: Counts .*\n +text +classical +char4_logreg, tfidf_logreg\n", text)
    assert max(map(len, text.splitlines())) <= 100


def test_json_is_a_flat_list_in_the_order_of_names(found):
    entries = found()

    assert list(entries) == sorted(installed().models.specs)
    assert entries["tfidf_logreg"] == {
        "name": "tfidf_logreg",
        "inputs": ["text"],
        "summary": installed().models["tfidf_logreg"].summary,
        "family": "tfidf",
        "cost": "classical",
    }


def test_cost_follows_the_parameters_and_an_ensemble_its_members(found):
    expected = {
        "spectral_svm": "classical",
        "whisper_probe": "frozen",
        "darts": "network",
        "darts_bert_block": "transfer",
        "stacked": "frozen",
        "late_fusion_vote": "network",
    }
    entries = found()

    assert {name: entries[name]["cost"] for name in expected} == expected
    assert found("--task", "bonn")["stacked"]["cost"] == "classical"


@pytest.mark.parametrize(
    ("words", "among", "not_among"),
    [
        (["Wav2Vec-2"], {"speech_probe", "stacked"}, {"whisper_probe"}),
        (["minilm"], {"text_probe"}, {"roberta_probe"}),
        (["lstm", "eeg"], {"eeg_bilstm"}, {"lld_lstm", "eeg_cnn"}),
        (["opensmile"], {"egemaps_svm", "androids_bs2"}, {"tfidf_logreg"}),
        (["PyWavelets"], {"dwt_random_forest"}, {"tfidf_logreg"}),
        (["fog"], {"char4_logreg"}, {"tfidf_logreg"}),  # only in its notes
        (["--task", "bonn", "svm"], {"spectral_svm"}, {"egemaps_svm", "eeg_cnn"}),
        (["--input", "audio,text"], {"bert_vit_gmu"}, {"bert", "darts"}),
        (["--cost", "frozen,network"], {"text_probe", "darts"}, {"bert", "majority"}),
    ],
)
def test_filters(found, words, among, not_among):
    assert found(*words).keys() & (among | not_among) == among


def test_a_task_is_offered_the_floors_of_its_facts(found):
    floors = {"demographics": "shortcut_demographics", "recording": "shortcut_recording"}
    for task in map(installed().tasks.__getitem__, ["adress", "bonn", "depression_mixed"]):
        listed = found("--task", task.name).keys() & floors.values()
        assert listed == {floors[fact] for fact in task.facts}


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["list", "models", "--input", "speech"], "There are: audio, "),
        (["list", "models", "--cost", "clasical"], "Did you mean classical?"),
        (["list", "tasks", "--cost", "frozen"], "choose among models"),
        (["info", "spectral_svn"], "Did you mean spectral_svm"),
        (["info", " "], "There is no task, model or metric"),
        (["info", "alexnet", "--task", "depression_mixed"], "No model that fits depression_mixed"),
    ],
)
def test_refusals(bench, words, message):
    assert message in bench(*words, status=2)


def test_no_match_is_an_empty_list(bench, found):
    assert found("[zzz") == {}
    assert "No model matches" in bench("list", "models", "[zzz")


def test_info_finds_the_users_of_a_backbone_but_prefers_a_name(bench):
    assert "speech_probe  audio  frozen  Frozen wav2vec 2.0" in bench("info", "wav2vec2")
    assert re.match(r"bert: .*\ncost +transfer: ", bench("info", "bert"), re.DOTALL)


def test_a_plugin_gets_its_family_and_costs_without_declaring_them(bench, found, tmp_path):
    (tmp_path / "lab_models").mkdir()
    (tmp_path / "lab_models" / "__init__.py").write_text(PLUGIN)
    with scratch.importing_from(tmp_path):
        sys.path.insert(0, str(tmp_path))
        installed().load("lab_models")

        assert {name: entry["cost"] for name, entry in found("lab_models").items()} == {
            "lab_plain": "classical",
            "lab_frozen": "frozen",
            "lab_net": "network",
            "lab_tuned": "transfer",
        }
        assert list(found("hubert")) == ["lab_frozen", "lab_tuned"]
        assert "lab_models: A laboratory's own models.\n" in bench("list", "models")
        assert "lab_plain" not in found("opensmile")
