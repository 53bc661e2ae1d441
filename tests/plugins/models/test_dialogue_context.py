import json
from dataclasses import replace

import numpy as np
import pytest
from conversations import AROUSAL, conversations, write_clips
from saving import fit_and_load, task_for

from harness import BenchError, Inputs, UnavailableError
from harness.registry import built_in
from harness.testing import Trial
from harness_plugins.models.ensembles.dialogue_context.model import with_context
from harness_plugins.models.features.sentiment_scores import sentiws_scores
from harness_plugins.models.features.tagging import plain_tokens
from harness_plugins.models.text.tfidf.words import WordTfidf

MODELS, TASKS = built_in().models, built_in().tasks
WHOLE = {"turns_before": None}  # the smoke profile reads fewer


def turns(*rows):
    """Each row is a dialogue, a place in it, a speaker and a text."""
    names = "dialogue", "turn_order", "speaker", "text"
    return Inputs([""] * len(rows), dict(zip(names, zip(*rows, strict=True), strict=True)))


def changed(samples, **columns):
    return replace(samples, columns={**samples.columns, **columns})


@pytest.mark.parametrize(
    ("name", "overrides", "read"),
    [
        ("dialogue_text", {}, "abcd abcd z abcd abcd"),
        ("dialogue_fusion", {}, "abcd abcd z abcd abcd"),
        ("integrated", {}, "ac a z acd b"),
        ("integrated", {"turns_before": 1}, "ac a z cd b"),
        ("dialogue_text", {"partner": False}, "acd acd z acd b"),
        ("dialogue_text", {"turns_before": 0, "turns_after": 1}, "cd ab z d bc"),
    ],
)
def test_which_turns_are_read_with_a_turn(name, overrides, read):
    given = turns(
        ("x", 2, "ann", "c"),
        ("x", 0, "ann", "a"),
        ("y", 1, "ann", "z"),
        ("x", 7, "ann", "d"),
        ("x", 1, "bob", "b"),
    )

    texts = with_context(given, MODELS[name].resolve(overrides=overrides)).text

    assert ["".join(filter(str.isalpha, text)) for text in texts] == read.split()


def test_a_negation_ends_with_its_turn():
    given = turns(("x", 0, "ann", "nie"), ("x", 1, "bob", "froh"))

    text, _ = with_context(given, MODELS["dialogue_text"].resolve()).text

    assert sentiws_scores(plain_tokens(text), {"froh": 0.5}, negation=True) == [0.5]


@pytest.mark.parametrize(
    ("name", "members"),
    [("dialogue_text", "tfidf_logreg"), ("dialogue_fusion", "majority,tfidf_logreg")],
)
def test_no_part_reads_anothers_turns_though_a_dialogue_spans_them(name, members, monkeypatch):
    trial, seen = Trial(MODELS[name], members=members, **WHOLE), []
    features = WordTfidf.features
    monkeypatch.setattr(
        WordTfidf,
        "features",
        lambda self, inputs: seen.extend(inputs.text) or features(self, inputs),
    )
    train, validation, test = (
        changed(trial.examples(range(6)), text=[f"{part} turn{n}" for n in range(6)])
        for part in ("train", "validation", "test")
    )
    model = trial.new_model()

    model.fit(train, validation)
    model.predict(test.inputs)

    parts = {tuple(text.split()[::2]) for text in seen}
    assert parts == {(part,) * n for part in ("train", "validation", "test") for n in (2, 4)}


@pytest.mark.parametrize(
    ("name", "members"),
    [("dialogue_text", "tfidf_logreg"), ("dialogue_fusion", "majority,tfidf_logreg")],
)
def test_a_turn_without_words_is_predicted_from_its_dialogue(name, members):
    trial = Trial(MODELS[name], members=members, **WHOLE)
    examples = trial.examples(range(24))
    moods = np.arange(24) // 6 % 2
    said = zip(moods, examples.turn_order, strict=True)
    texts = ["" if place else ["lovely", "awful"][mood] for mood, place in said]
    examples = replace(changed(examples, text=texts), targets=moods)
    model = trial.new_model()

    model.fit(examples.take(range(12)), examples.take(range(12, 24)))

    assert model.predict(examples.inputs).argmax(axis=1).tolist() == moods.tolist()


