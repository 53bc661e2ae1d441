"""What the loaders share."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from harness import BenchError, CorpusFile, CorpusFiles, Problems, Sample, one_per_key

# Endings of file names, for `CorpusFiles.find`.
AUDIO = r"\.(?:wav|flac|mp3|ogg)"
VIDEO = r"\.(?:mp4|mov|mkv|webm)"
TABLE = r"\.(?:txt|csv|tsv|xlsx)"

GENDERS = {"F": "female", "M": "male"}

Span = tuple[float, float]  # a start and an end, in seconds


def corpus_not_found(files: CorpusFiles, what: str, example: str, problems: Problems) -> BenchError:
    """The error for a folder that is not the corpus at all."""
    return BenchError(
        f"{problems.subject}: {files.root} holds no {what}, such as {example}.\n{problems.advice}"
    )


def only_file(found: Sequence[CorpusFile], name: str, problems: Problems) -> CorpusFile | None:
    """The file called `name`. It is a problem if it is missing, or if two copies differ."""
    if not found:
        problems.add(f"{name} is missing")
    return one_per_key(found, lambda _: name, problems).get(name)


def required_file(found: Sequence[CorpusFile], name: str, problems: Problems) -> CorpusFile:
    """As `only_file`, for a file without which reading cannot go on."""
    file = only_file(found, name, problems)
    problems.raise_if_any()
    assert file
    return file


def check_counts(
    samples: Iterable[Sample],
    labels: Iterable[object],
    official: Mapping[str, int],
    problems: Problems,
) -> None:
    """Compare each class with its official count: the total would miss a relabelled sample.

    `labels` also covers the files that could not be read. A stand-in has counts of its own.
    """
    if any(sample.synthetic for sample in samples):
        return
    found = Counter(labels)
    for name, count in official.items():
        if found[name] != count:
            problems.add(f"the official corpus has {count} of class {name}, not {found[name]}")
