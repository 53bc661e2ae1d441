"""A unit's key covers all that can change its result, and nothing else."""

import shutil
import sys
from dataclasses import replace
from importlib import invalidate_caches

import pytest

import toys
from harness import Checkpoint, Params, UnavailableError
from harness.specs import checkpoint


def key(*arguments, **request):
    return toys.plan(*arguments, **request).record.identity.key


class Weights(Params):
    encoder: Checkpoint = Checkpoint("random:bert")
    untyped: str = ""


WITH_WEIGHTS = toys.model(params=Weights)
OTHER_DATA = [replace(toys.samples()[0], target="ill"), *toys.samples()[1:]]


@pytest.mark.parametrize(
    "change",
    [
        {"on": toys.task(OTHER_DATA)},
        {"on": toys.task(protocols=(toys.STRICT.replace(version=2),))},
        {"on": toys.task(protocols=(toys.STRICT.replace(validation_share=0.4),))},
        {"on": toys.task(corpus=toys.task().corpus.model_copy(update={"language": "it"}))},
        {"on": toys.task(target=toys.STATE.model_copy(update={"positive": "well"}))},
        {"of": toys.model(name="other")},
        {"of": toys.model(version=2)},
        {"of": toys.model(toys.DiesOnSeedOne)},
        {"of": toys.model(optional_inputs=("text",))},
        {"of": toys.model(per_task={"t*": {"noise": 2}})},
        {"protocol": "official"},
        {"profile": "cpu"},
        {"split": "validation"},
        {"overrides": {"noise": 0.2}},
    ],
)
def test_what_can_change_a_result_changes_the_key(change):
    assert key(**change) != key()


@pytest.mark.parametrize(
    "change",
    [
        {"on": toys.task(toys.samples()[::-1])},
        {"of": toys.model(summary="reworded")},
        {"overrides": {"noise": "0.1"}},
        {"name": "my row"},
        {"seeds": 9},
        {"folds": (1,)},
    ],
)
def test_what_cannot_leaves_it(change):
    assert key(**change) == key()


def test_each_seed_and_fold_has_its_own_key():
    run = toys.plan()
    assert len({run.record.identity.unit_key(*unit) for unit in run.units}) == 6


@pytest.mark.parametrize(
    ("model", "parameter"),
    [(toys.model(), "lexicon"), (WITH_WEIGHTS, "encoder"), (WITH_WEIGHTS, "untyped")],
)
def test_a_file_counts_by_its_contents_and_its_path_is_never_recorded(tmp_path, model, parameter):
    here, there = tmp_path / "here", tmp_path / "there"
    here.mkdir()
    (here / "weights").write_text("1")
    shutil.copytree(here, there)

    def record(path):
        return toys.plan(of=model, overrides={parameter: str(path)}).record

    assert record(here) == record(there)
    assert tmp_path.name not in record(here).model_dump_json()
    (there / "weights").write_text("2")
    assert record(here).identity.key != record(there).identity.key


def test_a_hub_checkpoint_counts_by_its_revision_which_the_model_is_given(monkeypatch):
    runs = []
    for revision in ("aaa", "bbb"):
        monkeypatch.setattr(checkpoint, "_hub_revision", lambda name, asked, r=revision: r)
        runs.append(toys.plan(of=WITH_WEIGHTS, overrides={"encoder": "org/model"}))

    assert runs[0].record.identity.key != runs[1].record.identity.key
    assert runs[1].params.encoder == Checkpoint("org/model", "bbb")
    assert runs[1].record.backbones == ["org/model@bbb"]


def test_the_real_hub_gives_a_commit_which_can_be_asked_for_again():
    pinned = Checkpoint("google/bert_uncased_L-2_H-128_A-2").pinned()

    assert len(pinned.revision) == 40
    assert Checkpoint(str(pinned)).pinned() == pinned


def test_weights_that_cannot_be_had_are_an_error(tmp_path):
    with pytest.raises(UnavailableError, match="no checkpoint folder"):
        toys.plan(of=WITH_WEIGHTS, overrides={"encoder": str(tmp_path / "gone")})


def test_the_source_of_all_that_a_plugin_uses_counts_without_being_run(tmp_path, monkeypatch):
    files = {
        "__init__.py": "",
        "model.py": "from . import layers\ndef fit():\n    from .deep.late import thing\n",
        "layers.py": "import mine.maths\n",
        "maths.py": "raise SystemExit\n",
        "deep/__init__.py": "",
        "deep/late.py": "thing = 1\n",
        "unused.py": "",
    }
    for name, source in files.items():
        (tmp_path / "mine" / name).parent.mkdir(exist_ok=True)
        (tmp_path / "mine" / name).write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    invalidate_caches()

    def changes_key(name, source):
        before = key(of=toys.model("mine.model:Model"))
        (tmp_path / "mine" / name).write_bytes(source.encode())
        return key(of=toys.model("mine.model:Model")) != before

    assert not changes_key("model.py", files["model.py"].replace("\n", "\r\n"))
    assert not changes_key("model.py", f'"""A docstring."""\n{files["model.py"]}# A comment.\n')
    assert not changes_key("unused.py", "x = 1\n")
    for name in ("model.py", "layers.py", "maths.py", "deep/late.py"):
        assert changes_key(name, files[name] + "x = 1\n"), name
    assert "mine" not in sys.modules
