"""Explanations as one HTML page that is self-contained, and as JSON."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined

from ..errors import BenchError
from ..saved.report import PredictionReport
from .explanation import Explanation
from .figures import AGAINST, FOR, draw_picture, draw_weights
from .subject import Subject

MARK = '<meta name="generator" content="bench explain">'
TOP_WORDS = 10


def check_replaceable(path: Path) -> None:
    if path.is_dir() or (path.exists() and MARK.encode() not in _start_of(path)):
        raise BenchError(f"{path} was not written by `bench explain`. Choose another --out.")


def _start_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(500)


def render(report: PredictionReport, explanations: Sequence[Explanation]) -> str:
    environment = Environment(
        loader=PackageLoader(__package__, ""),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    helpers = (_marked, _lime_by_word, _strongest, _largest, draw_picture, draw_weights)
    environment.globals |= {helper.__name__.lstrip("_"): helper for helper in helpers}
    document = report.document()
    return environment.get_template("page.html.jinja").render(
        **document,
        cases=list(zip(document["predictions"], explanations, strict=True)),
        mark=MARK,
        colours={"for": FOR, "against": AGAINST},
    )


def explained_document(
    report: PredictionReport, explanations: Sequence[Explanation]
) -> dict[str, Any]:
    document = report.document()
    for prediction, found in zip(document["predictions"], explanations, strict=True):
        prediction["explanation"] = {
            "modality_effects": found.modalities,
            "modality_shares": found.shares,
            "lime": found.lime,
            "band_effects": found.bands,
            "word_gradients": _by_word(found.subject, found.word_gradients),
            "word_attention": _by_word(found.subject, found.word_attention),
            "band_gradients": [picture.bands for picture in found.pictures if picture.bands],
        }
    return document


def _by_word(subject: Subject, weights: np.ndarray | None) -> list[tuple[str, float]]:
    if weights is None:
        return []
    return [(word[0], w) for word, w in zip(subject.words, weights.tolist(), strict=True)]


def _marked(subject: Subject, weights: Sequence[float]) -> Iterator[tuple[str, float | None]]:
    """The text in pieces: each word with its weight, and what lies between them with None."""
    end = 0
    for word, weight in zip(subject.words, weights, strict=True):
        yield subject.text[end : word.start()], None
        yield word[0], float(weight)
        end = word.end()
    yield subject.text[end:], None


def _lime_by_word(found: Explanation) -> list[float]:
    return [found.lime[word[0].casefold()] for word in found.subject.words]


def _strongest(weights: Mapping[str, float]) -> dict[str, float]:
    return dict(sorted(weights.items(), key=lambda pair: -abs(pair[1]))[:TOP_WORDS])


def _largest(weights: Sequence[float]) -> float:
    """The weight of a full colour or bar, with a floor so that rounding errors stay pale."""
    return max(1e-3, *(abs(float(weight)) for weight in weights))
