"""Reading Depression_Mixed: one post a file, named after its author."""

import re
from pathlib import Path

from harness import BenchError, CorpusFile, CorpusFiles, Problems, Sample, one_per_key, read_text

from ..reading import check_counts, corpus_not_found
from . import COUNTS, POST

ADVICE = "`bench data fetch depression_mixed` downloads the whole corpus."

FOLDERS = {"mixed_non_depression": "control", "mixed_depression": "depression"}

# One name on two sites is two people: a Reddit name may be all digits, like a blogger's number.
# Names keep their letter case: a forum may have both an Ann and an ann.
AUTHOR_BY_SITE = {
    "blog": re.compile(r"(\d+)\.\d+\.(?:fe)?male\.\d+", re.IGNORECASE),  # .date.sex.age
    "forum": re.compile(r"(.+)_e_.+", re.IGNORECASE),
    "reddit": re.compile(r"(?!\[deleted\])(.+)", re.IGNORECASE),
}


def load(root: Path) -> list[Sample]:
    files, problems = CorpusFiles(root), Problems("depression_mixed", ADVICE)
    if not (found := files.find(POST)):
        raise corpus_not_found(files, "posts", "mixed_depression/name.txt", problems)

    posts = one_per_key(found, lambda file: (_label(file), file.match["stem"]), problems)
    samples = []
    for (label, stem), file in posts.items():
        with problems.at(file.name):
            text = read_text(file.path)
            if not text.strip():
                raise BenchError("is empty")
            samples.append(Sample({"text": text}, label, _author(stem), origin=file.name))
    check_counts(samples, (label for label, _ in posts), COUNTS, problems)
    problems.raise_if_any()
    return samples


def _label(file: CorpusFile) -> str:
    return FOLDERS[file.match["folder"].lower()]


def _author(stem: str) -> str | None:
    for site, pattern in AUTHOR_BY_SITE.items():
        if match := pattern.fullmatch(stem):
            return f"{site} {match[1]}"
    return None
