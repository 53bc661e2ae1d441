"""Fetching torchvision's weights. Apart from the networks, as the parameters' check imports it."""

import os
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import torch
from huggingface_hub.constants import ENV_VARS_TRUE_VALUES

from harness import BenchError, UnavailableError


def fetch_torchvision_weights(name: str) -> Any:
    """Download a torchvision model's first ImageNet weights to torch's cache; return them."""
    from torchvision import models

    if name not in models.list_models(models):
        raise BenchError(f"torchvision has no image classifier called {name!r}.")
    weights = models.get_model_weights(name)["IMAGENET1K_V1"]
    folder = Path(torch.hub.get_dir(), "checkpoints")
    by_hand = f"download {weights.url} elsewhere and put it in {folder}"
    if not (folder / Path(weights.url).name).exists():
        if os.environ.get("HF_HUB_OFFLINE", "").upper() in ENV_VARS_TRUE_VALUES:
            raise UnavailableError(
                f"HF_HUB_OFFLINE forbids downloading torchvision:{name}. Unset it, or {by_hand}."
            )
        size = weights.meta["_file_size"] * 2**20 / 10**6
        print(f"To download: torchvision:{name} ({size:.0f}MB).", file=sys.stderr)
    try:
        with redirect_stdout(sys.stderr):  # torch announces a download on standard output
            weights.get_state_dict(progress=False, check_hash=True)
    except (OSError, RuntimeError) as error:
        raise UnavailableError(
            f"The weights of torchvision:{name} cannot be had ({type(error).__name__}). Check the "
            f"network, or {by_hand}. Another backbone, by its Hub name or folder, can be chosen "
            "with `--set image_encoder=...`."
        ) from error
    return weights
