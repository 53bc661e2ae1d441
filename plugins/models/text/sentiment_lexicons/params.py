"""What can be set in the models of chapter 6, and what the user has to supply."""
# ruff: noqa: RUF012  (`smoke` is declared a class variable once, in Params)

import re
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, PositiveFloat, PositiveInt, model_validator

from harness import OMIT_DEFAULT, Checkpoint, Params, UnavailableError

from ...features.sentiment_statistics import STATISTICS
from ...features.vector_params import VectorParams

# "linear" is logistic regression, or ridge regression for a number.
Classifier = Literal["linear", "linear_svm", "poly_svm", "rbf_svm", "sigmoid_svm"]
SVMS: tuple[Classifier, ...] = ("linear_svm", "poly_svm", "rbf_svm", "sigmoid_svm")

ALL = ("all",)  # of the statistics
LANGUAGES = {"sentiwordnet": "en", "sentiws": "de"}
TRANSLATOR_SETTINGS = {"en": "to_english", "de": "to_german"}

HERE = Path(__file__).parent
OBTAIN = {
    "sentiwordnet": "SentiWordNet. Get data/SentiWordNet_3.0.0.txt from "
    "https://github.com/aesuli/SentiWordNet and add `--set sentiwordnet=FILE`.",
    "sentiws": "SentiWS, which is free for non-commercial use. Unpack "
    "https://downloads.wortschatz-leipzig.de/etc/SentiWS/SentiWS_v2.0.zip into a folder of its "
    "own and add `--set sentiws=FOLDER`.",
}


class ChoiceParams(Params):
    """Validation picks one classifier and one C: of equally good ones, the first."""

    classifiers: tuple[Classifier, ...] = Field(default=("linear", *SVMS), min_length=1)
    c: tuple[PositiveFloat, ...] = Field(default=(1, 0.3, 0.1, 0.01, 0.001, 0.0001), min_length=1)

    smoke = {"c": (1,)}


class TfidfParams(ChoiceParams):
    # A kernel over tens of thousands of terms takes a hundred times as long.
    classifiers: tuple[Classifier, ...] = Field(default=("linear_svm",), min_length=1)


class TranslatingParams(ChoiceParams):
    translate: bool = True  # false: score the words as they are, whatever their language
    to_english: Checkpoint | None = None
    to_german: Checkpoint | None = None

    smoke = {**ChoiceParams.smoke, "translate": False, "to_english": None, "to_german": None}

    @property
    def languages(self) -> set[str]:
        """The languages in which words are scored."""
        return set()

    def translator(self, target: str) -> Checkpoint | None:
        return getattr(self, TRANSLATOR_SETTINGS[target])

    def language_problem(self, source: str | None) -> str | None:
        """Why the model cannot score texts in `source`, or None. It follows the model's name."""
        for target in sorted(self.languages - {source}) if self.translate else ():
            if not source:
                return (
                    f"scores words in the language {target}, and that of the texts is unknown. "
                    f"Name it, as in `--language {target}`"
                )
            if not self.translator(target):
                return (
                    f"scores words in the language {target}, but the texts are in {source}. Name a "
                    f"Marian translator with `--set {TRANSLATOR_SETTINGS[target]}=MODEL`: "
                    f"Helsinki-NLP/opus-mt-{source}-{target}, if OPUS-MT has that pair"
                )
        return None


def _split_statistics(value: Any) -> Any:
    """Also accept `a,b`. They are sorted, so that one subset is one row."""
    names = re.findall(r"[^\s,\[\]'\"]+", value) if isinstance(value, str) else value
    return sorted({*map(str, names)}) if isinstance(names, list | tuple) else names


class LexiconParams(TranslatingParams):
    lexicons: tuple[Literal["sentiwordnet", "sentiws"], ...] = Field(min_length=1)
    sentiwordnet: Path | None = None
    sentiws: Path | None = None
    part_of_speech: bool = True  # this and `lemmas` concern SentiWordNet alone
    lemmas: Literal["never", "partial", "always"] = "partial"
    negation: bool = True
    # Their names, or "all". With None, validation picks them, as the next two say.
    statistics: Annotated[
        tuple[str, ...] | None, BeforeValidator(_split_statistics), OMIT_DEFAULT
    ] = None
    most_features: PositiveInt = 19  # in a subset
    beam: PositiveInt = 1000  # subsets of each size that are extended; 924 tries all of 12 features

    smoke = {
        **TranslatingParams.smoke,
        "sentiwordnet": HERE / "made_up_sentiwordnet.txt",
        "sentiws": HERE / "made_up_sentiws.txt",
        "part_of_speech": False,
        "lemmas": "never",
        "most_features": 2,
        "beam": 1,
    }

    @model_validator(mode="after")
    def _has_its_statistics(self) -> Self:
        offered = self.offered_statistics
        if self.statistics in (None, ALL) or set() < {*self.statistics} <= {*offered}:
            return self
        raise ValueError(f"statistics is all, null for a search, or some of {', '.join(offered)}")

    @property
    def offered_statistics(self) -> list[str]:
        """In the order of the model's columns."""
        return [name for lexicon in self.lexicons for name in STATISTICS[lexicon]]

    @property
    def needs_tagger(self) -> bool:
        return "sentiwordnet" in self.lexicons and (self.part_of_speech or self.lemmas != "never")

    @property
    def languages(self) -> set[str]:
        return super().languages | {LANGUAGES[name] for name in self.lexicons}

    def language_problem(self, source: str | None) -> str | None:
        if self.needs_tagger and not self.translate and source not in ("en", None):
            return (
                f"can tag only English, but the texts stay in {source}. "
                "Add `--set part_of_speech=false --set lemmas=never`"
            )
        return super().language_problem(source)

    def check_available(self) -> None:
        from ...features.sentiment_files import read_sentiwordnet, read_sentiws
        from ...features.tagging import english_tagger

        if missing := [OBTAIN[name] for name in self.lexicons if not getattr(self, name)]:
            raise UnavailableError(f"This model needs {' It also needs '.join(missing)}")
        for name in self.lexicons:
            read = {"sentiwordnet": read_sentiwordnet, "sentiws": read_sentiws}[name]
            read(getattr(self, name).expanduser())
        if self.needs_tagger:
            english_tagger()
        super().check_available()


class BaselineParams(TranslatingParams, VectorParams):
    features: tuple[Literal["fasttext", "polarity"], ...] = Field(min_length=1)
    sentence_classifier: Checkpoint | None = None  # English, with the labels negative and positive

    smoke = {**TranslatingParams.smoke, **VectorParams.smoke, "sentence_classifier": "random:bert"}

    @model_validator(mode="after")
    def _has_its_classifier(self) -> Self:
        if "polarity" in self.features and not self.sentence_classifier:
            raise ValueError("the polarity features need a sentence_classifier")
        return self

    @property
    def languages(self) -> set[str]:
        return super().languages | ({"en"} if "polarity" in self.features else set())

    def check_available(self) -> None:
        if "fasttext" in self.features:
            super().check_available()


class VoteParams(LexiconParams):
    folds: int = Field(default=4, ge=2)

    smoke = {**LexiconParams.smoke, "folds": 2}


class EnsembleParams(VoteParams, BaselineParams):
    tfidf: TfidfParams = TfidfParams()

    smoke = {**VoteParams.smoke, **BaselineParams.smoke, "tfidf": TfidfParams.smoke}
