"""Ensembles of any registered models, here a third party's."""

import json
from typing import ClassVar

import numpy as np
import pytest
from saving import fit, task_for

import toys
from harness import BenchError, Context, Examples, Model, UnavailableError
from harness.identity import code_of
from harness.registry import installed
from harness.runner.parameters import describe
from harness.runner.required_files import differences, only_supplies
from harness.saved.loading import load_model
from harness.specs.base import load
from harness.testing import Trial

MODELS, TASKS = installed().models, installed().tasks
STACKED, VOTE, CALIBRATED = MODELS["stacked"], MODELS["late_fusion_vote"], MODELS["calibrated"]


class Spy(Model):
    """Notes the groups of each part. Its `features` are a sample's group."""

    calls: ClassVar[list] = []

    def fit(self, train, validation):
        self.parts = set(train.groups), set(validation.groups)
        assert list(train.columns) == ["features"]

    def predict(self, inputs):
        self.calls.append((*self.parts, set(inputs.features[:, 0])))
        return np.full((len(inputs), 2), 0.5)


class Overconfident(Model):
    def fit(self, train, validation):
        pass

    def predict(self, inputs):
        return np.where(inputs.features[:, :1] > 0, [0.001, 0.999], [0.999, 0.001])


class Undecided(Overconfident):
    def predict(self, inputs):
        return np.full((len(inputs), 2), 0.5)


@pytest.fixture
def register(monkeypatch):
    def add(implementation=toys.NearestMean, **fields):
        spec = toys.model(implementation, **fields)
        monkeypatch.setitem(installed().models.specs, spec.name, spec)

    return add


def composed(spec, task="bonn", **overrides):
    return spec.composed(spec.params_for(TASKS[task], overrides=overrides))


def fitted(spec, members, features, targets, groups):
    columns = {"features": features, "text": ["a word"] * len(targets)}
    examples = Examples(list(map(str, range(len(targets)))), columns, targets, {}, groups)
    params = spec.resolve(overrides={"members": members})
    model, cut = load(spec.implementation)(params, Context(toys.STATE)), len(targets) * 3 // 4
    model.fit(examples.take(range(cut)), examples.take(range(cut, len(targets))))
    return model, examples


@pytest.mark.parametrize("written", ["a_b,eeg_cnn3", "[a_b, eeg_cnn3]", ["a_b", "eeg_cnn3"]])
def test_a_member_starts_from_its_own_preset(register, written):
    register(name="a_b", profiles={"cpu": {"noise": 2}})

    params = VOTE.resolve("bonn", "cpu", {"members": written, "eeg_cnn3": {"epochs": 3}})

    assert params.a_b.noise == 2
    assert params.eeg_cnn3 == MODELS["eeg_cnn3"].resolve("bonn", "cpu", {"epochs": 3})


@pytest.mark.parametrize(
    ("name", "overrides", "message"),
    [
        ("stacked", {"members": "spectral_sv"}, "Did you mean spectral_svm"),
        ("stacked", {"members": []}, "is a list of models"),
        ("stacked", {"members": 3}, "is a list of models"),
        ("stacked", {"members": "majority,majority"}, "majority is taken"),
        ("stacked", {"members": "stacked"}, "member of itself"),
        ("stacked", {"members": "mine.py:Mine"}, "must be an installed model"),
        ("stacked", {"eeg_cnn3": {"epochs": 3}}, "eeg_cnn3 is not among the members"),
        ("stacked", {"text_probe": {"see": 3}}, "no parameter 'see'. See `bench info text_probe`"),
        ("stacked", {"text_probe": 3}, "text_probe.PARAMETER=VALUE"),
        ("calibrated", {"members": "majority,text_probe"}, "at most 1 item"),
        ("bimodal_fusion", {"members": "majority"}, "each of: acoustic, text"),
    ],
)
def test_a_bad_choice_of_members_is_explained(name, overrides, message):
    with pytest.raises(BenchError, match=message):
        MODELS[name].resolve(overrides=overrides)


def test_inputs_targets_and_determinism_follow_the_members():
    on_emodb = composed(STACKED, "emodb", members="compare_svm,word2vec_bayes")
    assert (on_emodb.inputs, on_emodb.targets) == (("text", "audio"), ("classification",))
    assert on_emodb.deterministic
    assert composed(STACKED, "emodb").inputs == ("audio",)
    assert composed(CALIBRATED, members="spectral_svm").inputs == ("eeg",)
    assert not composed(STACKED, members="spectral_svm,eeg_cnn3").deterministic
    assert "CreativeIT" in composed(VOTE, members="frame_lstm").extra_training_data


@pytest.mark.parametrize(
    ("task", "member", "reason"),
    [
        ("bonn", "tfidf_logreg", "stacked's member tfidf_logreg needs text"),
        ("adress_mmse", "word2vec_bayes", "word2vec_bayes does no regression"),
        ("depression_mixed", "mtl_bert", "mtl_bert also learns severity"),
    ],
)
def test_a_chosen_member_that_does_not_fit_is_refused_and_not_dropped(task, member, reason):
    params = STACKED.params_for(TASKS[task], overrides={"members": ["majority", member]})
    assert reason in STACKED.incompatibility(TASKS[task], params)


