"""Counts of words or characters under a linear model."""

from pydantic import PositiveFloat, PositiveInt

from harness import ModelSpec, Params, Range, hookimpl


class TfidfParams(Params):
    c: PositiveFloat = 10  # the inverse strength of the regularisation
    balanced: bool = True  # every class weighs the same
    min_texts: PositiveInt = 2  # a term in fewer training texts is dropped


@hookimpl
def bench_models() -> list[ModelSpec]:
    return [
        ModelSpec(
            name="tfidf_logreg",
            summary="TF-IDF of words and pairs of words under logistic regression",
            implementation=f"{__name__}.words:WordTfidf",
            inputs=("text",),
            params=TfidfParams,
            deterministic=True,
            try_first=True,
            ranges={"c": Range(0.1, 1000, log=True), "min_texts": Range(1, 5)},
            notes=("A number is predicted by ridge regression.",),
        ),
        ModelSpec(
            name="char4_logreg",
            summary="Character 4-grams, suffixes and readability under logistic regression",
            implementation=f"{__name__}.characters:CharacterTfidf",
            inputs=("text",),
            params=TfidfParams,
            deterministic=True,
            citation="Martinc and Pollak 2020, as described in Ilias 2024, section 6.4.1",
            notes=(
                "A re-implementation of four of its seven kinds of feature: character 4-grams, "
                "suffixes, the Gunning fog index and the number of unique words. Part-of-speech "
                "tags and dependencies need a parser for each language, and the duration needs "
                "audio: they are left out.",
                "The thesis gives no settings. A suffix is the last three letters of a longer "
                "word, and a syllable is a run of vowels.",
                "The fog index is made for English. Outside the Latin alphabet no syllables are "
                "counted, so it measures only the length of sentences. A script without spaces, "
                "such as Chinese, gets n-grams of 1 to 4 characters.",
                "A number is predicted by ridge regression.",
            ),
        ),
    ]
