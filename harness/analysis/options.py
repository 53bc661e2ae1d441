"""The options of `bench analyze`."""

from collections.abc import Mapping, Set
from dataclasses import dataclass, field
from pathlib import Path

from ..transcription.supplied import TranscriptOptions

LANGUAGE_PARTS = ("statistics", "vocabulary", "words", "tags", "lexicons")
PARTS = (*LANGUAGE_PARTS, "subgroups")


@dataclass(frozen=True)
class AnalysisOptions:
    parts: Set[str] = frozenset(PARTS)
    data: Path | None = None
    protocol: str | None = None

    with_test_set: bool = False
    per_text: bool = False  # as in the thesis: each text counts as an independent observation
    transcripts: Path | None = None
    transcript_options: TranscriptOptions | None = None
    transcriber: str | None = None
    tagger: str | None = None
    lexicon_files: Mapping[str, Path] = field(default_factory=dict)  # by the lexicon's name

    results: Path = Path("results")
    models: str = "all"  # names or globs, separated by commas
    metric: str | None = None
