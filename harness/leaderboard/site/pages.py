"""The site's files, from the boards alone."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from ...errors import plural
from ...escaping import visible
from ...io.synthetic import SYNTHETIC
from ..board import Board, Row
from ..entry import setting
from ..formats import tables
from . import plots

HERE = Path(__file__).parent
ASSETS = "site.css", "site.js"


class HeadToHead(NamedTuple):
    """A pair's verdict, as one of its two rows sees it. Formatted here, as templates are slow."""

    outcome: str  # ahead, behind, tied or untested
    outcome_text: str
    difference: str  # this row − the other
    interval: str
    p: str
    aso: str


def site_files(boards: Sequence[Board], heading: str) -> Iterator[tuple[str, str]]:
    """Each file's path within the site, and its text."""

    def page(path: str, template: str, **values: object) -> tuple[str, str]:
        root = "../" * path.count("/")
        return path, _templates().get_template(template).render(values, root=root, heading=heading)

    for name in ASSETS:
        yield name, (HERE / name).read_text(encoding="utf-8")
    yield page("index.html", "overview.jinja", boards=boards)
    for board in boards:
        meetings = _head_to_heads(board)
        yield page(f"{board.folder}/board.html", "board.jinja", board=board, meetings=meetings)
        for row in board.rows:
            path = f"{board.folder}/{row_page(row)}"
            yield page(path, "model.jinja", board=board, row=row, meetings=meetings[row.id])


def row_page(row: Row) -> str:
    return f"models/{row.id}.html"


def _head_to_heads(board: Board) -> dict[str, dict[str, HeadToHead]]:
    """By a row's id, then by the other's."""
    meetings: dict[str, dict[str, HeadToHead]] = defaultdict(dict)
    for pair in board.pairs:
        undecided = "untested" if pair.no_verdict else "tied"
        for one, other, sign in (pair.a, pair.b, 1), (pair.b, pair.a, -1):
            outcome = {one: "ahead", other: "behind"}.get(pair.winner or "", undecided)
            meetings[one][other] = HeadToHead(
                outcome,
                tables.verdict_text(outcome),
                tables.number(board, board.main_metric, sign * pair.difference, "+"),
                tables.interval_text(board, sorted(sign * x for x in pair.interval or ())),
                tables.p_text(pair.p_value),
                tables.aso_text(pair.aso_eps_min),
            )
    return meetings


@cache
def _templates() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(HERE),
        autoescape=True,
        finalize=_shown,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals.update(
        tables=tables,
        plots=plots,
        plural=plural,
        row_page=row_page,
        setting=setting,
        SYNTHETIC=SYNTHETIC,
    )
    environment.filters["breakable"] = _breakable
    return environment


@cache
def _breakable(name: str) -> Markup:
    """Escaped, and free to wrap after an underscore."""
    return Markup("_<wbr>").join(visible(name).split("_"))


def _shown(value: object) -> object:
    """Runs before escaping. A macro's output is a subclass of str, and is left alone."""
    if type(value) is str:
        return visible(value)
    return "" if value is None else value
