"""Draws the discrete cells of a DARTS search as SVG (Ilias 2024, figure 9.2).

A cell is a staircase of nodes. An edge drops from its source, then runs right to its target on a
line of its own, so no two labels can meet whatever the search found.
"""

from collections import Counter
from collections.abc import Mapping
from html import escape

from .darts_genotype import INPUT_NODES, Edge

STEP_X, BOX_WIDTH = 140, 56
LINE, GAP = 16, 12  # between the edges that reach a node; between two nodes
MARGIN, TITLE_HEIGHT = 16, 28
INPUT_FILL, INNER_FILL, OUTPUT_FILL = "#d5e8d4", "#dae8fc", "#fff2cc"
ARROWHEAD = (
    '<marker id="arrowhead" markerWidth="8" markerHeight="8" refX="8" refY="4" orient="auto">'
    '<path d="M0 0L8 4L0 8z"/></marker>'
)

Span = tuple[int, int]  # of a box, from its top to its bottom


def draw_cells(cells: Mapping[str, list[Edge]]) -> str:
    """The text of an SVG file that shows the cells under their titles, one above the other."""
    groups, height, nodes = [], MARGIN, 0
    for title, edges in cells.items():
        spans = _spans(edges)
        groups += [
            f'<g transform="translate({MARGIN} {height + TITLE_HEIGHT})">',
            f'<text y="-10" font-weight="bold">{escape(title)}</text>',
            *_nodes(spans),
            *_edges(edges, spans),
            "</g>",
        ]
        height += TITLE_HEIGHT + spans[-1][1] + MARGIN
        nodes = max(nodes, len(spans))
    width = 2 * MARGIN + nodes * STEP_X + BOX_WIDTH
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="12">',
        ARROWHEAD,
        f'<rect width="{width}" height="{height}" fill="white"/>',
        *groups,
        "</svg>\n",
    ]
    return "\n".join(lines)


def _spans(edges: list[Edge]) -> list[Span]:
    """Each node's box has room for the edges that reach it."""
    incoming = Counter(edge["target"] for edge in edges)
    spans, top = [], 0
    for node in range(max(incoming) + 1):
        bottom = top + LINE * (max(incoming[node], 1) + 1)
        spans.append((top, bottom))
        top = bottom + GAP
    return spans


def _nodes(spans: list[Span]) -> list[str]:
    """The boxes, and the arrows from the inner nodes to the output that joins them."""
    shapes = [_box(0, spans[0], "c[k−2]", INPUT_FILL), _box(1, spans[1], "c[k−1]", INPUT_FILL)]
    for node, span in enumerate(spans[INPUT_NODES:], start=INPUT_NODES):
        shapes += [
            _box(node, span, str(node), INNER_FILL),
            _arrow(f"M{node * STEP_X + BOX_WIDTH} {sum(span) // 2}H{len(spans) * STEP_X}"),
        ]
    return [*shapes, _box(len(spans), (spans[INPUT_NODES][0], spans[-1][1]), "c[k]", OUTPUT_FILL)]


def _edges(edges: list[Edge], spans: list[Span]) -> list[str]:
    shapes = []
    arrived: Counter[int] = Counter()
    for edge in reversed(edges):  # the nearest source on top, so that a node's edges never cross
        source, target = edge["source"], edge["target"]
        arrived[target] += 1
        x, y = source * STEP_X + BOX_WIDTH // 2, spans[target][0] + LINE * arrived[target]
        shapes += [
            _arrow(f"M{x} {spans[source][1]}V{y}H{target * STEP_X}"),
            f'<circle cx="{x}" cy="{y}" r="3"/>',
            _text(target * STEP_X - 12, y - 4, edge["operation"], anchor="end"),
        ]
    return shapes


def _box(column: int, span: Span, label: str, fill: str) -> str:
    x, (top, bottom) = column * STEP_X, span
    return (
        f'<rect x="{x}" y="{top}" width="{BOX_WIDTH}" height="{bottom - top}" rx="6" fill="{fill}" '
        f'stroke="black"/>{_text(x + BOX_WIDTH // 2, sum(span) // 2 + 4, label, anchor="middle")}'
    )


def _arrow(path: str) -> str:
    return f'<path d="{path}" fill="none" stroke="black" marker-end="url(#arrowhead)"/>'


def _text(x: int, y: int, text: str, anchor: str) -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{escape(text)}</text>'
