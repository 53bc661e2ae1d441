"""The DARTS supernet (Liu et al. 2019; Ilias 2024, section 9.3).

A cell's nodes are numbered in order: 0 and 1 are the outputs of the two cells before it, and the
inner nodes follow. Every earlier node has an edge to every inner node.
"""

from typing import TypedDict

import torch
from torch import Tensor, nn

from .darts_operations import CHOICES, OPERATIONS, READS_RELU, FactorisedReduce, Norm, convolution

INPUT_NODES = 2
KEPT_EDGES = 2


class Edge(TypedDict):
    """An edge of a discrete cell."""

    source: int
    target: int
    operation: str


# The edges of the "normal" cell and of the "reduce" cell.
Genotype = dict[str, list[Edge]]


def _inner_nodes(nodes: int) -> range:
    return range(INPUT_NODES, INPUT_NODES + nodes)


class Architecture(nn.Module):
    """The weights a of equation 9.2, one set for the normal cells and one for the reducing cells.

    Each is (edges, len(CHOICES)), with the edges ordered by target, then by source.
    """

    def __init__(self, nodes: int) -> None:
        super().__init__()
        self.nodes = nodes
        edges = sum(_inner_nodes(nodes))
        self.normal = nn.Parameter(1e-3 * torch.randn(edges, len(CHOICES)))
        self.reduce = nn.Parameter(1e-3 * torch.randn(edges, len(CHOICES)))

    def forward(self, reduces: bool) -> tuple[Tensor, ...]:
        """For each inner node, its incoming edges' softmax weights: (sources, len(OPERATIONS))."""
        weights = torch.softmax(self.reduce if reduces else self.normal, dim=-1)
        return weights[:, 1:].split(list(_inner_nodes(self.nodes)))

    @torch.no_grad()
    def discrete_cell(self, reduces: bool) -> list[Edge]:
        """Each inner node's two strongest edges, each with its strongest operation but "none"."""
        names = list(OPERATIONS)
        edges = []
        for target, weights in enumerate(self(reduces), start=INPUT_NODES):
            strength, choice = weights.max(dim=-1)
            strongest = strength.argsort(descending=True, stable=True)[:KEPT_EDGES]
            edges += [
                Edge(source=source, target=target, operation=names[choice[source]])
                for source in sorted(strongest.tolist())
            ]
        return edges


class MixedOperation(nn.Module):
    """One edge: the weighted sum of every operation (equation 9.2)."""

    def __init__(self, channels: int, stride: int) -> None:
        super().__init__()
        self.operations = nn.ModuleList(build(channels, stride) for build in OPERATIONS.values())

    def forward(self, x: Tensor, weights: Tensor) -> Tensor:
        rectified = torch.relu(x)
        terms = zip(OPERATIONS, weights, self.operations, strict=True)
        return _total([w * o(rectified if name in READS_RELU else x) for name, w, o in terms])


class Cell(nn.Module):
    """Each inner node sums its incoming edges (equation 9.1); the output joins the inner nodes."""

    def __init__(
        self,
        nodes: int,
        in_channels: tuple[int, int],
        channels: int,
        *,
        reduces: bool,
        follows_reduction: bool,
    ) -> None:
        super().__init__()
        self.reduces = reduces
        self.prepare_older = (
            FactorisedReduce(in_channels[0], channels)
            if follows_reduction
            else convolution(in_channels[0], channels, 1)
        )
        self.prepare_newer = convolution(in_channels[1], channels, 1)
        self.edges = nn.ModuleList(
            MixedOperation(channels, stride=2 if reduces and source < INPUT_NODES else 1)
            for target in _inner_nodes(nodes)
            for source in range(target)
        )

    def forward(self, older: Tensor, newer: Tensor, weights: tuple[Tensor, ...]) -> Tensor:
        x = [self.prepare_older(older), self.prepare_newer(newer)]
        edges = iter(self.edges)
        for incoming in weights:
            x.append(_total([next(edges)(x_i, w) for x_i, w in zip(x, incoming, strict=True)]))
        return torch.cat(x[INPUT_NODES:], dim=1)


class Supernet(nn.Module):
    """Maps images (batch, 3, rows, columns) to features (batch, `width`).

    The thesis gives no stem: this is DARTS's for ImageNet, of stride 8. The cells at one and two
    thirds of the depth halve the resolution and double the channels. `architecture` holds the
    weights that the search learns on validation batches; every other parameter is the network's.
    """

    def __init__(self, cells: int = 8, nodes: int = 4, channels: int = 16) -> None:
        super().__init__()
        if cells < 3:
            raise ValueError(
                f"DARTS needs at least 3 cells, one normal and two reducing; got {cells}."
            )
        self.architecture = Architecture(nodes)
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
            self.cells.append(
                Cell(
                    nodes,
                    in_channels,
                    channels,
                    reduces=reduces,
                    follows_reduction=follows_reduction,
                )
            )
            in_channels, follows_reduction = (in_channels[1], nodes * channels), reduces
        self.width = nodes * channels

    def forward(self, images: Tensor) -> Tensor:
        if images.is_cpu:  # where this layout halves the time of a training step
            images = images.contiguous(memory_format=torch.channels_last)
        older = self.stem_older(images)
        newer = self.stem_newer(older)
        for cell in self.cells:
            older, newer = newer, cell(older, newer, self.architecture(cell.reduces))
        return newer.mean(dim=(2, 3))

    def genotype(self) -> Genotype:
        """The discrete cells that the architecture weights now describe, as JSON-ready data."""
        return {
            "normal": self.architecture.discrete_cell(reduces=False),
            "reduce": self.architecture.discrete_cell(reduces=True),
        }


def _total(terms: list[Tensor]) -> Tensor:
    return sum(terms[1:], start=terms[0])
