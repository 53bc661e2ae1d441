"""Printing models by family."""

from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from shutil import get_terminal_size
from textwrap import TextWrapper
from typing import Any

from ..errors import plural
from .model_search import COSTS, Preset

FEW = 10  # so short a list needs no suggestions
MOST_DESCRIBED = 40  # a longer list has only names, so that it can be read as a whole
USUAL_WIDTH, NARROWEST_TEXT = 100, 45


def print_presets(presets: Sequence[Preset]) -> None:
    is_long = len(presets) > MOST_DESCRIBED
    first = [preset for preset in presets if preset.spec.try_first]
    if first and len(presets) > FEW:
        print("Try first")
        _print_rows(map(_described, sorted(first, key=_kind)))
        print()
    for family in _grouped(presets, lambda preset: preset.package):
        print(_wrapped("", ": ".join(filter(None, [family[0].family, family[0].family_summary]))))
        _print_rows(map(_named, _grouped(family, _kind)) if is_long else map(_described, family))
        print()
    print("Cost, in the paper profile")
    _print_rows((cost, text) for cost, text in COSTS.items() if cost in {p.cost for p in presets})
    print(f"\n{plural(len(presets), 'model')}. `bench info NAME` describes one.")
    if is_long:
        print("For summaries, choose fewer: `bench list models WORD`, --task, --input or --cost.")


def _grouped(presets: Iterable[Preset], key: Callable[[Preset], Any]) -> list[list[Preset]]:
    return [list(group) for _, group in groupby(sorted(presets, key=key), key)]


def _kind(preset: Preset) -> tuple[str, int]:
    return _inputs(preset), list(COSTS).index(preset.cost)


def _inputs(preset: Preset) -> str:
    needed, optional = map("+".join, (preset.spec.inputs, preset.spec.optional_inputs))
    return f"{needed}[+{optional}]" if needed and optional else needed or "any"


def _described(preset: Preset) -> tuple[str, ...]:
    return preset.spec.name, _inputs(preset), preset.cost, preset.spec.summary


def _named(alike: Sequence[Preset]) -> tuple[str, ...]:
    names = ", ".join(preset.spec.name for preset in alike)
    return f"{_inputs(alike[0]):12}", f"{alike[0].cost:9}", names


def _print_rows(rows: Iterable[Sequence[str]]) -> None:
    """Aligned columns, of which the last wraps, or goes below if it has little room."""
    rows = list(rows)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)][:-1]
    for *cells, text in rows:
        start = "  ".join(["", *map(str.ljust, cells, widths), ""])
        if len(start) > _width() - NARROWEST_TEXT:
            print(start.rstrip())
            start = " " * 6
        print(_wrapped(start, text))


def _wrapped(start: str, text: str) -> str:
    wrapper = TextWrapper(
        _width(), start, " " * len(start), break_long_words=False, break_on_hyphens=False
    )
    return wrapper.fill(text) or start


def _width() -> int:
    return get_terminal_size((USUAL_WIDTH, 0)).columns
