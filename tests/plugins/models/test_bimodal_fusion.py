import json
from dataclasses import replace

import numpy as np
import pytest
from saving import fit_and_load, task_for

from harness import BenchError, Inputs, Target
from harness.registry import built_in
from harness.testing import Trial
from harness_plugins.models.ensembles.bimodal_fusion import SENTIMENTS
from harness_plugins.models.ensembles.bimodal_fusion.weighting import (
    candidate_weights,
    sentiment_of,
    weighted_mean,
)

FUSION = built_in().models["bimodal_fusion"]
EMOTION = Target(name="emotion", classes=("happy", "sad", "angry"))
NONE = [np.nan, np.nan]


@pytest.fixture(scope="module")
def trial():
    return Trial(FUSION, EMOTION)


def changed(inputs, **columns):
    return replace(inputs, columns={**inputs.columns, **columns})


def without_audio(inputs):
    return replace(inputs, columns={"text": inputs.text})


def account(model):
    return json.loads(model.context.artifacts["fusion.json"])


@pytest.mark.parametrize(
    ("predictions", "weights", "fused"),
    [
        ([[1, 0], [0, 1], [0.5, 0.5]], [0.5, 0.3, 0.2], [0.6, 0.4]),
        ([NONE, [0, 1], [0.5, 0.5]], [0.5, 0.3, 0.2], [0.2, 0.8]),
        ([[1, 0], NONE, NONE], [0.5, 0.3, 0.2], [1, 0]),
        ([NONE, [0, 1], [0.5, 0.5]], [1, 0, 0], [0.25, 0.75]),
        ([NONE, NONE, NONE], [0.5, 0.3, 0.2], [0.9, 0.1]),
    ],
)
def test_the_weights_of_the_members_present_sum_to_one(predictions, weights, fused):
    found = weighted_mean(np.array(predictions)[:, None], np.array(weights), np.array([0.9, 0.1]))

    assert found[0] == pytest.approx(fused)


def test_the_grid_is_that_of_figure_7_5():
    grid = candidate_weights(["acoustic", "text", "sentiment"])

    assert len(grid) == 66
    assert np.allclose(grid.sum(axis=1), 1)
    assert grid[0].tolist() == [0.7, 0.3, 0]


def test_without_audio_a_tie_gives_sentiment_no_weight_as_in_the_thesis():
    assert candidate_weights(["text", "sentiment"])[0].tolist() == [1, 0]


@pytest.mark.parametrize(
    ("classes", "sentiments"),
    [
        ("Happy Surprised Neutral", "positive positive neutral"),
        ("Angry Sad Disgusted Scared Neutral", "negative negative negative negative neutral"),
        ("anger fear Awe", "negative negative awe"),
        ("control dementia", ""),
        ("negative neutral positive", ""),
        ("anger fear", ""),
    ],
)
def test_classes_are_grouped_as_in_section_7_2_3(classes, sentiments):
    assert sentiment_of(classes.split(), SENTIMENTS) == sentiments.split()


def test_a_user_names_the_sentiments_of_their_classes():
    params = FUSION.resolve(overrides={"sentiments": {"Wut": "negative", "Surprise": "negative"}})

    found = sentiment_of(["wut", "surprise", "joy"], params.sentiments)

    assert found == ["negative", "negative", "positive"]


def test_every_built_in_emotion_has_a_sentiment():
    targets = [task.target for task in built_in().tasks if task.target.name == "emotion"]

    assert targets
    assert {name.lower() for target in targets for name in target.classes} <= SENTIMENTS.keys()


def test_a_sentiment_is_repeated_for_each_of_its_emotions(trial):
    model = trial.fit()
    model.weights = np.array([0.5, 0.2, 0.3])
    acoustic, text, sentiment = (m.model.predict(trial.test) for m in model.members.values())
    negative, positive = sentiment.T

    total = 0.5 * acoustic + 0.2 * text + 0.3 * np.c_[positive, negative, negative]

    assert np.allclose(model.predict(trial.test), total / total.sum(axis=1, keepdims=True))
    assert account(model)["sentiments"] == {
        "happy": "positive",
        "sad": "negative",
        "angry": "negative",
    }


def test_without_sentiments_there_are_two_members():
    found = account(Trial(FUSION).fitted)

    assert found == {"weights": {"acoustic": 0.7, "text": 0.3}, "sentiments": {}}


def test_a_member_that_only_learns_by_heart_loses_its_weight(trial):
    """Had it seen the validation samples, the acoustic member would be right about them all."""
    examples = trial.examples(range(30))
    order = np.random.default_rng(0).permutation(30)
    examples = changed(examples, audio=[examples.audio[row] for row in order])
    model = trial.new_model()

    model.fit(examples.take(range(18)), examples.take(range(18, 30)))

    learnt = model.members["acoustic"].predictions(examples).argmax(axis=1)
    assert learnt.tolist() == examples.targets.tolist()
    assert account(model)["weights"]["acoustic"] < 0.5


def test_a_sample_that_lacks_a_modality_is_predicted_from_the_other(trial):
    acoustic, text, _ = (member.model for member in trial.fitted.members.values())
    wordless = changed(trial.test, text=["", " ", "...", "", "", ""])
    soundless = without_audio(trial.test)

    assert np.allclose(trial.predict(wordless), acoustic.predict(trial.test))
    assert np.allclose(trial.predict(soundless), text.predict(trial.test))
    assert np.allclose(trial.predict(Inputs(["a"], {"text": [""]})), 1 / 3)


def test_a_corpus_without_audio_has_only_the_text_members(trial):
    train, validation = (without_audio(trial.examples(n)) for n in (range(18), range(18, 24)))
    model = trial.new_model()

    model.fit(train, validation)

    assert account(model)["weights"].keys() == {"text", "sentiment"}
    with pytest.raises(BenchError, match="no audio"):
        trial.new_model().fit(changed(train, text=["?"] * 18), validation)


@pytest.mark.parametrize("with_words", [(), (1,), (1, 2)])
def test_it_learns_though_whole_classes_have_no_words(trial, with_words):
    examples = trial.examples(range(24))
    pairs = zip(examples.text, examples.targets, strict=True)
    examples = changed(examples, text=[text * (label in with_words) for text, label in pairs])
    model = trial.new_model()

    model.fit(examples.take(range(18)), examples.take(range(18, 24)))

    assert trial.predict(model=model).argmax(axis=1).tolist() == [0, 1, 2, 0, 1, 2]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("head", "classifier"), [("linear", "logreg"), ("linear_svm", "forest"), ("rbf_svm", "bayes")]
)
def test_every_kind_of_member_can_be_saved(trial, head, classifier, tmp_path):
    members = {"acoustic": {"head": head}, "text": {"classifier": classifier}}

    saved = fit_and_load(FUSION, tmp_path / "model", task_for(FUSION, EMOTION), **members)

    assert list(saved.model.members) == ["acoustic", "text", "sentiment"]
    assert saved.predict(trial.test).argmax(axis=1).tolist() == [0, 1, 2, 0, 1, 2]
