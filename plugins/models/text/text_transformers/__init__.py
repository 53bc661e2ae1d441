"""Transformers that read text alone: Ilias 2024, chapter 5, and the baselines of chapter 4."""

from typing import Literal

from pydantic import Field, PositiveInt

from harness import Checkpoint, ModelSpec, Range, hookimpl

from ...backbones.languages import LANGUAGE_NOTE, MultilingualSpec
from ...backbones.text_params import BERT, MENTAL_BERT, SMALL_BERT, TextEncoderParams


class PooledParams(TextEncoderParams):
    pooling: Literal["mean", "summary"] = "mean"  # over the words, or [CLS]
    dense_head: bool = True  # a layer of 128 units before the output


class DoubleEncoderParams(TextEncoderParams):
    freeze_text_encoder: bool = True  # the shared one


class CoAttentionParams(TextEncoderParams):
    k: PositiveInt = 40
    dropout: float = Field(default=0.4, ge=0, lt=1)


PADDING_NOTE = "Padding is masked."
FROZEN_NOTE = (
    "The encoder is the same whatever the task's language. In the cpu profile it stays frozen, and "
    "the layers above it learn at 1e-3."
)
SMALL_NOTE = "The cpu profile trains a BERT of two layers, at a higher rate."

FROZEN_ON_CPU = {"freeze_text_encoder": True, "stages": [{}], "lr": 1e-3, "patience": 9}
SMALL_ON_CPU = {
    "text_encoder": SMALL_BERT,
    "max_length": 256,
    "lr": 1e-3,
    "group_lr": {"pretrained": 1e-4},
    "epochs": 20,
    "patience": 3,
}

# Section 4.2.2.2.
POSTS_RECIPE = {
    "lr": 1e-3,
    "group_lr": {"pretrained": 2e-5},
    "schedule": "step",
    "schedule_epochs": 5,
    "epochs": 30,
}
POSTS_NOTE = (
    "The thesis's rate of 0.001 is some fifty times the usual one for a pretrained encoder: the "
    "new layers take it, and the encoder 2e-5."
)

BERT_CLS = MultilingualSpec(
    name="bert_cls",
    summary="BERT, fine-tuned, with dense layers on [CLS]",
    implementation=f"{__name__}.model:PooledModel",
    inputs=("text",),
    params=PooledParams,
    values={**POSTS_RECIPE, "pooling": "summary"},
    family="bert_cls",
    profiles={"cpu": SMALL_ON_CPU},
    ranges={
        "lr": Range(1e-4, 3e-3, log=True),
        "group_lr.pretrained": Range(5e-6, 2e-4, log=True),
        "weight_decay": Range(1e-6, 1e-2, log=True),
    },
    citation="Ilias 2024, section 4.2.2.4 and table 8.2",
    notes=(
        "Chapter 4 does not state the head: it is M-BERT's, as in table 8.2.",
        POSTS_NOTE,
        SMALL_NOTE,
        LANGUAGE_NOTE,
    ),
)
MENTALBERT = BERT_CLS.preset(
    "mentalbert", "MentalBERT, fine-tuned, with dense layers on [CLS]", text_encoder=MENTAL_BERT
).replace(profiles={"cpu": FROZEN_ON_CPU}, notes=(*BERT_CLS.notes[:-2], FROZEN_NOTE))

ITALIAN_BERT = BERT_CLS.replace(
    name="italian_bert",
    summary="Italian BERT, fine-tuned, with an output layer on [CLS]",
    values={
        "text_encoder": "dbmdz/bert-base-italian-cased",
        "pooling": "summary",
        "dense_head": False,
        "lr": 1e-5,
        "batch_size": 4,
        "epochs": 40,
        "train_on": "both",
    },
    version=2,
    oldest_saved_version=1,
    family=None,
    ranges={},
    profiles={"cpu": {**FROZEN_ON_CPU, "train_on": "train"}},
    citation="Ilias 2024, section 4.3",
    notes=(
        "The thesis names dbmdz's Italian BERT, but not which: this is the cased base model.",
        "The head is not stated: it is one output layer.",
        "The thesis has no validation set, so all 40 epochs run on both parts, and the last "
        "predicts.",
        FROZEN_NOTE,
    ),
)

BERT_PAUSES = ITALIAN_BERT.replace(
    name="bert_pauses",
    summary="BERT on a transcript whose only punctuation marks its pauses",
    implementation=f"{__name__}.model:PausesModel",
    version=1,
    inputs=("spoken",),
    values={"pooling": "summary", "dense_head": False, "lr": 1e-5, "patience": 6},
    profiles={"cpu": SMALL_ON_CPU},
    citation="Zhu et al. 2021, model Mp1, as described in Ilias 2024, chapter 8",
    notes=(
        "A re-implementation from the thesis's description. The head and the recipe are assumed.",
        "The original measures pauses in a speech recogniser's output. Here the transcript's pause "
        "marks and the ends of its utterances each become a full stop.",
        SMALL_NOTE,
    ),
)

