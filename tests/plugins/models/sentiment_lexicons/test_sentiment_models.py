import sys
from dataclasses import replace
from itertools import combinations, product

import numpy as np
import pytest
from translators import tiny_translator

from harness import BenchError, Context, Examples, Inputs, UnavailableError
from harness.identity import code_of
from harness.registry import installed
from harness.runner.config import RunConfig
from harness.runner.parameters import describe
from harness.runner.plan import plan_pair
from harness.runner.required_files import differences
from harness.testing import Trial
from harness.testing.trial import THREE_CLASSES, TWO_CLASSES
from harness_plugins.models.text.sentiment_lexicons.baselines import TfidfModel
from harness_plugins.models.text.sentiment_lexicons.choice import ChoosingModel, best_subset
from harness_plugins.models.text.sentiment_lexicons.ensemble import vote_shares
from harness_plugins.models.text.sentiment_lexicons.lexicons import LexiconModel
from harness_plugins.models.text.sentiment_lexicons.params import ChoiceParams

MODELS = installed().models


def examples(targets, **columns):
    ids = [str(number) for number in range(len(targets))]
    return Examples(ids, columns, np.array(targets), {}, np.array(ids))


def lexicon_model(name, language, **overrides):
    params = MODELS[name].resolve(profile="smoke", overrides={"translate": True, **overrides})
    return LexiconModel(params, Context(TWO_CLASSES, language=language))


def test_a_wide_beam_tries_each_subset_once():
    tried = []
    best_subset(7, lambda subset: tried.append(subset) or 0, beam=35, largest=19)
    assert tried == [s for size in range(1, 8) for s in combinations(range(7), size)]
    assert MODELS["lexicon_sentiwordnet"].resolve().beam >= len(list(combinations(range(12), 6)))


def test_the_search_finds_a_pair_that_is_useless_apart_and_adds_nothing_idle():
    def selection_score(subset):
        return 1 if {2, 4} <= {*subset} else 0.1 * (0 in subset)

    assert best_subset(5, selection_score, beam=10, largest=5) == (2, 4)
    assert best_subset(5, selection_score, beam=10, largest=1) == (0,)


def test_validation_picks_the_statistics():
    """The strength of the words fits the training texts too, but only their number carries over."""
    train = examples([0, 1] * 4, text=["very", "happy happy happy"] * 4)
    validation = examples([0, 1] * 2, text=["happy", "very very very"] * 2)
    model = lexicon_model("lexicon_sentiws", "de", beam=35)
    model.fit(train, validation)
    assert model.context.artifacts["features.txt"] == "num_pos_sentiws\n"


@pytest.mark.parametrize(
    ("statistics", "kept"),
    [
        ("num_pos_sentiws, max_sentiws", [0.5, 2]),
        (["max_sentiws", "num_pos_sentiws"], [0.5, 2]),
        ("all", [-0.25, 0.5, 0.75, 0.25, 0.75, 2, 1]),
    ],
)
def test_fixed_statistics_are_kept_whatever_validation_says(statistics, kept, tmp_path):
    (sentiws := tmp_path / "sentiws.txt").write_text("froh|ADJX\t0.5\t\neinsam|ADJX\t-0.25\t\n")
    part = examples([0, 1] * 4, text=["einsam", "froh"] * 4)
    model = lexicon_model("lexicon_sentiws", "de", sentiws=sentiws, statistics=statistics)
    model.fit(part, part)
    assert model.features(Inputs(["a"], {"text": ["froh einsam froh"]})).tolist() == [kept]
    assert len(model.context.artifacts["features.txt"].split()) == len(kept)


@pytest.mark.parametrize("statistics", ["max_pos", "all,max_sentiws", "", [], 3])
def test_statistics_that_its_lexicons_lack_are_refused(statistics):
    with pytest.raises(BenchError, match="statistics"):
        MODELS["lexicon_sentiws"].resolve(overrides={"statistics": statistics})


def test_a_subset_has_one_key_and_a_search_none():
    def stored(name, **overrides):
        return MODELS[name].resolve(overrides=overrides).stored()

    written = "[range_sentiws,max_sentiws,num_neg_sentiws,max_sentiws]"
    assert stored("lexicon_sentiws", statistics=written) == stored("lexicon_sentiws_fixed")
    assert stored("lexicon_sentiws_fixed", statistics=None) == stored("lexicon_sentiws")
    assert "statistics" not in stored("lexicon_sentiws")


