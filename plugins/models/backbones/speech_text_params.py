"""The parameters of a network with a text encoder and an image encoder. Specs import this."""

from collections.abc import Mapping
from typing import Any, ClassVar

from .image_params import SMALL_VIT, SpeechImageParams
from .text_params import SMALL_BERT, TextEncoderParams

SMALL_ENCODERS = {
    "text_encoder": SMALL_BERT,
    "image_encoder": SMALL_VIT,
    "freeze_image_encoder": True,
    "lr": 1e-3,
    "group_lr": {"pretrained": 1e-4},
    "batch_size": 16,
}
SMALL_ENCODERS_NOTE = (
    "In the cpu profile a small English BERT is fine-tuned, and a small ViT is frozen."
)
# For the cpu profile of the networks that it helped on EmoDB's validation parts: docs/models.md.
FIXED_EPOCHS = {
    "train_on": "both",
    "epochs": 20,
    "patience": None,
    "schedule": "cosine",
    "balanced": ("main",),
}


class SpeechTextParams(SpeechImageParams, TextEncoderParams):
    smoke: ClassVar[Mapping[str, Any]] = {**SpeechImageParams.smoke, **TextEncoderParams.smoke}