@pytest.mark.parametrize(
    ("name", "task", "overrides", "reason"),
    [
        ("dialogue_text", "ramas", {}, None),
        ("dialogue_fusion", "ramas", {}, None),
        ("integrated", "iemocap_valence", {}, None),
        ("integrated_self", "iemocap", {}, None),
        ("dialogue_text", "depression_mixed", {}, "needs dialogue and turn_order"),
        ("dialogue_fusion", "emodb", {}, "needs dialogue and turn_order"),
        ("dialogue_text", "ramas", {"partner": False}, "needs speaker"),
        ("integrated", "iemocap", {}, "Its _self preset learns any labels"),
    ],
)
def test_which_tasks_fit(name, task, overrides, reason):
    spec, task = MODELS[name], TASKS[task]

    found = spec.incompatibility(task, spec.params_for(task, overrides=overrides))

    assert reason in found if reason else found is None


@pytest.mark.parametrize(
    "name", ["dialogue_text", "dialogue_fusion", "integrated", "integrated_self"]
)
def test_the_listed_inputs_are_those_of_a_run(name):
    spec = MODELS[name]
    composed = spec.composed(spec.resolve())

    assert (composed.inputs, composed.optional_inputs) == (spec.inputs, spec.optional_inputs)


def test_a_member_that_reads_no_text_is_refused():
    with pytest.raises(BenchError, match="egemaps_svm reads no text"):
        MODELS["dialogue_text"].resolve(overrides={"members": "egemaps_svm"})


def test_the_integrated_system_holds_the_three_methods_as_they_run_alone():
    params = MODELS["integrated"].resolve("iemocap_valence")

    assert [member.params for member in params.active.values()] == [
        MODELS[name].resolve("iemocap_valence")
        for name in ("dialogue_lstm_cca", "lexicon_combined")
    ]
    assert params.auxiliary_targets() == ("rating",)
    with pytest.raises(UnavailableError, match=r"--set acoustic\.source=FOLDER"):
        params.check_available()


@pytest.mark.slow
def test_the_integrated_system_hears_one_level_and_reads_another(tmp_path):
    """Only the voice tells high from the rest, and only the words tell low from medium."""
    clips = write_clips(tmp_path)

    def part(seed, count):
        examples = conversations(clips, count, seed, partner_matters=False)
        is_loud = np.array([clips.index(audio) >= 10 for audio in examples.audio])
        is_happy = np.random.default_rng(seed).random(len(examples)) < 0.5
        examples = changed(examples, text=np.where(is_happy, "happy", "very").tolist())
        return replace(examples, targets=np.where(is_loud, 2, is_happy))

    frames = {"context_steps": 4, "hop_steps": 3, "lr": 0.003, "batch_size": 16}
    whole = {"epochs": 20, "steps_per_epoch": None}
    acoustic = {"frames": frames | whole, "turns": {"context": 3, "cells": 32, "lr": 0.01} | whole}
    trial = Trial(MODELS["integrated_self"], AROUSAL, acoustic=acoustic, turns_before=0)
    model, test = trial.new_model(), part(2, 4)

    model.fit(part(0, 8), part(1, 3))

    def accuracy(predictions):
        return np.mean(predictions.argmax(axis=1) == test.targets)

    assert accuracy(model.predict(test.inputs)) > 0.9
    assert all(accuracy(m.predictions(test.inputs)) < 0.8 for m in model.members.values())
    assert 0 < json.loads(model.context.artifacts["fusion.json"])["weights"]["text"] < 1


@pytest.mark.slow
@pytest.mark.parametrize("name", ["integrated", "integrated_self"])
def test_the_integrated_system_is_saved(name, tmp_path):
    """`fit` itself refuses to save a model that predicts anything else once reloaded."""
    spec = MODELS[name]

    saved = fit_and_load(spec, tmp_path / "model", task_for(spec, AROUSAL))

    assert np.ptp(saved.predict(Trial(spec, AROUSAL).test), axis=0).min() > 0