def test_a_fixed_preset_can_be_set_to_search():
    spec = MODELS["lexicon_sentiws_fixed"]
    search = spec.resolve(overrides={"statistics": None})
    assert differences(search, spec.resolve(), describe(search)) == {"statistics": None}


class GivenFeatures(ChoosingModel):
    def features(self, inputs):
        return inputs.features


@pytest.mark.parametrize(
    ("rule", "chosen"), [(lambda x: x > 0, "linear"), (lambda x: abs(x) > 1.5, "rbf_svm")]
)
def test_validation_picks_the_classifier(rule, chosen):
    values = np.tile([-2.0, -1, 1, 2], 6)
    part = examples(rule(values).astype(int), features=list(values[:, None]))
    model = GivenFeatures(ChoiceParams(), Context(TWO_CLASSES))
    model.fit(part, part)
    assert model.context.artifacts["classifier.txt"] == f"{chosen}, C = 1\n"
    assert (model.predict(part.inputs).argmax(axis=1) == part.targets).all()


def test_a_rare_class_counts_as_much_in_the_choice():
    model = GivenFeatures(ChoiceParams(), Context(TWO_CLASSES))
    assert model.selection_score(np.zeros(10), examples([0] * 9 + [1])) == 0.5


def test_equal_uars_tie_whichever_classes_earn_them():
    """Summed in floating point, 0.1 + 0.2 + 0.3 is more than 0.3 + 0.2 + 0.1."""
    truth = examples(np.repeat(range(3), 10))
    model = GivenFeatures(ChoiceParams(), Context(THREE_CLASSES))

    def selection_score(*hits):
        right = np.concatenate([np.arange(10) < count for count in hits])
        return model.selection_score(np.where(right, truth.targets, (truth.targets + 1) % 3), truth)

    assert selection_score(1, 2, 3) == selection_score(3, 2, 1)


@pytest.mark.parametrize("counts", [(50, 30, 20), (5, 90, 40), (7, 7, 3)])
def test_the_top_share_is_the_majority_or_else_the_rarest_of_the_tied(counts):
    ballots = list(product(range(3), repeat=4))
    shares = vote_shares(np.array(ballots).T, np.array(counts))
    winners = [min(range(3), key=lambda c: (-ballot.count(c), counts[c])) for ballot in ballots]
    assert shares.argmax(axis=1).tolist() == winners
    assert shares.sum(axis=1) == pytest.approx(1)
    assert shares.min() > 0


def test_the_ensembles_vote_and_not_their_members():
    class Voter:
        def __init__(self, vote):
            self.estimator, self.predict, self.features = self, lambda _: [vote], len

    model = Trial(MODELS["lexicon_ensemble"], THREE_CLASSES).new_model()
    model.class_counts = np.array([30, 20, 10])
    # Class 0 has the most members, but only two ensembles, as has class 2: one of them by a tie.
    votes = [(0, 0, 0), (0, 0, 0), (0, 1, 2), (2, 2, 0)]
    model.ensembles = [[Voter(vote) for vote in own] for own in votes]
    assert model.predict(Inputs(["a"], {})).argmax() == 2


def test_each_ensemble_holds_out_other_whole_groups(monkeypatch):
    splits = []
    monkeypatch.setattr(LexiconModel, "choose", lambda *_: None)
    monkeypatch.setattr(
        TfidfModel, "choose", lambda _, *parts: splits.append([{*p.groups} for p in parts])
    )
    trial = Trial(MODELS["lexicon_ensemble"], folds=4)
    train = replace(trial.examples(range(18)), groups=np.repeat(list("abc"), 6))
    validation = replace(trial.examples(range(18, 24)), groups=np.repeat("d", 6))
    trial.new_model().fit(train, validation)
    assert sorted(group for _, unseen in splits for group in unseen) == list("abcd")
    assert all(seen == {*"abcd"} - unseen for seen, unseen in splits)

    with pytest.raises(BenchError, match="4 folds of 3 speakers"):
        trial.new_model().fit(train, train)


def test_a_german_text_is_translated_for_sentiwordnet_alone(tmp_path, tmp_path_factory):
    sentiws = tmp_path / "sentiws.txt"
    sentiws.write_text("froh|ADJX\t0.5\t\neinsam|ADJX\t-0.25\t\n")
    translator = tiny_translator(tmp_path_factory.getbasetemp())
    model = lexicon_model("lexicon_combined", "de", to_english=translator, sentiws=sentiws)
    happy = lonely = [0.75, 0.75, 0, 0.75, 0.75, 1]
    german = [-0.25, 0.5, 0.75, 0.125, 0.25, 1, 1]
    assert model.statistics(["froh. einsam."]).tolist() == [[*happy, *lonely, *german]]


