"""The options of `bench analyze`."""

from collections.abc import Mapping, Set
from dataclasses import dataclass, field
from pathlib import Path

from ..transcription.supplied import TranscriptOptions
from .rules import STRICT, Rule

LANGUAGE_PARTS = ("statistics", "vocabulary", "words", "tags", "lexicons")
PARTS = (*LANGUAGE_PARTS, "subgroups")


@dataclass(frozen=True)
class AnalysisOptions:
    parts: Set[str] = frozenset(PARTS)
    data: Path | None = None
    protocol: str | None = None

    with_test_set: bool = False
    rule: Rule = STRICT
    per_text: bool = False  # each text is an observation, whatever the rule
    transcripts: Path | None = None
    transcript_options: TranscriptOptions | None = None
    transcriber: str | None = None
    tagger: str | None = None
    examples: int = 0  # texts of each class to colour by their tags
    lexicon_files: Mapping[str, Path] = field(default_factory=dict)  # by the lexicon's name

    results: Path = Path("results")
    models: str = "all"  # names or globs, separated by commas
    metric: str | None = None
