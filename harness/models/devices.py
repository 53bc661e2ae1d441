"""Choosing the torch device."""

import os

from ..errors import BenchError


def choose_device(requested: str) -> str:
    """`auto` is CUDA, else MPS, else the CPU. A device named but absent is an error."""
    if requested == "cpu":
        return requested
    import torch

    gpus = [f"cuda:{index}" for index in range(torch.cuda.device_count())]
    available = [
        *(["cuda", *gpus] if torch.cuda.is_available() else []),
        *(["mps"] if torch.backends.mps.is_available() else []),
        "cpu",
    ]
    if requested == "auto":
        return available[0]
    if requested not in available:
        raise BenchError(f"There is no device {requested!r} here, only {', '.join(available)}.")
    return requested


def make_repeatable(device: str) -> None:
    """Trade some of CUDA's speed for the same single-precision result every time."""
    if not device.startswith("cuda"):
        return
    import torch

    os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")
    # Only a warning, as adaptive pooling has no deterministic form. In that mode torch leaves its
    # memory-efficient attention as it is, so that has to go.
    torch.use_deterministic_algorithms(True, warn_only=True)
    torch.backends.cuda.enable_mem_efficient_sdp(False)
    torch.backends.cudnn.allow_tf32 = False
