"""The site's files, from the boards alone."""

import json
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
from ..claims import wording
from ..claims.findings import ClaimFinding
from ..entry import setting
from ..formats import answer, overall, protocols, steps, tables, terms
from ..formats.files import FORMATS, board_files
from ..overall import contenders, overall_rankings
from . import plots
from .model_index import index_models

HERE = Path(__file__).parent
ASSETS = "site.css", "site.js"
MODEL_PAGES = "models"  # a folder of the site
DOWNLOADS = "downloads.js"  # in each board's folder

# The pages that every page links to, with the words of each link.
NAVIGATION = {"index.html": "Boards", "overall.html": "Overall", "models.html": "Models"}

# The order in which a column of verdicts sorts.
VERDICTS = "best", "ahead", "tied", "untested", "behind"


class HeadToHead(NamedTuple):
    """A pair's verdict, as one of its two rows sees it. Formatted here, as templates are slow."""

    outcome: str  # ahead, behind, tied or untested
    difference: str  # this row − the other
    interval: str
    p: str
    aso: str


def site_files(
    boards: Sequence[Board], heading: str, claims: Sequence[ClaimFinding] | None = None
) -> Iterator[tuple[str, str]]:
    """Each file's path within the site, and its text. A user's own site has no `claims`."""
    boards = sorted(boards, key=protocols.in_order)
    links = NAVIGATION | ({} if claims is None else {"claims.html": "Claims"})

    def page(path: str, template: str, **values: object) -> tuple[str, str]:
        place = {"path": path, "root": "../" * path.count("/"), "heading": heading, "links": links}
        return path, _templates().get_template(template).render(values, boards=boards, **place)

    for name in ASSETS:
        yield name, (HERE / name).read_text(encoding="utf-8")
    overalls, models = overall_rankings(boards), index_models(boards)
    yield page("index.html", "overview.jinja")
    yield page("overall.html", "overall.jinja", overalls=overalls)
    yield page("models.html", "model_index.jinja", models=models)
    if claims is not None:
        yield page("claims.html", "claims.jinja", claims=claims, wording=wording)
    for model in models:
        yield page(model_page(model.name), "model.jinja", model=model, overalls=overalls)
    for first, *others in protocols.blank_by_task(boards).values():
        yield page(board_page(first), "blank.jinja", board=first, together=[first, *others])
        for other in others:
            yield page(board_page(other), "moved.jinja", board=first)
    for board in boards:
        yield from _downloads(board, boards)
        if board.is_blank:
            continue
        meetings = _head_to_heads(board)
        yield page(board_page(board), "board.jinja", board=board, meetings=meetings)
        for row in board.rows:
            path = f"{board.folder}/{row_page(row)}"
            yield page(path, "row.jinja", board=board, row=row, meetings=meetings[row.id])


def board_page(board: Board) -> str:
    """A task's blank boards share the page of the first, to which the others' pages lead."""
    return f"{board.folder}/board.html"


def row_page(row: Row) -> str:
    """Within its board's folder."""
    return f"models/{row.id}.html"


def model_page(name: str) -> str:
    return f"{MODEL_PAGES}/{name}.html"


def _downloads(board: Board, boards: Sequence[Board]) -> Iterator[tuple[str, str]]:
    """The board's files, and the script through which a page on the disk can save them."""
    files = board_files(board, boards)
    yield from ((f"{board.folder}/{name}", text) for name, text in files.items())
    yield f"{board.folder}/{DOWNLOADS}", f"document.currentScript.files = {json.dumps(files)};\n"


def _head_to_heads(board: Board) -> dict[str, dict[str, HeadToHead]]:
    """By a row's id, then by the other's."""
    meetings: dict[str, dict[str, HeadToHead]] = defaultdict(dict)
    for pair in board.pairs:
        undecided = "untested" if pair.no_verdict else "tied"
        for one, other, sign in (pair.a, pair.b, 1), (pair.b, pair.a, -1):
            outcome = {one: "ahead", other: "behind"}.get(pair.winner or "", undecided)
            meetings[one][other] = HeadToHead(
                outcome,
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
    modules = answer, overall, plots, protocols, steps, tables, terms
    environment.globals.update(
        {module.__name__.rpartition(".")[2]: module for module in modules},
        plural=plural,
        board_page=board_page,
        row_page=row_page,
        model_page=model_page,
        contenders=contenders,
        setting=setting,
        FORMATS=FORMATS,
        SYNTHETIC=SYNTHETIC,
        VERDICTS=VERDICTS,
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