# Section 5.5.1: the new layers learn first, and then everything.
POOLED = ModelSpec(
    name="bert",
    summary="The mean of BERT's word vectors, under dense layers",
    implementation=f"{__name__}.model:PooledModel",
    inputs=("text",),
    params=PooledParams,
    values={
        "lr": 1e-4,
        "schedule": "plateau",
        "schedule_factor": 0.2,
        "stages": [{"frozen": ["pretrained"], "patience": 9}, {"lr": 1e-5, "patience": 3}],
    },
    profiles={"cpu": FROZEN_ON_CPU},
    citation="Ilias 2024, section 5.4.1.1",
    notes=(
        "The batch size and the most epochs are not stated: 8, and 100 a stage.",
        "A softmax over the classes stands for the one sigmoid unit.",
        PADDING_NOTE,
        FROZEN_NOTE,
    ),
)
COATTENTION = POOLED.replace(
    implementation=f"{__name__}.model:CoAttentionModel",
    params=CoAttentionParams,
    values={**POOLED.values, "lr": 1e-3},
    citation="Ilias 2024, section 5.4.1.2",
    notes=(
        "k is not stated: it is 40, as in chapters 7 and 8.",
        "The two statements have equally many words, and each up to max_length tokens.",
        *POOLED.notes,
    ),
)
# By preset: the encoder's title, checkpoint and architecture.
ENCODERS = {
    "bert": ("BERT", BERT, "bert"),
    "biobert": ("BioBERT", Checkpoint("dmis-lab/biobert-v1.1"), "bert"),
    "bioclinicalbert": ("BioClinicalBERT", Checkpoint("emilyalsentzer/Bio_ClinicalBERT"), "bert"),
    "convbert": ("ConvBERT", Checkpoint("YituTech/conv-bert-base"), "convbert"),
    "roberta": ("RoBERTa", Checkpoint("FacebookAI/roberta-base"), "roberta"),
    "albert": ("ALBERT", Checkpoint("albert/albert-base-v1"), "albert"),
    "xlnet": ("XLNet", Checkpoint("xlnet/xlnet-base-cased"), "xlnet"),
}
ENCODER_NOTES = {
    "bioclinicalbert": (
        "Its vocabulary is cased, but its tokenizer lower-cases the text when loaded from the Hub "
        "with the defaults of transformers, which the thesis uses too.",
    )
}
SINGLE_TASK = [
    spec.preset(name + suffix, summary.format(title), text_encoder=checkpoint).replace(
        profiles={**spec.profiles, "smoke": {"text_encoder": f"random:{architecture}"}},
        notes=(*spec.notes, *ENCODER_NOTES.get(name, ())),
    )
    for spec, suffix, summary in (
        (POOLED, "", "The mean of {}'s word vectors, under dense layers"),
        (COATTENTION, "_coattention", "A siamese {} on a text's two halves, with co-attention"),
    )
    for name, (title, checkpoint, architecture) in ENCODERS.items()
]

MULTI_TASK_RECIPE = {
    "lr": 1e-6,
    "patience": 8,
    "auxiliary": {"severity": 0.1},
    "balanced": ["severity"],
}
MTL_BERT = POOLED.replace(
    name="mtl_bert",
    summary="BERT, learning the diagnosis and the MMSE's four classes together",
    values={**MULTI_TASK_RECIPE, "dense_head": False},
    family="mtl_bert",
    profiles={"cpu": SMALL_ON_CPU},
    citation="Ilias 2024, section 5.4.2",
    notes=(
        "How the word vectors are pooled is not stated: by their mean, as in section 5.4.1.1.",
        "The batch size and the most epochs are not stated: 8 and 100.",
        PADDING_NOTE,
        SMALL_NOTE,
    ),
)
MTL_BERT_DE = MTL_BERT.replace(
    name="mtl_bert_de",
    summary="A frozen, shared BERT under one more for the diagnosis and one for the MMSE's classes",
    implementation=f"{__name__}.model:DoubleEncoderModel",
    params=DoubleEncoderParams,
    values=MULTI_TASK_RECIPE,
    notes=(
        "The two encoders are taken to be whole pretrained BERTs, fed the shared one's output.",
        *MTL_BERT.notes,
    ),
)


@hookimpl
def bench_models() -> list[ModelSpec]:
    return [BERT_CLS, MENTALBERT, ITALIAN_BERT, *SINGLE_TASK, MTL_BERT, MTL_BERT_DE, BERT_PAUSES]
