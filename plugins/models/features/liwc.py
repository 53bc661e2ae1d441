"""LIWC, which is proprietary: the user's dictionary, or the scores that LIWC-22 gave them."""

import re
from collections.abc import Sequence
from pathlib import Path
from unicodedata import normalize

import numpy as np

from harness import (
    BenchError,
    NoHeaderError,
    Problems,
    UnavailableError,
    decimal_mark,
    parse_number,
    read_table,
    read_text,
)

from .lexicon import Lexicon

TABLE_SUFFIXES = {".csv", ".tsv", ".xlsx"}
# Only these and the columns between them are scores: any other might hold the label.
FIRST_SCORE, LAST_SCORE = "wc", "otherp"
SUMMARY_SCORES = {"analytic", "clout", "authentic", "tone"}  # which a short text may lack

# LIWC 2007's "<of>131/125" and "(02 134)126": a category in some context, and perhaps one without.
CONTEXT_RULE = re.compile(r"(?:<[^>]*>|\([\d ]*\))\d+/?")
ENTRY = re.compile(r"([^\t]+?) *\t\s*(\d[\d\s]*)|([^\t]+?) +(\d[\d\s]*)")
CATEGORY = re.compile(r"(\d+)\s+(\S.*)")


def liwc(path: Path | None) -> "Lexicon | Scores":
    if path is None:
        raise UnavailableError(
            "This model needs LIWC, which is sold at https://www.liwc.app. Add "
            "`--set lexicon=FILE` with your .dic dictionary, or with LIWC-22's results for this "
            "corpus as CSV or XLSX, the texts in a column named Text. The presets named "
            "..._empath use an open lexicon."
        )
    return Scores(path) if path.suffix.lower() in TABLE_SUFFIXES else read_dictionary(path)


def read_dictionary(path: Path) -> Lexicon:
    """Numbered categories between two lines of %, then each term with its categories' numbers."""
    try:
        lines = [line.strip() for line in read_text(path).split("\n")]
    except BenchError as error:
        raise BenchError(f"{path} {error}.") from error
    marks = [number for number, line in enumerate(lines) if line == "%"]
    if len(marks) < 2:
        raise BenchError(f"{path} is no LIWC dictionary: it has no categories between two % lines.")
    filled = [(number, line) for number, line in enumerate(lines) if line and number > marks[0]]

    problems = Problems(str(path))
    names: dict[int, str] = {}
    entries = []
    for number, line in filled:
        with problems.at(f"line {number + 1}"):
            if number < marks[1]:
                _add_category(line, names)
            elif number > marks[1]:
                entries += _entries(line, names)
    if not entries:
        problems.add("no word has a category")
    problems.raise_if_any()
    return Lexicon([names[number] for number in sorted(names)], entries)


def _add_category(line: str, names: dict[int, str]) -> None:
    if not (match := CATEGORY.fullmatch(line)):
        raise BenchError("expected a category's number and its name")
    if int(match[1]) in names or match[2] in names.values():
        raise BenchError("an earlier category has this number or name")
    names[int(match[1])] = match[2]


def _entries(line: str, names: dict[int, str]) -> list[tuple[str, str]]:
    if not (match := ENTRY.fullmatch(CONTEXT_RULE.sub("", line))):
        raise BenchError("expected a word, a tab, and its categories' numbers")
    term, listed = filter(None, match.groups())
    numbers = [int(number) for number in listed.split()]
    if unknown := set(numbers) - names.keys():
        raise BenchError(f"there is no category {min(unknown)}")
    return [(term, names[number]) for number in numbers]


class Scores:
    """LIWC-22's results. Rows are looked up by text, as a model sees no sample ids."""

    def __init__(self, path: Path) -> None:
        self.path = path
        needed = {"text", FIRST_SCORE, LAST_SCORE}
        try:
            table = read_table(path, header=needed.issubset)
        except NoHeaderError as error:
            advice = "LIWC-22's results need the columns Text, and all from WC to OtherP."
            raise BenchError(f"{error}\n{advice}") from error
        first, last = map(table.columns.index, (FIRST_SCORE, LAST_SCORE))
        self.categories = table.columns[first : last + 1]
        mark = decimal_mark(row.cells[name] for row in table.rows for name in self.categories)

        problems = Problems(str(path))
        if not table.rows or not self.categories:
            problems.add("there are no scores from WC to OtherP")
        self.by_text: dict[str, np.ndarray] = {}
        for row in table.rows:
            with problems.at(f"row {row.number}"):
                scores = np.array([_score(name, row.cells[name], mark) for name in self.categories])
                earlier = self.by_text.setdefault(_canonical(row.cells["text"]), scores)
                if not np.array_equal(earlier, scores, equal_nan=True):
                    raise BenchError("an earlier row scores this text otherwise: do not segment")
        problems.raise_if_any()

    def __call__(self, texts: Sequence[str]) -> np.ndarray:
        """(texts, categories). A summary score that LIWC-22 left empty is NaN."""
        if missing := sum(_canonical(text) not in self.by_text for text in texts):
            raise BenchError(
                f"{self.path} has no row for {missing} of {len(texts)} texts. Run LIWC-22 on "
                "every text of the corpus, unchanged, and keep the Text column in its results."
            )
        return np.stack([self.by_text[_canonical(text)] for text in texts])


def _score(name: str, cell: str, mark: str | None) -> float:
    return np.nan if not cell and name in SUMMARY_SCORES else parse_number(cell, mark)


def _canonical(text: str) -> str:
    return " ".join(normalize("NFC", text).split())
