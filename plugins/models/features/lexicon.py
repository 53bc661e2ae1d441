"""Counting a text's words by the categories of a lexicon."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np
import regex

from harness import BenchError

from .words import foreign_script, needs_any_script, normalised, spaced
from .words import words_of as words_of

INNER_HYPHEN = regex.compile(r"(?<=\w)-(?=\w)")


class Lexicon:
    """`entries` pairs a category with a term: a word or a phrase, which is a stem if it ends in *.

    As in LIWC, the most specific term wins: a phrase over a word, a word over a stem, and a longer
    stem over a shorter one. A phrase counts for each of its words. In a script without spaces,
    a term is a phrase of characters.
    """

    def __init__(
        self,
        categories: Sequence[str],
        entries: Iterable[tuple[str, str]],
        any_script: bool = False,
    ) -> None:
        self.categories, self.entries, self.any_script = categories, list(entries), any_script
        columns = {category: column for column, category in enumerate(categories)}
        self.terms: dict[str, set[int]] = defaultdict(set)
        for term, category in self.entries:
            self.terms[self._spelling(term)].add(columns[category])
        self.has_stems = any(term.endswith("*") for term in self.terms)
        self.longest_from: dict[str, int] = {}  # the longest phrase's length, by first word
        for first, *rest in filter(None, map(str.split, self.terms)):
            self.longest_from[first] = max(self.longest_from.get(first, 1), 1 + len(rest))

    def __call__(self, texts: Sequence[str], any_script: bool = True) -> np.ndarray:
        """The share of each text's words that is in each category: (texts, categories)."""
        lexicon = self._in_its_script if any_script else self
        return np.stack([lexicon._shares(words_of(text, lexicon.any_script)) for text in texts])

    def require_script(self, texts: Sequence[str]) -> None:
        """Raise if the texts are in another script, where every share would be zero."""
        if script := foreign_script(texts, self.terms):
            raise BenchError(
                f"The texts are in the {script} script, and no word of the lexicon is. "
                "Give a lexicon in their language with `--set lexicon=FILE`."
            )

    @cached_property
    def _in_its_script(self) -> "Lexicon":
        needed = needs_any_script(self.terms)
        return Lexicon(self.categories, self.entries, any_script=True) if needed else self

    def _spelling(self, term: str) -> str:
        term = INNER_HYPHEN.sub(" ", normalised(term).lower())
        return " ".join((spaced(term) if self.any_script else term).split())

    def _shares(self, words: list[str]) -> np.ndarray:
        counts = np.zeros(len(self.categories))
        start = 0
        while start < len(words):
            ahead = words[start : start + self.longest_from.get(words[start], 1)]
            length, columns = self._match(ahead)
            for column in columns:
                counts[column] += length
            start += length
        return counts / max(len(words), 1)

    def _match(self, words: list[str]) -> tuple[int, set[int]]:
        """How many of these words the best term covers, and its categories."""
        for length in range(len(words), 0, -1):
            phrase = " ".join(words[:length])
            cuts = range(len(phrase), phrase.rfind(" ") + 1, -1) if self.has_stems else ()
            for term in (phrase, *(f"{phrase[:cut]}*" for cut in cuts)):
                if term in self.terms:
                    return length, self.terms[term]
        return 1, set()
