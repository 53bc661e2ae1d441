"""The DARTS supernet, and the network derived from it (Liu et al. 2019; Ilias 2024, 9.3)."""

from collections.abc import Callable, Iterable
from functools import partial

import torch
from torch import Tensor, nn

from .darts_genotype import INPUT_NODES, Genotype, genotype_of, inner_nodes
from .darts_operations import CHOICES, OPERATIONS, READS_RELU, FactorisedReduce, Norm, convolution


class Architecture(nn.Module):
    """The weights a of equation 9.2, one set for the normal cells and one for the reducing cells.

    Each is (edges, len(CHOICES)), with the edges ordered by target, then by source.
    """

    def __init__(self, nodes: int) -> None:
        super().__init__()
        self.nodes = nodes
        edges = sum(inner_nodes(nodes))
        self.normal = nn.Parameter(1e-3 * torch.randn(edges, len(CHOICES)))
        self.reduce = nn.Parameter(1e-3 * torch.randn(edges, len(CHOICES)))
        self.initial = {name: a.detach().clone() for name, a in self.named_parameters()}

    def forward(self, reduces: bool) -> tuple[Tensor, ...]:
        """For each inner node, its incoming edges' softmax weights: (sources, len(OPERATIONS))."""
        weights = torch.softmax(self.reduce if reduces else self.normal, dim=-1)
        return weights[:, 1:].split(list(inner_nodes(self.nodes)))

    def genotype(self) -> Genotype:
        return genotype_of(dict(self.named_parameters()), self.nodes)

    def initial_genotype(self) -> Genotype:
        """The random cells from which the search starts."""
        return genotype_of(self.initial, self.nodes)


class MixedOperation(nn.Module):
    """One edge: the weighted sum of every operation (equation 9.2)."""

    def __init__(self, channels: int, stride: int) -> None:
        super().__init__()
        self.operations = nn.ModuleList(build(channels, stride) for build in OPERATIONS.values())

    def forward(self, x: Tensor, weights: Tensor) -> Tensor:
        rectified = torch.relu(x)
        terms = zip(OPERATIONS, weights, self.operations, strict=True)
        return _total(w * o(rectified if name in READS_RELU else x) for name, w, o in terms)


class Cell(nn.Module):
    """Each inner node sums its incoming edges (equation 9.1); the output joins the inner nodes."""

    def __init__(
        self, in_channels: tuple[int, int], channels: int, *, reduces: bool, follows_reduction: bool
    ) -> None:
        super().__init__()
        self.reduces = reduces
        self.prepare_older = (
            FactorisedReduce(in_channels[0], channels)
            if follows_reduction
            else convolution(in_channels[0], channels, 1)
        )
        self.prepare_newer = convolution(in_channels[1], channels, 1)

    def stride_from(self, source: int) -> int:
        return 2 if self.reduces and source < INPUT_NODES else 1


class MixedCell(Cell):
    def __init__(
        self, nodes: int, in_channels: tuple[int, int], channels: int, **place: bool
    ) -> None:
        super().__init__(in_channels, channels, **place)
        self.edges = nn.ModuleList(
            MixedOperation(channels, self.stride_from(source))
            for target in inner_nodes(nodes)
            for source in range(target)
        )

    def forward(self, older: Tensor, newer: Tensor, architecture: Architecture) -> Tensor:
        x = [self.prepare_older(older), self.prepare_newer(newer)]
        edges = iter(self.edges)
        for incoming in architecture(self.reduces):
            x.append(_total(next(edges)(x_i, w) for x_i, w in zip(x, incoming, strict=True)))
        return torch.cat(x[INPUT_NODES:], dim=1)


class DiscreteCell(Cell):
    def __init__(
        self, genotype: Genotype, in_channels: tuple[int, int], channels: int, **place: bool
    ) -> None:
        super().__init__(in_channels, channels, **place)
        self.edges = genotype["reduce" if self.reduces else "normal"]
        self.operations = nn.ModuleList(
            OPERATIONS[edge["operation"]](channels, self.stride_from(edge["source"]))
            for edge in self.edges
        )

    def forward(self, older: Tensor, newer: Tensor) -> Tensor:
        x = {0: self.prepare_older(older), 1: self.prepare_newer(newer)}
        for edge, o in zip(self.edges, self.operations, strict=True):
            x_i, j = x[edge["source"]], edge["target"]
            term = o(torch.relu(x_i) if edge["operation"] in READS_RELU else x_i)
            x[j] = x[j] + term if j in x else term
        return torch.cat(list(x.values())[INPUT_NODES:], dim=1)


class CellStack(nn.Module):
    """Maps images (batch, 3, rows, columns) to features (batch, `width`).

    The thesis gives no stem: this is DARTS's for ImageNet, of stride 8. The cells at one and two
    thirds of the depth halve the resolution and double the channels.
    """

    def __init__(
        self, make_cell: Callable[..., Cell], cells: int, nodes: int, channels: int
    ) -> None:
        super().__init__()
        if cells < 3:
            raise ValueError(
                f"DARTS needs at least 3 cells, one normal and two reducing; got {cells}."
            )
        self.stem_older = nn.Sequential(
            nn.Conv2d(3, channels // 2, 3, stride=2, padding=1, bias=False),
            Norm(channels // 2),
            convolution(channels // 2, channels, 3, stride=2),
        )
        self.stem_newer = convolution(channels, channels, 3, stride=2)

        self.cells = nn.ModuleList()
        in_channels, follows_reduction = (channels, channels), True
        for index in range(cells):
            reduces = index in (cells // 3, 2 * cells // 3)
            if reduces:
                channels *= 2
            place = {"reduces": reduces, "follows_reduction": follows_reduction}
            self.cells.append(make_cell(in_channels, channels, **place))
            in_channels, follows_reduction = (in_channels[1], nodes * channels), reduces
        self.width = nodes * channels

    def features(self, images: Tensor, *for_every_cell: Architecture) -> Tensor:
        if images.is_cpu:  # where this layout halves the time of a training step
            images = images.contiguous(memory_format=torch.channels_last)
        older = self.stem_older(images)
        newer = self.stem_newer(older)
        for cell in self.cells:
            older, newer = newer, cell(older, newer, *for_every_cell)
        return newer.mean(dim=(2, 3))


class Supernet(CellStack):
    """The search learns `architecture` on validation batches; all else is the network's."""

    def __init__(self, cells: int = 8, nodes: int = 4, channels: int = 16) -> None:
        architecture = Architecture(nodes)  # first, so that a seed gives it at any depth
        super().__init__(partial(MixedCell, nodes), cells, nodes, channels)
        self.architecture = architecture

    def forward(self, images: Tensor) -> Tensor:
        return self.features(images, self.architecture)


class DerivedNetwork(CellStack):
    """The supernet with one operation on each edge, and new weights."""

    def __init__(self, genotype: Genotype, cells: int, nodes: int, channels: int) -> None:
        super().__init__(partial(DiscreteCell, genotype), cells, nodes, channels)

    def forward(self, images: Tensor) -> Tensor:
        return self.features(images)


def _total(terms: Iterable[Tensor]) -> Tensor:
    first, *others = terms
    return sum(others, start=first)
