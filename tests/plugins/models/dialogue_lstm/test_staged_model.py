from dataclasses import replace

import numpy as np
import pytest
from conversations import AROUSAL, conversations, write_clips, write_source
from saving import fit, task_for
from sklearn.metrics import balanced_accuracy_score

from harness import Context, Target
from harness.models.calling import seeded_model
from harness.registry import installed
from harness.saved.loading import load_model
from harness.specs.base import load
from harness.testing import MODEL_CHECKS, Trial
from harness_plugins.models.speech.dialogue_lstm.frame_stage import FrameStage
from harness_plugins.models.speech.dialogue_lstm.network import FrameLstm
from harness_plugins.models.speech.dialogue_lstm.turn_stage import TurnStage

MODELS = installed().models
# For turns of 0.3 s.
QUICK = {
    "frames": {"frames_per_step": 10, "context_steps": 4, "hop_steps": 3, "cells": (16, 16)}
    | {"lr": 0.003, "batch_size": 16, "epochs": 20, "patience": 10},
    "turns": {"context": 3, "cells": 32, "lr": 0.01, "epochs": 30, "weight_decay": 0.001},
}


@pytest.fixture(scope="module")
def clips(tmp_path_factory):
    return write_clips(tmp_path_factory.mktemp("clips"))


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    return write_source(tmp_path_factory.mktemp("source"))


def fitted(name, train, validation, profile="cpu", target=AROUSAL, seed=0, **values):
    spec = MODELS[name]
    own = {key: value for key, value in values.items() if key in spec.params.model_fields}
    params = spec.resolve("iemocap_arousal", profile, own)
    model = seeded_model(load(spec.implementation), params, Context(target, seed=seed))
    model.fit(train, validation)
    return model


def uars(names, clips, source, seed, partner_matters):
    train, validation, test = (
        conversations(clips, count, 3 * seed + part, partner_matters=partner_matters)
        for part, count in enumerate((8, 3, 12))
    )
    scores = []
    for name in names:
        values = QUICK["frames"] if name == "frame_lstm_self" else QUICK
        # Tones vary in few ways, so more components would only whiten noise.
        values = values | ({"components": 10} if name.endswith("_cca") else {})
        model = fitted(name, train, validation, seed=seed, source=source, **values)
        scores.append(balanced_accuracy_score(test.targets, model.predict(test.inputs).argmax(1)))
    print(names, seed, partner_matters, np.round(scores, 3))
    return scores


@pytest.mark.parametrize(
    ("suffix", "seed"),
    [
        ("", 0),
        *(
            pytest.param(*case, marks=pytest.mark.slow)
            for case in [("", 1), ("", 2), ("_cca", 0), ("_self", 0)]
        ),
    ],
)
def test_the_dialogue_helps_if_and_only_if_the_partner_matters(clips, source, suffix, seed):
    names = f"frame_lstm{suffix}", f"dialogue_lstm{suffix}"
    alone, in_dialogue = uars(names, clips, source, seed, partner_matters=True)
    assert alone > 0.45
    assert in_dialogue > alone + 0.15
    alone, in_dialogue = uars(names, clips, source, seed, partner_matters=False)
    assert abs(in_dialogue - alone) < 0.07


def test_a_valence_task_learns_the_sources_valence(clips, source):
    part = conversations(clips, 1, 0, partner_matters=False)
    valence = Target(name="valence", classes=AROUSAL.classes)
    model = fitted("frame_lstm", part, part, target=valence, source=source, **QUICK)
    loudness = [audio.load().std() for audio in part.audio]
    assert np.corrcoef(model.predict(part.inputs)[:, 2], loudness)[0, 1] < -0.7


def test_adaptation_is_fitted_on_the_training_part_alone(clips):
    a, b, c = (conversations(clips, 1, seed, partner_matters=True) for seed in range(3))
    usual, other_validation, other_train = (
        fitted("frame_lstm_cca", *parts, "smoke").frames.projection.weights
        for parts in [(a, b), (a, c), (c, b)]
    )
    assert usual.shape == (130, 80)
    assert np.array_equal(usual, other_validation)
    assert not np.allclose(usual, other_train)


@pytest.mark.parametrize("one_group", [False, True])
def test_the_second_stage_learns_from_states_of_unheard_dialogues(clips, monkeypatch, one_group):
    def remember(stage, train, validation):
        stage.heard = set(train.dialogue)

    def recognise(stage, inputs):
        return np.array([[dialogue in stage.heard, 1, 0] for dialogue in inputs.dialogue])

    states = []
    monkeypatch.setattr(FrameStage, "fit", remember)
    monkeypatch.setattr(FrameStage, "predict", recognise)
    monkeypatch.setattr(TurnStage, "fit", lambda _, train, __: states.extend(train["state"]))
    train, validation = (conversations(clips, 4, seed, partner_matters=True) for seed in (0, 1))
    train = replace(train, groups=np.zeros(len(train))) if one_group else train

    model = fitted("dialogue_lstm_self", train, validation)

    assert np.array_equal(states, [[0, 1, 0]] * len(train))
    assert model.frames.heard == set(train.dialogue)


@pytest.mark.parametrize(
    "name", [pytest.param("frame_lstm_self", marks=pytest.mark.slow), "frame_lstm_cca"]
)
def test_it_conforms_without_dialogues_too(name):
    trial = Trial(MODELS[name].replace(optional_inputs=()))
    for check in MODEL_CHECKS:
        check(trial)


def test_the_paper_profile_is_section_5_3():
    params = MODELS["dialogue_lstm_cca"].resolve("iemocap_valence")
    frames, turns = params.frames, params.turns
    assert (frames.cells, frames.dropout) == ((80, 60), 0.3)
    assert (frames.optimizer, frames.lr) == ("rmsprop", 0.001)
    assert frames.frames_per_step * frames.context_steps == 300
    assert (turns.cells, turns.context, turns.epochs) == (128, 20, 500)
    assert (turns.optimizer, turns.lr, turns.weight_decay) == ("adam", 0.0001, 0.01)
    assert (params.components, params.auxiliary_targets()) == (80, ("rating",))
    weights = sum(each.numel() for each in FrameLstm(130, 1).parameters())
    assert weights == 4 * 80 * (130 + 80 + 2) + 4 * 60 * (80 + 60 + 2) + 61


@pytest.mark.parametrize(
    "name", ["dialogue_lstm_cca", pytest.param("frame_lstm", marks=pytest.mark.slow)]
)
def test_a_model_with_a_source_is_saved(name, source, tmp_path):
    """`fit` itself refuses to save a model that predicts anything else once reloaded."""
    spec = MODELS[name]
    fit(spec, tmp_path / "model", task_for(spec, AROUSAL), source=str(source))
    saved = load_model(tmp_path / "model", spec, locations={"source": str(source)})
    assert np.ptp(saved.predict(Trial(spec, AROUSAL).test), axis=0).min() > 0
