"""Integrated gradients (Sundararajan, Taly and Yan 2017) over tokens and images, by Captum."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from captum.attr import IntegratedGradients
from torch import Tensor, nn

from .trace import Trace


@dataclass(frozen=True)
class Gradients:
    """In log-odds of the predicted class or, for a number, in units of the network's output."""

    by_column: Mapping[str, np.ndarray]  # (tokens,), or an image's (rows, columns)
    change: float  # of the output, from the baseline to the sample; they should add up to it


def integrated_gradients(
    trace: Trace, owners: Mapping[str, np.ndarray], chosen: int, steps: int
) -> Gradients | None:
    """Words fade in from an embedding of zeros, and an image from its background.

    A token enters as a factor on its embedding, whose attribution is the sum of its dimensions'.
    """
    images = {name: route.source for name, route in trace.routes.items() if route.is_image}
    tokens = {name: trace.routes[name].source for name in owners}
    ends = {
        name: torch.ones_like(ids, dtype=torch.float32) for name, ids in tokens.items()
    } | images
    starts = {
        name: ends[name] * torch.tensor(~owners[name].any(axis=0)).to(ends[name]) for name in tokens
    }
    starts |= {name: _background(image) for name, image in images.items()}
    if not ends:
        return None

    def score(*point: Tensor) -> Tensor:
        at = dict(zip(ends, point, strict=True))
        with _faded([(ids, at[name]) for name, ids in tokens.items()]):
            output = trace.run(tokens | {name: at[name] for name in images})
        # An input that reaches the output by no gradient then gets 0 and raises no error.
        return _log_odds(output, chosen) + 0 * sum(tensor.sum().to(output) for tensor in point)

    with torch.backends.cudnn.flags(enabled=False):  # its LSTM has no gradients in evaluation
        found = IntegratedGradients(score).attribute(
            tuple(ends.values()), tuple(starts.values()), n_steps=steps, internal_batch_size=1
        )
    with torch.no_grad():
        change = float(score(*ends.values()) - score(*starts.values()))
    arrays = {name: each[0].detach().cpu().numpy() for name, each in zip(ends, found, strict=True)}
    return Gradients({n: a.sum(axis=0) if n in images else a for n, a in arrays.items()}, change)


def _background(image: Tensor) -> Tensor:
    """Each channel at its median. A fainter row keeps its own, so an empty band gets 0."""
    overall = image.flatten(2).median(dim=2).values[..., None, None]
    return image.median(dim=3, keepdim=True).values.minimum(overall).expand_as(image)


@contextmanager
def _faded(factors: list[tuple[Tensor, Tensor]]) -> Iterator[None]:
    """Multiply each token's embedding by its factor. Equal texts take their factors in order."""
    waiting = list(factors)

    def fade(module: nn.Module, args: tuple[Any, ...], output: Any) -> Any:
        for turn, (ids, factor) in enumerate(waiting if isinstance(module, nn.Embedding) else ()):
            if args and args[0].flatten().tolist() == ids.flatten().tolist():
                del waiting[turn]
                return output * factor.to(output).reshape(*args[0].shape, 1)
        return None

    with nn.modules.module.register_module_forward_hook(fade):
        yield


def _log_odds(output: Tensor, chosen: int) -> Tensor:
    """Unlike a probability, log-odds do not saturate where the model is confident."""
    if output.shape[1] == 1:
        return output[:, 0]
    others = [index for index in range(output.shape[1]) if index != chosen]
    return output[:, chosen] - output[:, others].logsumexp(dim=1)
