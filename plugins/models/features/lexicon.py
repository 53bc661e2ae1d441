"""Counting a text's words by the categories of a lexicon."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from unicodedata import normalize

import numpy as np

WORD = re.compile(r"\w+(?:'\w+)*")
INNER_HYPHEN = re.compile(r"(?<=\w)-(?=\w)")


def normalised(text: str) -> str:
    """In Unicode's NFC, with straight apostrophes."""
    return normalize("NFC", text).replace("’", "'")


def words_of(text: str) -> list[str]:
    """In lower case, without punctuation. A contraction is one word, and a hyphen splits one."""
    return WORD.findall(normalised(text).lower())


class Lexicon:
    """`entries` pairs a category with a term: a word or a phrase, which is a stem if it ends in *.

    As in LIWC, the most specific term wins: a phrase over a word, a word over a stem, and a longer
    stem over a shorter one. A phrase counts for each of its words.
    """

    def __init__(self, categories: Sequence[str], entries: Iterable[tuple[str, str]]) -> None:
        self.categories = categories
        columns = {category: column for column, category in enumerate(categories)}
        self.terms: dict[str, set[int]] = defaultdict(set)
        for term, category in entries:
            spelling = " ".join(INNER_HYPHEN.sub(" ", normalised(term).lower()).split())
            self.terms[spelling].add(columns[category])
        self.has_stems = any(term.endswith("*") for term in self.terms)
        self.longest_from: dict[str, int] = {}  # the longest phrase's length, by first word
        for first, *rest in filter(None, map(str.split, self.terms)):
            self.longest_from[first] = max(self.longest_from.get(first, 1), 1 + len(rest))

    def __call__(self, texts: Sequence[str]) -> np.ndarray:
        """The share of each text's words that is in each category: (texts, categories)."""
        return np.stack([self._shares(words_of(text)) for text in texts])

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
