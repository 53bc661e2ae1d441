from dataclasses import replace

import numpy as np
import pytest

from harness import BenchError, Inputs, UnavailableError
from harness.registry import built_in
from harness.testing import Trial
from harness.testing.trial import NUMBER
from harness_plugins.models.features.content_words import content_lemmas
from harness_plugins.models.text.text_vectors.classifier import _folds

MODELS = built_in().models


@pytest.mark.parametrize(
    ("language", "text", "lemmas"),
    [
        ("en", "The dogs don't bark, and it was not good!", "dog don't bark it be not good"),
        ("ru", "Кошки не боялись в лесу.", "кошка не бояться лес"),
        ("it", "L'acqua dell’amore non basta.", "acqua amore non bastare"),
        ("en", "...", ""),
        ("zh", "The Dogs!", "the dogs"),
        (None, "The Dogs!", "the dogs"),
    ],
)
def test_preprocessing_keeps_the_lemmas_of_content_words_and_negations(language, text, lemmas):
    assert content_lemmas(text, language) == lemmas


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("word2vec_logreg", "tayga_upos.*--set word_vectors="),
        ("fasttext_bayes", "fasttext.cc.*--set word_vectors="),
        ("bimodal_fusion", "--set text.word_vectors="),
    ],
)
def test_the_paper_profile_says_which_vectors_to_get(name, advice):
    with pytest.raises(UnavailableError, match=advice):
        MODELS[name].resolve().check_available()


def test_a_word_that_training_never_saw_counts_by_its_vector(tmp_path):
    path = tmp_path / "model.txt"
    path.write_text("happy 1 0\nglad 1 0\ndepress 0 1\ndepressed 0 1\nsorrow 0 1\n")
    trial = Trial(MODELS["word2vec_logreg"], word_vectors=str(path))

    predicted = trial.predict(Inputs(["a", "b"], {"text": ["So glad.", "Sorrows!"]}))

    assert predicted.argmax(axis=1).tolist() == [0, 1]


def test_settings_are_scored_on_unseen_groups_however_few():
    trial = Trial(MODELS["word2vec_logreg"])
    examples = trial.examples(range(12))
    speakers = np.arange(12) // 2

    folds = _folds(replace(examples, groups=speakers))

    assert len(folds) == 3
    assert not any(set(speakers[seen]) & set(speakers[held]) for seen, held in folds)
    trial.new_model().fit(replace(examples, groups=examples.targets), examples.take([]))


def test_naive_bayes_refuses_a_number():
    with pytest.raises(BenchError, match="cannot predict a number"):
        Trial(MODELS["word2vec_logreg"], NUMBER, classifier="bayes").fit()