def test_the_code_and_version_of_a_nested_member_count(register):
    def identity(**overrides):
        params = CALIBRATED.resolve(overrides={"members": "stacked", "stacked": overrides})
        modules = code_of(CALIBRATED.modules_for(params)).modules
        return "toys" in modules, CALIBRATED.composed(params).version

    register()
    _, version = identity(members="majority")
    assert identity(members="majority,toy_model") == (True, version)
    register(version=3)
    assert identity(members="majority,toy_model") == (True, version + 2)
    assert identity(members="majority,toy_model", toy_model=None) == (False, version)


def test_a_row_names_only_the_members_and_what_was_changed_in_them():
    overrides = {"members": ["spectral_svm", "eeg_cnn3"], "eeg_cnn3": {"epochs": 3}}
    params, preset = (STACKED.params_for(TASKS["bonn"], "cpu", each) for each in (overrides, {}))

    changed = differences(params, preset, describe(params))

    assert changed == {"members": ["spectral_svm", "eeg_cnn3"], "eeg_cnn3.epochs": 3}
    assert not only_supplies(params, preset)
    assert STACKED.member_choice(overrides) == {"members": overrides["members"]}


def test_a_file_that_a_member_needs_is_asked_for_under_its_name():
    with pytest.raises(UnavailableError, match=r"--set gated_lstm\.word_vectors="):
        CALIBRATED.resolve(overrides={"members": "gated_lstm"}).check_available()


@pytest.mark.parametrize(
    ("name", "members"),
    [("stacked", "spy"), ("calibrated", "spy"), ("bimodal_fusion", "spy,spy")],
)
def test_a_member_is_judged_on_groups_that_it_neither_learnt_nor_selected_on(
    register, monkeypatch, name, members
):
    register(Spy, name="spy")
    monkeypatch.setattr(Spy, "calls", [])
    groups = np.arange(96) // 4

    fitted(MODELS[name], members, groups[:, None], groups % 2, groups)

    assert Spy.calls
    for train, validation, judged_on in Spy.calls:
        assert {group % 2 for group in validation} == {0, 1}
        assert len(train | validation | judged_on) == len(train) + len(validation) + len(judged_on)


def test_calibration_finds_the_true_confidence_and_keeps_the_classes(register):
    register(Overconfident, name="sure")
    random = np.random.default_rng(0)
    features = random.normal(size=(400, 1))
    targets = ((features[:, 0] > 0) ^ (np.arange(400) % 4 == 0)).astype(int)

    model, examples = fitted(CALIBRATED, "sure", features, targets, np.arange(400) // 2)

    predicted = model.predict(examples.inputs)
    assert predicted.max(axis=1) == pytest.approx(0.75, abs=0.01)
    assert (predicted.argmax(axis=1) == (features[:, 0] > 0)).all()


def test_too_few_groups_are_refused(register):
    register(Overconfident, name="sure")
    targets = np.arange(16) % 2
    with pytest.raises(BenchError, match="Too few groups"):
        fitted(CALIBRATED, "sure", np.ones((16, 1)), targets, groups=targets)


def test_a_stack_with_a_network_is_saved_and_loaded(tmp_path):
    overrides = {"members": "spectral_svm,eeg_cnn3"}
    spec = Trial(STACKED, **overrides).spec

    fit(STACKED, tmp_path / "model", task_for(MODELS["eeg_cnn3"]), **overrides)
    saved = load_model(tmp_path / "model", STACKED)

    assert spec.inputs == saved.card.identity.inputs == ("eeg",)
    assert [hasattr(member, "network") for member in saved.model.members] == [False, True]
    assert saved.predict(Trial(MODELS["eeg_cnn3"]).test).argmax(axis=1).tolist() == [0, 1] * 3
    card = json.loads((tmp_path / "model" / "model.json").read_bytes())
    assert card["identity"]["parameters"]["members"] == ["spectral_svm", "eeg_cnn3"]


def test_without_probes_the_members_versions_decide_whether_it_loads(register, tmp_path):
    register(Undecided, version=2, inputs=("text",))
    card = fit(STACKED, folder := tmp_path / "model", toys.task(), members="majority,toy_model")
    files = {name: digest for name, digest in card.files.items() if not name.startswith("probe")}
    (folder / "model.json").write_text(card.model_copy(update={"files": files}).model_dump_json())

    register(Undecided, version=3, oldest_saved_version=2)
    assert load_model(folder, STACKED).caveats == card.caveats
    for versions in ({"version": 3}, {"version": 4, "oldest_saved_version": 3}, {"version": 1}):
        register(Undecided, **versions)
        with pytest.raises(BenchError, match="its member toy_model was version 2 and is now"):
            load_model(folder, STACKED)
