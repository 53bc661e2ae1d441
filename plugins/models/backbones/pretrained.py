"""Loading a transformers checkpoint, and refusing an incomplete one."""

import os
from typing import Any

import torch
from transformers.utils import logging

from harness import BenchError, Checkpoint, UnavailableError


def load_pretrained(
    auto_class: Any, checkpoint: Checkpoint, dtype: torch.dtype = torch.float32, **options: Any
) -> Any:
    """Weights that the checkpoint lacks are an error, where transformers would draw random ones."""
    os.environ.setdefault("DISABLE_SAFETENSORS_CONVERSION", "1")  # a request to the Hub's bot
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        model, report = auto_class.from_pretrained(
            checkpoint.location,
            revision=checkpoint.revision,
            dtype=dtype,
            output_loading_info=True,
            **options,
        )
    except OSError as error:  # a folder without weights, or a cache with only the configuration
        raise UnavailableError(f"The weights of {checkpoint} cannot be had: {error}") from error
    if missing := sorted(name for name in report["missing_keys"] if not name.startswith("pooler.")):
        raise BenchError(f"{checkpoint} lacks {len(missing)} of its weights, such as {missing[0]}.")
    return model
