"""Choosing the library that computes a network's large float32 matrix products.

On x86, torch gives them to MKL, which is slower than oneDNN on AMD's processors with AVX-512. The
rule is fixed, and never found by timing, so that the same key gives the same predictions.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from typing import Any, Literal

import torch
from torch import Tensor, nn

CPUINFO = Path("/proc/cpuinfo")
# Below either size, calling oneDNN costs more than it saves.
FEWEST_WEIGHTS = 2**16
FEWEST_MULTIPLICATIONS = 2**23


@cache
def product_library(device: str) -> Literal["onednn", "default"]:
    """What computes large float32 products on `device`. The two differ only in rounding."""
    is_faster = (
        device == "cpu"
        and torch.backends.mkl.is_available()
        and torch.backends.cpu.get_cpu_capability() == "AVX512"
        and _is_amd()
    )
    return "onednn" if is_faster and hasattr(torch.ops.mkldnn, "_linear_pointwise") else "default"


@contextmanager
def fast_products(network: nn.Module) -> Iterator[None]:
    """Run a network's large linear layers, and their gradients, on the processor's faster library.

    Results change by float32 rounding at most. Hooks work as usual, and after the block the network
    is as it was. A `NetworkModel` is trained and run this way already.

    Parameters
    ----------
    network : torch.nn.Module

    Examples
    --------
    >>> import torch
    >>> from harness import fast_products
    >>> layer = torch.nn.Linear(512, 512)
    >>> with fast_products(layer):
    ...     layer(torch.ones(64, 512)).shape
    torch.Size([64, 512])
    """
    layers = [module for module in network.modules() if _gains(module)]
    for layer in layers:
        vars(layer)["forward"] = partial(_forward, layer)
    try:
        yield
    finally:
        for layer in layers:
            del vars(layer)["forward"]


def linear(x: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """`torch.nn.functional.linear`, by oneDNN where that is faster."""
    if (
        x.numel() * len(weight) >= FEWEST_MULTIPLICATIONS
        and product_library(x.device.type) == "onednn"
        and x.dtype == weight.dtype == torch.float32
        and x.layout == torch.strided
        and not (x.is_nested or torch.is_autocast_enabled("cpu") or torch.compiler.is_compiling())
    ):
        product = _OneDnnLinear.apply if torch.is_grad_enabled() else _OneDnnLinear.forward
        return product(x, weight, bias)
    return nn.functional.linear(x, weight, bias)


class _OneDnnLinear(torch.autograd.Function):
    """The operator is the one that `torch.compile` emits: it is private, and has no gradient.

    Of the public routes, `to_mkldnn` copies every input and output, and `fp32_precision` allows
    oneDNN to round to bfloat16.
    """

    generate_vmap_rule = True

    @staticmethod
    def forward(x: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        # The operator is a thousand times slower on a sliced weight, and misreads a sliced bias.
        weight = weight if weight.T.is_contiguous() else weight.contiguous()
        bias = bias if bias is None else bias.contiguous()
        return torch.ops.mkldnn._linear_pointwise(x, weight, bias, "none", [], "")

    @staticmethod
    def setup_context(ctx: Any, inputs: tuple[Any, ...], output: Tensor) -> None:
        x, weight, _ = inputs
        ctx.save_for_backward(x if weight.requires_grad else None, weight)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        x, weight = ctx.saved_tensors
        for_x, for_weight, for_bias = ctx.needs_input_grad
        rows = gradient.reshape(-1, len(weight))
        return (
            linear(gradient, weight.T) if for_x else None,
            linear(rows.T, x.reshape(len(rows), -1).T) if for_weight else None,
            rows.sum(dim=0) if for_bias else None,
        )


def _gains(module: nn.Module) -> bool:
    return (
        type(module) is nn.Linear  # a subclass may compute something else
        and "forward" not in vars(module)
        and module.in_features * module.out_features >= FEWEST_WEIGHTS
        and product_library(module.weight.device.type) == "onednn"
    )


def _forward(layer: Any, input: Tensor) -> Tensor:  # named as in `nn.Linear.forward`
    return linear(input, layer.weight, layer.bias)


def _is_amd() -> bool:
    """It is False outside Linux, where nothing was measured."""
    return CPUINFO.exists() and "AuthenticAMD" in CPUINFO.read_text(encoding="utf-8")
