"""Tracing one prediction, to find which tokens and images a network reads, and by which encoder.

Only this module looks inside a model, and a model needs no code for it. A column that a frozen
encoder computed beforehand is followed back to that encoder's input, which gradients then reach.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from ..saved.inputs import Values, inputs_of
from .subject import Subject

# How a column may follow from an encoder's output: whole, pooled, or at its first or last position.
READINGS: tuple[Callable[[Tensor], Tensor], ...] = (
    lambda output: output,
    lambda output: output.mean(dim=1),
    lambda output: output[:, 0],
    lambda output: output[:, -1],
)


class Call(NamedTuple):
    module: nn.Module
    args: tuple[Any, ...]
    kwargs: dict[str, Any]
    output: Any

    @property
    def source(self) -> Any:
        return next(iter([*self.args, *self.kwargs.values()]), None)

    def again(self, source: Tensor) -> Any:
        """With another first argument."""
        if self.args:
            return self.module(source, *self.args[1:], **self.kwargs)
        return self.module(**self.kwargs | {next(iter(self.kwargs)): source})


@dataclass(frozen=True)
class Route:
    """From a tensor, of a batch of one, to a column of the network."""

    source: Tensor
    is_padded: bool
    to_column: Callable[[Tensor], Tensor] = lambda source: source

    @property
    def is_tokens(self) -> bool:
        return self.source.ndim == 2 and self.source.dtype in (torch.int32, torch.int64)

    @property
    def is_image(self) -> bool:
        """(1, channels, rows, columns)"""
        return self.source.ndim == 4 and self.source.is_floating_point() and not self.is_padded


@dataclass(frozen=True)
class Trace:
    network: nn.Module
    routes: Mapping[str, Route]  # by column
    calls: list[Call]  # of the network and its parts

    def run(self, sources: Mapping[str, Tensor]) -> Tensor:
        """The main output, with these in place of some routes' sources."""
        batch = self.calls[-1].kwargs
        columns = {name: self.routes[name].to_column(source) for name, source in sources.items()}
        output = self.network(**batch | columns)
        return output["main"] if isinstance(output, Mapping) else output


def trace(subject: Subject, change: Values | None = None) -> Trace | None:
    """None unless one pass of one network makes the prediction. A cached encoder is not seen."""
    network = getattr(subject.saved.model, "network", None)
    if not isinstance(network, nn.Module):
        return None
    calls: list[Call] = []
    with nn.modules.module.register_module_forward_hook(
        lambda *call: calls.append(Call(*call)), with_kwargs=True
    ):
        subject.saved.predict(inputs_of([{**subject.values, **(change or {})}]))

    passes = [call for call in calls if call.module is network]
    if len(passes) != 1 or passes[0].args or len(passes[0].source) != 1:
        return None
    parts, batch = set(network.modules()), passes[0].kwargs
    before = [call for call in calls if call.module not in parts]
    routes = {
        name: next(_through(before, column), Route(column, f"{name}_mask" in batch))
        for name, column in batch.items()
        if column.dtype != torch.bool
    }
    return Trace(network, routes, [call for call in calls if call.module in parts])


def _through(calls: list[Call], column: Tensor) -> Iterator[Route]:
    """The routes by a module that gave this column. The outermost, which ends last, comes first."""
    for call in reversed(calls) if column.is_floating_point() else ():
        output = _tensor_of(call.output)
        if output is None or not output.is_floating_point() or not torch.is_tensor(call.source):
            continue
        for read in READINGS if output.ndim == 3 else READINGS[:1]:
            found = read(output).to(column)
            if found.numel() == column.numel() and found.reshape_as(column).allclose(column):
                yield _route(call, read, column)


def _route(call: Call, read: Callable[[Tensor], Tensor], column: Tensor) -> Route:
    def to_column(source: Tensor) -> Tensor:
        return read(_tensor_of(call.again(source))).to(column).reshape_as(column)

    return Route(call.source, False, to_column)


def _tensor_of(output: Any) -> Any:
    """A module's output, or the first of several, as transformers gives its hidden states."""
    if isinstance(output, Mapping | tuple):
        output = next(iter(output.values() if isinstance(output, Mapping) else output), None)
    return output if torch.is_tensor(output) else None
