"""Texts of each class, coloured by part of speech (Ilias 2024, table 5.8)."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .correlations import Correlation
from .tagger import Tagger, Token
from .texts import Texts

# Warm for the tags that a class has more of, and cool for those that it has less of.
WARM = ("#F7A072", "#F9D65C", "#F4A6D0", "#D9B48F")
COOL = ("#8CCBF2", "#8FDDB8", "#BDB8F5", "#C5D3DC")


class Example(NamedTuple):
    label: str
    tokens: list[Token]


class Highlight(NamedTuple):
    colour: str
    correlation: Correlation


def choose_examples(texts: Texts, tagger: Tagger, count: int) -> list[Example]:
    """Up to `count` of each class, by different authors. A random draw illustrates no opinion."""
    random = np.random.default_rng(0)
    shuffled = random.permutation(len(texts.texts))
    observations, first = np.unique(texts.observation_of[shuffled], return_index=True)
    examples = []
    for label, name in enumerate(texts.target.classes):
        rows = random.permutation(shuffled[first][texts.labels[observations] == label])[:count]
        tagged = tagger.tag([texts.texts[row] for row in rows])
        examples += [Example(name, tokens) for tokens in tagged]
    return examples


def highlights(rows: Sequence[Correlation]) -> dict[str, Highlight]:
    """By tag: a colour for the significant ones with the strongest correlations of each sign."""
    by_tag: dict[str, Correlation] = {}
    for row in sorted(rows, key=lambda row: -abs(row.r)):
        if row.significant:
            by_tag.setdefault(row.feature, row)
    return {
        row.feature: Highlight(colour, row)
        for sign, colours in ((1, WARM), (-1, COOL))
        for colour, row in zip(
            colours, (row for row in by_tag.values() if sign * row.r > 0), strict=False
        )
    }
