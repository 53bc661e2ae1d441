"""The parameters of a network with a text encoder. Specs import this: no heavy imports."""

from collections.abc import Mapping
from typing import Any, ClassVar

from pydantic import Field

from harness import Checkpoint, Recipe

BERT = Checkpoint("google-bert/bert-base-uncased")
MENTAL_BERT = Checkpoint("mental/mental-bert-base-uncased")
SMALL_BERT = Checkpoint("google/bert_uncased_L-2_H-128_A-2")


class TextEncoderParams(Recipe):
    text_encoder: Checkpoint = BERT
    freeze_text_encoder: bool = False
    max_length: int = Field(default=512, ge=3)  # tokens

    smoke: ClassVar[Mapping[str, Any]] = {
        **Recipe.smoke,
        "text_encoder": "random:bert",
        "max_length": 64,
    }
