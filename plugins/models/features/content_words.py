"""The text preprocessing of Verkholyak 2021, section 7.4.3."""

# ruff: noqa: RUF001 (Cyrillic)

from simplemma import lemmatize
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

from .words import normalised, unbroken_runs, words_of

# Articles, prepositions, conjunctions and particles. The libraries' lists are made for searching,
# and also drop words such as "not", "good" and "bad", which carry a text's sentiment.
_STOP_WORDS = {
    "de": """ab aber als am an ans auf aus bei beim bis da dass daß dem den denn der des die das
        durch ein eine einem einen einer eines für im in ins mit nach neben ob oder seit sondern
        sowie um und unter vom von vor während weil wenn zu zum zur zwischen über""",
    "en": """a about after although among an and as at because before between but by during for
        from if in into of on onto or since than that the though through to under until upon
        whether while with""",
    "it": """a ad agli ai al alla alle allo che coi col con da dagli dai dal dalla dalle dallo degli
        dei del della delle dello di e ed fra gli i il in la le lo ma negli nei nel nella nelle
        nello o oppure per perché se su sugli sui sul sulla sulle sullo tra un una uno
        all coll d dall dell l nell sull""",
    "ru": """а б бы в ведь во вот для до если ж же за и из или к как ко ли либо между на над но ну
        о об около от перед по под после при про с со то у через что чтобы""",
}
STOP_WORDS = {language: frozenset(words.split()) for language, words in _STOP_WORDS.items()}
ELIDING = ("fr", "it")  # an apostrophe joins two words, and no vector is made for "l'acqua"


def content_lemmas(text: str, language: str | None, any_script: bool = False) -> str:
    """Without punctuation, capitals and stop words, and lemmatised, as far as `language` is known.

    A lemma has its dictionary's spelling, so a German noun gets its capital back.
    """
    if any_script:  # the vectors' own vocabulary cuts a run of characters better
        words = ["".join(run) for run in unbroken_runs(normalised(text).lower())]
    else:
        words = words_of(text)
    if language in ELIDING:
        words = [part for word in words for part in word.split("'")]
    words = [word for word in words if word not in STOP_WORDS.get(language or "", ())]
    if language in SUPPORTED_LANGUAGES:
        # The lemma of a contraction, such as "don't", would lose its negation.
        words = [word if "'" in word else lemmatize(word, language) for word in words]
    return " ".join(words)
