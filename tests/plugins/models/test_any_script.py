"""Text models on studies in which one word decides the class."""

# ruff: noqa: RUF001

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer

from harness import BenchError, Checkpoint, Context, Examples, get_model
from harness.specs.base import load
from harness.testing.trial import TWO_CLASSES
from harness_plugins.models.features.lexicon import Lexicon
from harness_plugins.models.features.mean_vectors import mean_vectors
from harness_plugins.models.features.word_counts import WordCounts
from harness_plugins.models.features.words import needs_any_script
from harness_plugins.models.text.text_transformers.model import halves, pauses_as_stops

# What lies between words, the control's word, the case's, and the fillers.
STUDIES = {
    "Hindi": (" ", "दिन", "दान", "घर पानी आज कल सड़क किताब शहर रात"),
    "Chinese": ("", "开心", "难过", "天 地 山 水 日 月 木 火 土 金 石 田"),
    "Thai": ("", "ดี", "ดู", "บ้าน น้ำ วัน รถ เมือง คืน แมว"),
    "Arabic": (" ", "عِلْم", "عَلَم", "بَيْت مَاء يَوْم لَيْل كِتَاب"),
    "Korean": (" ", "기쁨", "슬픔", "집 물 오늘 내일 길 책"),
    "Russian": (" ", "рад", "грустен", "дом вода сегодня завтра улица"),
    "Greek": (" ", "χαρά", "λύπη", "σπίτι νερό σήμερα αύριο δρόμος"),
}


def study(language, seed, longer=0):
    space, *markers, fillers = STUDIES[language]
    random, targets = np.random.default_rng(seed), np.arange(60) % 2
    texts = [
        space.join(
            random.permutation([*random.choice(fillers.split(), 6 + longer * y), markers[y]])
        )
        for y in targets
    ]
    ids = [f"{seed}-{n}" for n in range(60)]
    return Examples(ids, {"text": texts}, targets, {}, np.array(ids))


def fitted(name, language, longer=0, **values):
    spec = get_model(name)
    model = load(spec.implementation)(spec.resolve(overrides=values), Context(TWO_CLASSES))
    model.fit(study(language, 0, longer), study(language, 1, longer))
    return model


def accuracy(model, test):
    return np.mean(model.predict(test.inputs).argmax(axis=1) == test.targets)


@pytest.mark.parametrize("language", STUDIES)
@pytest.mark.parametrize("name", ["tfidf_logreg", "char4_logreg"])
def test_the_deciding_word_is_learnt(name, language):
    assert accuracy(fitted(name, language), study(language, 2)) > 0.9


@pytest.mark.parametrize("name", ["tfidf_svm", "fasttext_svm", "word2vec_logreg"])
@pytest.mark.parametrize("language", ["Hindi", "Chinese"])
def test_by_other_models_too(name, language, tmp_path):
    _, control, case, _ = STUDIES[language]
    (tmp_path / "v.vec").write_text(f"{control} 1 0\n{case} 0 1\n", "utf-8")
    values = {} if name == "tfidf_svm" else {"word_vectors": str(tmp_path / "v.vec")}
    assert accuracy(fitted(name, language, **values), study(language, 2)) > 0.9


@pytest.mark.parametrize("language", ["Chinese", "Thai"])
def test_length_needs_no_spaces(language):
    assert accuracy(fitted("shortcut_length", language, 10), study(language, 2, 10)) > 0.9


@pytest.mark.parametrize("language", STUDIES)
def test_a_keyword_must_be_in_the_texts_script(language):
    with pytest.raises(BenchError, match="Name keywords in their language"):
        fitted("shortcut_keyword", language)
    model = fitted("shortcut_keyword", language, keywords=[STUDIES[language][2]])
    assert accuracy(model, study(language, 2)) == 1


def test_a_model_that_was_saved_without_a_choice_cuts_words_as_it_was_fitted():
    model = fitted("shortcut_length", "Chinese")
    del model.any_script
    assert model.features(study("Chinese", 2).inputs).tolist() == [[np.log1p(1)]] * 60


def test_a_corpus_that_only_quotes_another_script_is_cut_as_ever():
    texts = [*(f"I\ufe0f can’t, ½ of post {n}" for n in range(200)), "ভিডিওটি"]
    assert not needs_any_script(texts)
    assert WordCounts().fit(texts).vocabulary_ == CountVectorizer().fit(texts).vocabulary_


def test_vectors_cut_a_run_into_the_longest_words_that_they_list(tmp_path):
    (tmp_path / "v.vec").write_text("我 3 0\n难 9 9\n难过 0 3\n过 9 9\n", "utf-8")
    source = Checkpoint(str(tmp_path / "v.vec")).pinned()
    assert mean_vectors(["我很难过。"], source, any_script=True).tolist() == [[1.5, 1.5]]


def test_a_lexicon_finds_its_terms_and_knows_its_script():
    lexicon = Lexicon(["sad", "hard"], [("难过", "sad"), ("难", "hard"), ("दुख*", "sad")])
    assert lexicon(["我很难过", "很难", "मैं दुखी"]).tolist() == [[0.5, 0], [0, 0.5], [0.5, 0]]
    lexicon.require_script(["我很难过"])
    with pytest.raises(BenchError, match="Cyrillic"):
        lexicon.require_script(["Мне грустно"])


def test_halves_and_pauses():
    assert halves("我很难过，睡不着", any_script=True) == ("我很难过，", "睡不着")
    assert pauses_as_stops("नींद, (..) नहीं।", any_script=True) == "नींद . नहीं ."
