"""Sentiment lexicons, their ensemble and their baselines: Verkholyak 2021, chapter 6."""

from typing import Any

from harness import ModelSpec, Params, TaskSpec, hookimpl

from ...backbones.languages import LANGUAGE_NOTE, MultilingualSpec
from ...backbones.text_params import SMALL_BERT
from .params import (
    SVMS,
    BaselineParams,
    EnsembleParams,
    LexiconParams,
    TfidfParams,
    TranslatingParams,
    VoteParams,
)


class TranslatingSpec(MultilingualSpec):
    """A model that only fits a task whose texts it can translate for its scorers."""

    def incompatibility(self, task: TaskSpec, params: Params | None = None) -> str | None:
        if reason := ModelSpec.incompatibility(self, task, params):
            return reason
        if not isinstance(params, TranslatingParams):  # the user may yet name a translator
            return None
        reason = params.language_problem(task.corpus.language)
        return reason and f"{self.name} {reason}"


# By parameter: the language that it translates into, and those that OPUS-MT has a model from.
TRANSLATORS = {"to_english": ("en", ("de", "it", "ru")), "to_german": ("de", ("en", "it"))}

POLARITY = {"sentence_classifier": "distilbert/distilbert-base-uncased-finetuned-sst-2-english"}
BOTH_LEXICONS = {"lexicons": ("sentiwordnet", "sentiws"), "beam": 30}
SMALL_VECTORS: dict[Any, Any] = {"cpu": {"word_vectors": SMALL_BERT}}

CHOICE_NOTE = (
    "Validation picks the classifier and C by UAR. C has 6 values in the thesis's range, not 100; "
    "logistic regression has one solver; the linear SVM's loss is squared; the classes weigh the "
    "same; and all features but TF-IDF are z-scored."
)
REFIT_NOTE = (
    "The winner then learns from train and validation together. A number is predicted by ridge or "
    "support vector regression, picked by the squared error."
)
TRANSLATION_NOTE = (
    "A text in another language than its scorer's is translated by a local OPUS-MT model, not by "
    "a cloud service. For your own corpus give --language. For another language than English, "
    "German, Italian or Russian, also set to_english or to_german."
)
LEXICON_NOTES = (
    "A word's score is the mean over its senses, and zeros are dropped. A negation has no score, "
    "and turns the sign of the next word's. The list of negations is assumed.",
    "The thesis names no tagger: SentiWordNet is looked up with spaCy's en_core_web_sm. SentiWS "
    "lists its own inflections.",
    TRANSLATION_NOTE,
    CHOICE_NOTE,
)
SEARCH_NOTE = (
    "Validation picks the subset of the statistics under logistic regression with C = 1. Every "
    "subset of one lexicon's is tried; of the 524,287 of both, a beam search tries about 1%. "
    "statistics=NAME,NAME fixes the subset instead, and statistics=all keeps every one."
)
VOTE_NOTES = (
    "Train and validation together are cut into folds that keep groups whole. Each voter learns "
    "from all folds but one, and makes its choices on that one.",
    "A tie goes to the class that is rarest in training. A probability is a share of the votes, "
    "with one more vote split by rarity.",
    SEARCH_NOTE,
)
TFIDF_NOTE = (
    "The TF-IDF terms are the words and pairs of words in two training texts or more, and their "
    "counts are taken as logarithms."
)
FASTTEXT_NOTES = (
    "The fastText features are the mean vector of a text's words, in its own language. The cpu "
    "profile takes a small encoder's embedding table in place of fastText.",
    LANGUAGE_NOTE,
)
POLARITY_NOTE = (
    "The thesis does not define its 7 polarity features. Here they are VADER's four scores, "
    "TextBlob's polarity and subjectivity, and P(positive) − P(negative) of a DistilBERT tuned on "
    "SST-2, each averaged over the sentences in English."
)
BASELINE_NOTES = ("A re-implementation.", CHOICE_NOTE, REFIT_NOTE)


def _translators(*settings: str) -> dict[str, dict[str, str]]:
    """By language, the translators that it needs. A task in the right language downloads none."""
    per_language: dict[str, dict[str, str]] = {}
    for setting in settings:
        target, sources = TRANSLATORS[setting]
        for source in sources:
            per_language.setdefault(source, {})[setting] = f"Helsinki-NLP/opus-mt-{source}-{target}"
    return per_language


def _lexicons(name: str, summary: str, section: str, *settings: str, **values: Any) -> ModelSpec:
    return TranslatingSpec(
        name=name,
        summary=f"{summary}, under logistic regression or an SVM",
        implementation=f"{__name__}.lexicons:LexiconModel",
        version=2,
        oldest_saved_version=1,
        inputs=("text",),
        params=LexiconParams,
        values=values,
        per_language=_translators(*settings),
        profiles={"cpu": {}},
        deterministic=True,
        citation=f"Verkholyak 2021, sections 6.2 and {section}",
        notes=(SEARCH_NOTE, *LEXICON_NOTES, REFIT_NOTE),
    )


