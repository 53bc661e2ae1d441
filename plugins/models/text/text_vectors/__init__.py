"""One vector a text, under a classical classifier: Verkholyak 2021, sections 7.2.2 and 7.4.3."""

from typing import Literal

from pydantic import Field, PositiveInt

from harness import Checkpoint, ModelSpec, Params, hookimpl

from ...backbones.languages import MULTILINGUAL
from ...features.vector_params import VECTORS_NOTE, VectorParams


class ClassifierParams(Params):
    classifier: Literal["logreg", "forest", "bayes"] = "logreg"
    trees: PositiveInt = 100  # in a forest
    content_words: bool = True  # keep only their lemmas; false for the text as it is

    smoke = {"trees": 5}


class FastTextParams(ClassifierParams, VectorParams):
    smoke = {**ClassifierParams.smoke, **VectorParams.smoke}


class Word2VecParams(FastTextParams):
    download = (
        "a word2vec model (for Russian, the thesis takes tayga_upos_skipgram_300_2_2019 from "
        "https://rusvectores.org/en/models/)"
    )


class BertParams(ClassifierParams):
    encoder: Checkpoint = Checkpoint("google-bert/bert-base-multilingual-uncased")
    max_length: int = Field(default=512, ge=3)  # tokens

    smoke = {**ClassifierParams.smoke, "encoder": "random:bert"}


CITATION = "Verkholyak 2021, sections 7.2.2 and 7.4.3"
PREPROCESSING_NOTE = (
    "A text loses its punctuation, capitals and stop words, and simplemma lemmatises the rest. The "
    "thesis names no list of stop words: here they are articles, prepositions, conjunctions and "
    "particles, in English, German, Italian and Russian. Negations stay. For your own corpus, give "
    "--language: without it, no word is dropped or lemmatised."
)
SEARCH_NOTE = (
    "Three-fold cross-validation of the training samples, by speaker or author, chooses C, the "
    "forest's leaf size or naive Bayes's smoothing. The values tried and the z-scoring are "
    "assumed, as are balanced class weights in all but naive Bayes. For a number, ridge regression "
    "replaces logistic regression."
)
MEAN_NOTE = "A text's vector is the mean of its words'. " + VECTORS_NOTE

WORD2VEC = ModelSpec(
    name="word2vec",
    summary="The mean word2vec vector of a text's lemmas",
    implementation=f"{__name__}.words:MeanVectorClassifier",
    inputs=("text",),
    params=Word2VecParams,
    profiles={"cpu": {"word_vectors": MULTILINGUAL}},
    citation=CITATION,
    notes=(
        MEAN_NOTE,
        "Texts are not tagged: of a word's entries, such as its _NOUN and its _VERB, the first in "
        "the file counts.",
        PREPROCESSING_NOTE,
        SEARCH_NOTE,
    ),
)
FASTTEXT = WORD2VEC.replace(
    name="fasttext",
    summary="The mean fastText vector of a text's lemmas",
    params=FastTextParams,
    notes=(
        MEAN_NOTE,
        "So in the cpu profile this is the same model as its word2vec counterpart.",
        "Only a .bin file has vectors for words that fastText never saw. The thesis's model, "
        "tayga_none_fasttextcbow_300_10_2019, is published as a gensim pickle, which is not read: "
        "export it with gensim's `save_word2vec_format`.",
        PREPROCESSING_NOTE,
        SEARCH_NOTE,
    ),
)
MULTILINGUAL_BERT = ModelSpec(
    name="multilingual_bert",
    summary="Frozen multilingual BERT's mean vector of a text's lemmas",
    implementation=f"{__name__}.bert:BertVectorClassifier",
    inputs=("text",),
    params=BertParams,
    citation=CITATION,
    notes=(
        "The thesis's BERT knows 102 languages, as the uncased one does. The mean of its last "
        "layer over the first max_length tokens is assumed.",
        PREPROCESSING_NOTE,
        SEARCH_NOTE,
    ),
)


def _with_each_classifier(vectors: ModelSpec) -> list[ModelSpec]:
    def under(classifier: str, words: str) -> ModelSpec:
        name, summary = f"{vectors.name}_{classifier}", f"{vectors.summary} under {words}"
        return vectors.preset(name, summary, classifier=classifier)

    return [
        under("logreg", "a linear model").replace(deterministic=True),
        under("forest", "a random forest"),
        under("bayes", "naive Bayes").replace(deterministic=True, targets=("classification",)),
    ]


@hookimpl
def bench_models() -> list[ModelSpec]:
    vectorisers = WORD2VEC, FASTTEXT, MULTILINGUAL_BERT
    return [spec for vectors in vectorisers for spec in _with_each_classifier(vectors)]
