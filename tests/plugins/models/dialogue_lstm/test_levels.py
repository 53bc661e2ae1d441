import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from harness import Target
from harness.registry import installed
from harness_plugins.models.speech.dialogue_lstm.levels import (
    central_ratings,
    likeliest_temperature,
    log_probabilities,
)
from harness_plugins.models.speech.dialogue_lstm.scale import scale_of

MODELS, TASKS = installed().models, installed().tasks
LEVELS = ("low", "medium", "high")
ACTIVATION = scale_of(Target(name="arousal", classes=LEVELS), None)
# As a manifest may list them.
VALENCE = scale_of(Target(name="label", classes=("Positive", "Negative", "Neutral")), None)


@given(st.floats(-2, 8), st.floats(0.05, 20))
def test_the_likeliest_class_is_the_thresholded_one(rating, temperature):
    assume(min(abs(rating - threshold) for threshold in (2.3, 2.5, 3.5)) > 1e-9)
    for scale, expected in [
        (ACTIVATION, 0 if rating < 2.5 else 1 if rating < 3.5 else 2),
        (VALENCE, 1 if rating < 2.3 else 2 if rating < 3.5 else 0),
    ]:
        probabilities = np.exp(log_probabilities(np.array([rating]), scale, temperature))
        assert probabilities.argmax() == expected
        assert probabilities.sum() == pytest.approx(1)


def test_the_temperature_that_made_the_classes_is_found():
    random = np.random.default_rng(0)
    ratings = random.uniform(1, 5, 5000)
    classes = random.multinomial(1, np.exp(log_probabilities(ratings, VALENCE, 0.7))).argmax(axis=1)
    assert likeliest_temperature(ratings, classes, VALENCE) == pytest.approx(0.7, rel=0.05)


def test_a_class_stands_for_the_middle_of_its_ratings():
    assert central_ratings(np.arange(3), VALENCE) == pytest.approx([4.25, 1.65, 2.9])


@pytest.mark.parametrize(
    ("task", "dimension"),
    [
        ("iemocap_arousal", "activation"),
        ("iemocap_valence", "valence"),
        ("usoms_arousal", "activation"),
        ("usoms_valence", "valence"),
        ("ramas_sentiment", "valence"),
    ],
)
def test_the_dimension_follows_the_task(task, dimension):
    spec = MODELS["frame_lstm_cca"]
    params = spec.resolve(task)
    assert spec.incompatibility(TASKS[task], params) is None
    assert params.scale(TASKS[task].target).dimension == dimension


@pytest.mark.parametrize("task", ["emodb", "iemocap", "androids", "adress"])
def test_other_labels_are_left_to_the_self_presets(task):
    assert "says nothing of" in MODELS["frame_lstm"].incompatibility(TASKS[task])
    assert MODELS["frame_lstm_self"].incompatibility(TASKS[task]) is None


@pytest.mark.parametrize(
    ("target", "dimension", "reason"),
    [
        ("arousal", "valence", "the task's classes are of activation"),
        ("dominance", "valence", "says nothing of the dominance"),
        ("label", None, "--set dimension=activation"),
        ("label", "valence", None),
    ],
)
def test_the_user_names_the_dimension_only_where_the_task_does_not(target, dimension, reason):
    spec, task = MODELS["frame_lstm"], TASKS["emodb"]
    task = task.replace(target=Target(name=target, classes=LEVELS))
    found = spec.incompatibility(task, spec.resolve(overrides={"dimension": dimension}))
    assert reason in found if reason else found is None