@pytest.mark.parametrize(
    ("name", "language", "advice"),
    [
        ("lexicon_sentiwordnet", "fr", "to_english=MODEL.*opus-mt-fr-en"),
        ("lexicon_sentiws", "en", "to_german=MODEL.*opus-mt-en-de"),
        ("polarity_svm", "de", "to_english=MODEL.*opus-mt-de-en"),
        ("lexicon_sentiwordnet", None, "--language"),
    ],
)
def test_no_text_is_scored_in_the_wrong_language(name, language, advice):
    trial = Trial(MODELS[name], translate=True)
    model = trial.new_model()
    model.context.language = language
    with pytest.raises(BenchError, match=advice):
        trial.fit(model)


@pytest.mark.parametrize("task", ["ramas", "ramas_sentiment"])
@pytest.mark.parametrize("name", ["lexicon_sentiws", "lexicon_combined", "lexicon_ensemble"])
def test_a_missing_translator_is_refused_before_the_corpus_is_read(name, task):
    tasks = installed().tasks
    with pytest.raises(BenchError, match=f"{name} scores .* in ru.*--set to_german=MODEL"):
        plan_pair(tasks[task], MODELS[name], RunConfig())

    spec = MODELS[name]
    assert not spec.incompatibility(
        tasks[task], spec.resolve(task, overrides={"to_german": "my/ru-de"})
    )
    assert not spec.incompatibility(tasks[task], spec.resolve(task, "smoke"))
    assert not spec.incompatibility(tasks[task])  # so it is still listed


def test_only_what_scores_words_needs_their_language():
    assert "--language" in MODELS["polarity_svm"].resolve().language_problem(None)
    assert not MODELS["polarity_svm"].resolve().language_problem("en")
    assert not MODELS["fasttext_svm"].resolve().language_problem(None)


def test_the_english_tagger_reads_no_untranslated_text():
    def incompatibility(**overrides):
        params = MODELS["lexicon_sentiwordnet"].resolve(overrides={"translate": False, **overrides})
        return params.language_problem("ru")

    assert "--set part_of_speech=false --set lemmas=never" in incompatibility()
    assert not incompatibility(part_of_speech=False, lemmas="never")


@pytest.mark.parametrize("profile", ["paper", "cpu"])
def test_a_task_gets_the_translators_of_its_language(profile):
    for task in installed().tasks:
        params = MODELS["lexicon_ensemble"].resolve(task.name, profile)
        source = task.corpus.language
        for target, translator in (("en", params.to_english), ("de", params.to_german)):
            if source in (None, target) or (source, target) == ("ru", "de"):
                assert translator is None, task.name
            else:
                assert str(translator) == f"Helsinki-NLP/opus-mt-{source}-{target}", task.name
        assert params.translate


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("lexicon_sentiwordnet", "sentiwordnet=FILE"),
        ("lexicon_combined", "sentiwordnet=FILE.*sentiws=FOLDER"),
        ("fasttext_svm", "word_vectors=PATH"),
    ],
)
def test_what_the_user_must_supply_is_named(name, advice):
    with pytest.raises(UnavailableError, match=advice):
        MODELS[name].resolve().check_available()


def test_the_ensemble_asks_for_its_vectors_too():
    params = MODELS["lexicon_ensemble"].resolve(profile="smoke", overrides={"word_vectors": None})
    with pytest.raises(UnavailableError, match="word_vectors=PATH"):
        params.check_available()


def test_a_file_of_vectors_asks_for_its_reader(monkeypatch):
    monkeypatch.setitem(sys.modules, "gensim", None)
    params = MODELS["fasttext_svm"].resolve(overrides={"word_vectors": __file__})
    with pytest.raises(UnavailableError, match=r"bench-harness\[vectors\]"):
        params.check_available()


def test_the_scorers_and_the_tagger_enter_the_key():
    versions = {name.lower() for name in code_of([vote_shares.__module__]).libraries}
    assert {"textblob", "vadersentiment", "sentencepiece", "spacy"} <= versions
    pytest.importorskip("en_core_web_sm")
    assert "en_core_web_sm" in versions
