"""Literature baselines that read pretrained word vectors."""

from pydantic import Field, PositiveInt

from harness import Checkpoint, ModelSpec, Params, Recipe, UnavailableError, hookimpl

from ...backbones.languages import LANGUAGE_NOTE, MultilingualSpec
from ...backbones.text_params import SMALL_BERT


class EmbeddingParams(Recipe):
    # A text file of vectors, as GloVe's; or a text encoder, whose input embeddings are taken.
    word_vectors: Checkpoint | None = None
    vocabulary: PositiveInt = 50_000  # the training part's most frequent terms

    smoke = {**Recipe.smoke, "word_vectors": "random:bert"}

    def check_available(self) -> None:
        self.require_vectors("word_vectors")

    def require_vectors(self, setting: str) -> None:
        if self.word_vectors is None:
            raise UnavailableError(
                "This model starts from GloVe. Unpack https://nlp.stanford.edu/data/glove.6B.zip "
                f"and add `--set {setting}=glove.6B.100d.txt` with that file's path. "
                "`--profile cpu` takes a small BERT's word vectors instead."
            )


class BiLstmParams(EmbeddingParams):
    max_words: PositiveInt = 200
    units: PositiveInt = 100  # in each direction
    dropout: float = Field(default=0.2, ge=0, lt=1)

    smoke = {**EmbeddingParams.smoke, "units": 16, "max_words": 32}


class FastTextParams(EmbeddingParams):
    longest_ngram: PositiveInt = 3


class BaggingParams(Params):
    members: PositiveInt = 21
    member: FastTextParams = FastTextParams()

    smoke = {"members": 3, "member": FastTextParams.smoke}

    def check_available(self) -> None:
        self.member.require_vectors("member.word_vectors")


CPU_NOTE = "In the cpu profile a word's vector is the mean of its pieces' in a small BERT."

FASTTEXT_BAGGING = MultilingualSpec(
    name="fasttext_bagging",
    summary="A vote of 21 fastText classifiers on words, bigrams and trigrams",
    implementation=f"{__name__}.model:BaggedFastText",
    inputs=("text",),
    params=BaggingParams,
    values={"member": {"lr": 1e-2, "batch_size": 32, "patience": 5}},
    profiles={"cpu": {"member": {"word_vectors": SMALL_BERT, "vocabulary": 10_000}}},
    citation="Meghanani et al. 2021, as described in Ilias 2024, table 7.2",
    notes=(
        "A re-implementation from the thesis's description. The recipe and the size of the "
        "vocabulary are assumed.",
        "Each member learns from a bootstrap sample of the training part. Its words start from "
        "GloVe, and its bigrams and trigrams from zero.",
        "A class's probability is its share of the votes.",
        CPU_NOTE,
        LANGUAGE_NOTE,
    ),
)
BILSTM_ATTENTION = MultilingualSpec(
    name="bilstm_attention",
    summary="A bidirectional LSTM with attention, on GloVe vectors of the first 200 words",
    implementation=f"{__name__}.model:BiLstmModel",
    inputs=("text",),
    params=BiLstmParams,
    values={"batch_size": 16, "patience": 10},
    profiles={"cpu": {"word_vectors": SMALL_BERT, "vocabulary": 10_000, "patience": 3}},
    citation="Cummins et al. 2020, as described in Ilias 2024, table 7.2",
    notes=(
        "A re-implementation from the thesis's description. The LSTM's size, the form of the "
        "attention, the dropout and the recipe are assumed, and the word vectors are fine-tuned.",
        CPU_NOTE,
        LANGUAGE_NOTE,
    ),
)


@hookimpl
def bench_models() -> list[ModelSpec]:
    return [FASTTEXT_BAGGING, BILSTM_ATTENTION]
