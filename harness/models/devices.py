"""Choosing the torch device."""

import gc
import os
import sys
import warnings

from ..errors import BenchError


def choose_device(requested: str) -> str:
    """`auto` is CUDA, else MPS, else the CPU. A device named but absent or unusable is an error."""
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
        chosen = next(device for device in available if not _lack_of_kernels(device))
        if chosen != available[0]:
            warnings.warn(f"Using {chosen}. {_lack_of_kernels(available[0])}", stacklevel=2)
        return chosen
    if requested not in available:
        raise BenchError(f"There is no device {requested!r} here, only {', '.join(available)}.")
    if reason := _lack_of_kernels(requested):
        raise BenchError(reason)
    return requested


def uses_cuda() -> bool:
    """Whether this process has started CUDA."""
    return bool((torch := sys.modules.get("torch")) and torch.cuda.is_initialized())


def release_cached_memory() -> None:
    """Empty MPS's cache, which takes the system's own memory and grows with each batch shape."""
    if (torch := sys.modules.get("torch")) and torch.backends.mps.is_available():
        gc.collect()  # a network in a reference cycle still holds its tensors
        torch.mps.empty_cache()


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


def _lack_of_kernels(device: str) -> str | None:
    """Why torch cannot compute on a GPU that it lists as available, such as a V100."""
    import torch

    if not (device.startswith("cuda") and torch.version.cuda):  # ROCm's names are of another form
        return None
    built, (major, minor) = torch.cuda.get_arch_list(), torch.cuda.get_device_capability(device)
    if not built or any(_runs_on(architecture, major, minor) for architecture in built):
        return None
    return (
        f"torch {torch.__version__} has no kernels for the {torch.cuda.get_device_name(device)} "
        f"(sm_{major}{minor}), only for {', '.join(built)}. Install a build that has: see "
        "https://pytorch.org/get-started/locally/."
    )


def _runs_on(architecture: str, major: int, minor: int) -> bool:
    """A binary (sm_80) runs on later GPUs of its major version, and PTX (compute_80) on any."""
    kind, _, number = architecture.partition("_")
    built = divmod(int(number.rstrip("af")), 10)
    return built <= (major, minor) and (kind == "compute" or built[0] == major)
