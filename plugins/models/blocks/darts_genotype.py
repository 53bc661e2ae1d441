"""From the weights of a DARTS search to discrete cells (Ilias 2024, section 9.3).

A cell's nodes are numbered in order: 0 and 1 are the outputs of the two cells before it, and the
inner nodes follow. In the search, every earlier node has an edge to every inner node.
"""

from collections.abc import Mapping
from typing import TypedDict

from torch import Tensor

from .darts_operations import OPERATIONS

INPUT_NODES = 2
FEWEST_EDGES = 2  # into a node, as DARTS keeps: no node or earlier cell is then cut off


class Edge(TypedDict):
    """An edge of a discrete cell."""

    source: int
    target: int
    operation: str


# The edges of the "normal" cell and of the "reduce" cell, ordered by target, then by source.
Genotype = dict[str, list[Edge]]


def inner_nodes(nodes: int) -> range:
    return range(INPUT_NODES, INPUT_NODES + nodes)


def genotype_of(weights: Mapping[str, Tensor], nodes: int) -> Genotype:
    """The cells that an `Architecture`'s weights describe, as JSON-ready data."""
    return {name: _discrete_cell(a.detach().cpu(), nodes) for name, a in weights.items()}


def _discrete_cell(a: Tensor, nodes: int) -> list[Edge]:
    """Each edge becomes its strongest operation, and "none" removes it.

    A node's two strongest edges always stay, with the strongest of their other operations.
    """
    names, edges = list(OPERATIONS), []
    by_target = a.softmax(dim=-1).split(list(inner_nodes(nodes)))
    for target, shares in zip(inner_nodes(nodes), by_target, strict=True):
        none, (strength, choice) = shares[:, 0], shares[:, 1:].max(dim=-1)
        strongest = strength.argsort(descending=True, stable=True)[:FEWEST_EDGES].tolist()
        edges += [
            Edge(source=source, target=target, operation=names[choice[source]])
            for source in range(target)
            if source in strongest or strength[source] > none[source]
        ]
    return edges