def _fixed(search: ModelSpec, section: str, statistics: str) -> ModelSpec:
    """`search` with the subset at which the thesis arrives."""
    names = statistics.split()
    summary = f"{search.name} with the thesis's {len(names)} statistics, and no search"
    note = (
        f"The thesis chose {', '.join(names)} on USoMS-e, so scores on that corpus are optimistic."
    )
    return search.preset(f"{search.name}_fixed", summary, statistics=names).replace(
        citation=f"Verkholyak 2021, section {section}", notes=(note, *LEXICON_NOTES, REFIT_NOTE)
    )


COMBINED = _lexicons(
    "lexicon_combined",
    "The best of 19 statistics of SentiWordNet and SentiWS scores",
    "6.4.3",
    "to_english",
    "to_german",
    **BOTH_LEXICONS,
)
SENTIWORDNET = _lexicons(
    "lexicon_sentiwordnet",
    "The best of 12 statistics of SentiWordNet scores",
    "6.4.1",
    "to_english",
    lexicons=("sentiwordnet",),
)
SENTIWS = _lexicons(
    "lexicon_sentiws",
    "The best of 7 statistics of SentiWS scores",
    "6.4.2",
    "to_german",
    lexicons=("sentiws",),
)
VOTE = COMBINED.replace(
    name="lexicon_vote",
    summary="A vote of four lexicon_combined, each trained without one fold",
    implementation=f"{__name__}.ensemble:FoldVote",
    version=1,
    oldest_saved_version=None,
    targets=("classification",),
    params=VoteParams,
    citation="Verkholyak 2021, sections 6.3.2 and 6.4.3",
    notes=(*VOTE_NOTES, *LEXICON_NOTES),
)
ENSEMBLE = TranslatingSpec(
    name="lexicon_ensemble",
    summary="A vote of four ensembles of lexicon, TF-IDF, and fastText and polarity classifiers",
    implementation=f"{__name__}.ensemble:NestedEnsemble",
    inputs=("text",),
    targets=("classification",),
    params=EnsembleParams,
    values={
        **BOTH_LEXICONS,
        **POLARITY,
        "features": ("fasttext", "polarity"),
        "tfidf": {"classifiers": ("linear", "linear_svm")},
    },
    per_language=_translators("to_english", "to_german"),
    profiles=SMALL_VECTORS,
    deterministic=True,
    citation="Verkholyak 2021, sections 6.3.2 and 6.3.3",
    notes=(
        "Each voter is itself a vote of three members, which are assumed from section 6.4.4. The "
        "challenge's own baselines are left out, and TF-IDF has linear classifiers only.",
        *VOTE_NOTES,
        *LEXICON_NOTES,
        TFIDF_NOTE,
        POLARITY_NOTE,
        *FASTTEXT_NOTES,
    ),
)
TFIDF = ModelSpec(
    name="tfidf_svm",
    summary="TF-IDF of words and pairs of words under a linear SVM",
    implementation=f"{__name__}.baselines:TfidfModel",
    version=2,
    oldest_saved_version=1,
    inputs=("text",),
    params=TfidfParams,
    deterministic=True,
    citation="A baseline of Verkholyak 2021, table 6.1",
    notes=(*BASELINE_NOTES, TFIDF_NOTE),
)
POLARITY_SVM = TranslatingSpec(**dict(TFIDF)).replace(
    name="polarity_svm",
    summary="Seven scores of sentence polarity under an SVM",
    implementation=f"{__name__}.baselines:BaselineModel",
    params=BaselineParams,
    values={**POLARITY, "classifiers": SVMS, "features": ("polarity",)},
    per_language=_translators("to_english"),
    profiles={"cpu": {}},
    notes=(*BASELINE_NOTES, POLARITY_NOTE, TRANSLATION_NOTE),
)
FASTTEXT_POLARITY_SVM = POLARITY_SVM.replace(
    name="fasttext_polarity_svm",
    summary="The mean fastText vector and seven scores of sentence polarity under an SVM",
    values={**POLARITY_SVM.values, "features": ("fasttext", "polarity")},
    profiles=SMALL_VECTORS,
    notes=(*POLARITY_SVM.notes, *FASTTEXT_NOTES),
)
FASTTEXT_SVM = FASTTEXT_POLARITY_SVM.replace(
    name="fasttext_svm",
    summary="The mean fastText vector under an SVM",
    values={"classifiers": SVMS, "features": ("fasttext",)},
    per_language={},
    notes=(*BASELINE_NOTES, *FASTTEXT_NOTES),
)


@hookimpl
def bench_models() -> list[ModelSpec]:
    return [
        COMBINED,
        SENTIWORDNET,
        SENTIWS,
        _fixed(COMBINED, "6.5", "max_pos sum_neg min_sentiws max_sentiws num_neg_sentiws"),
        _fixed(SENTIWORDNET, "6.4.1", "min_pos max_pos range_pos mean_pos mean_neg sum_neg"),
        _fixed(SENTIWS, "6.4.2", "max_sentiws range_sentiws num_neg_sentiws"),
        VOTE,
        ENSEMBLE,
        TFIDF,
        FASTTEXT_POLARITY_SVM,
        FASTTEXT_SVM,
        POLARITY_SVM,
    ]
