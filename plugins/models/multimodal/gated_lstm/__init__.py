"""A literature baseline: a BiLSTM for words and one for sound, fused by highway layers."""

from pydantic import Field, PositiveInt

from harness import ModelSpec, hookimpl

from ...backbones.languages import LANGUAGE_NOTE, MultilingualSpec
from ...backbones.text_params import SMALL_BERT
from ...text.word_embeddings import CPU_NOTE, EmbeddingParams


class GatedLstmParams(EmbeddingParams):
    max_words: PositiveInt = 512
    window_frames: int = Field(default=100, ge=2)  # of 10 ms, summarised as one acoustic step
    text_units: PositiveInt = 16  # in each direction
    acoustic_units: PositiveInt = 64
    highway_layers: PositiveInt = 3
    dropout: float = Field(default=0.2, ge=0, lt=1)

    smoke = {**EmbeddingParams.smoke, "window_frames": 30, "acoustic_units": 16}


@hookimpl
def bench_models() -> list[ModelSpec]:
    return [
        MultilingualSpec(
            name="gated_lstm",
            summary="BiLSTMs on words with disfluency marks and on acoustics, with highway gating",
            implementation=f"{__name__}.model:GatedLstmModel",
            inputs=("audio", "text"),
            optional_inputs=("spoken",),
            params=GatedLstmParams,
            values={"patience": 10},
            profiles={"cpu": {"word_vectors": SMALL_BERT, "vocabulary": 10_000}},
            citation="Rohanian et al. 2020, as described in Ilias 2024, tables 7.1 to 7.3",
            notes=(
                "A re-implementation from the thesis's description. The sizes and the recipe are "
                "assumed, and the word vectors are fine-tuned.",
                "COVAREP needs MATLAB, so eGeMAPS's 25 frame descriptors take its place. Each "
                "second gives their mean, deviation, least, median, greatest, skewness and "
                "kurtosis.",
                "No disfluency detector runs: a word is marked if the verbatim transcript has it "
                "and the clean one does not. A task without verbatim transcripts has no marks.",
                CPU_NOTE,
                LANGUAGE_NOTE,
            ),
        )
    ]
