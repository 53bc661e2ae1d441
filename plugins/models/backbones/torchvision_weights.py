"""Fetching torchvision's weights. Apart from the networks, as the parameters' check imports it."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import torch

from harness import BenchError, UnavailableError


def fetch_torchvision_weights(name: str) -> Any:
    """Download a torchvision model's first ImageNet weights to torch's cache; return them."""
    from torchvision import models

    if name not in models.list_models(models):
        raise BenchError(f"torchvision has no image classifier called {name!r}.")
    weights = models.get_model_weights(name)["IMAGENET1K_V1"]
    folder = Path(torch.hub.get_dir(), "checkpoints")
    if not (folder / Path(weights.url).name).exists():
        size = weights.meta["_file_size"] * 2**20 / 10**6
        print(f"To download: torchvision:{name} ({size:.0f}MB).", file=sys.stderr)
    try:
        with redirect_stdout(sys.stderr):  # torch announces a download on standard output
            weights.get_state_dict(progress=False, check_hash=True)
    except (OSError, RuntimeError) as error:
        raise UnavailableError(
            f"The weights of torchvision:{name} cannot be had ({type(error).__name__}). Check the "
            f"network, or download {weights.url} elsewhere and put it in {folder}. Another "
            "backbone, by its Hub name or folder, can be chosen with `--set image_encoder=...`."
        ) from error
    return weights
