"""SentiWordNet and SentiWS, from the files that their makers distribute."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import dropwhile
from pathlib import Path
from unicodedata import normalize

from harness import BenchError, Problems, parse_number, read_rows, read_text

# By word and part of speech, the positive and the negative score. "" is any part of speech.
SentiWordNet = dict[tuple[str, str], tuple[float, float]]
SentiWs = dict[str, float]

SENTIWS_TAGS = ("nn", "vvinf", "adjx", "adv")


def read_sentiwordnet(path: Path) -> SentiWordNet:
    """Baccianella, Esuli and Sebastiani 2010. A word's scores are the means over its senses."""
    senses = defaultdict(list)
    try:
        for part_of_speech, terms, scores in _synsets(read_text(path)):
            for term in terms:
                word = term.partition("#")[0]
                senses[word, part_of_speech].append(scores)
                senses[word, ""].append(scores)
        if not senses:
            raise BenchError("has no synset")
    except BenchError as error:
        raise BenchError(
            f"{path} {error}. A line of SentiWordNet_3.0.0.txt is a part of speech, an id, two "
            "scores from 0 to 1, the words and a gloss, with tabs between."
        ) from error
    return {
        key: (sum(p for p, _ in found) / len(found), sum(n for _, n in found) / len(found))
        for key, found in senses.items()
    }


def _synsets(text: str) -> Iterator[tuple[str, list[str], tuple[float, float]]]:
    """Not read as a table, as its glosses hold quotes that do not pair up."""
    lines = enumerate(text.lower().split("\n"), start=1)
    for number, line in dropwhile(lambda pair: "\t" not in pair[1].strip(), lines):  # a title
        cells = [cell.strip('" \xa0') for cell in line.split("\t")[:5]]
        if "".join(cells)[:1] in ("", "#") or cells[0] == "pos":
            continue
        try:
            part_of_speech, _, positive, negative, terms = cells
            scores = _score(positive), _score(negative)
            if part_of_speech not in ("n", "v", "a", "r") or min(scores) < 0 or not terms:
                raise ValueError(line)
        except (BenchError, ValueError) as error:
            raise BenchError(f"has no synset in line {number}") from error
        yield part_of_speech, terms.split(), scores


def read_sentiws(path: Path) -> SentiWs:
    """Remus, Quasthoff and Heyer 2010: the folder of its two files, or one file that joins them.

    A base form has its own score. Any other has the mean of the base forms that it inflects.
    """
    bases, inflections = defaultdict(list), defaultdict(list)
    problems = Problems(
        str(path),
        "Name the folder of SentiWS_v2.0_Positive.txt and SentiWS_v2.0_Negative.txt. Their lines "
        "are word|TAG, a score from -1 to 1 and the inflections, with tabs between.",
    )
    for file in _sentiws_files(path):
        rows = (
            [normalize("NFC", cell).lower() for cell in row] + ["", ""] for row in read_rows(file)
        )
        for entry, score, *forms in dropwhile(lambda row: "|" not in row[0], rows):  # a title
            with problems.at(f"{file.name}, the row of {entry!r}"):
                word, _, tag = entry.partition("|")
                if not word or tag not in SENTIWS_TAGS:
                    raise BenchError("expected word|NN, word|VVINF, word|ADJX or word|ADV")
                bases[word].append(_score(score))
                for form in {form.strip() for cell in forms for form in cell.split(",")} - {""}:
                    inflections[form].append(_score(score))
    signs = {score > 0 for scores in bases.values() for score in scores}
    for sign, name in ((True, "positive"), (False, "negative")):
        if sign not in signs:
            problems.add(f"there is no {name} word")
    problems.raise_if_any()
    return _means(inflections) | _means(bases)


def _sentiws_files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    files = []
    for half in ("positive", "negative"):
        found = [f for f in path.glob("[!.]*") if f.stem.lower().endswith(half) and f.is_file()]
        if len(found) != 1:
            raise BenchError(
                f"{path} must hold one file named like SentiWS_v2.0_{half.title()}.txt, but has "
                f"{len(found)}."
            )
        files += found
    return files


@lru_cache(maxsize=256)  # SentiWordNet repeats a few scores 200,000 times
def _score(cell: str) -> float:
    if abs(score := parse_number(cell)) > 1:
        raise BenchError(f"{cell} is no score from -1 to 1")
    return score


def _means(scores: Mapping[str, list[float]]) -> SentiWs:
    return {word: sum(found) / len(found) for word, found in scores.items()}
