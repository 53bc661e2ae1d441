"""All that one analysis found, and what it could not do."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ..errors import UnavailableError
from ..io.synthetic import marked
from ..specs.metric import MetricSpec
from ..specs.task import TaskSpec
from .correlations import Correlation
from .examples import Example
from .rules import STRICT, Rule
from .subgroups import SubgroupScore
from .text_statistics import Difference
from .vocabulary import Overlap

FORMAT = 1


class Correlations(NamedTuple):
    title: str
    rows: list[Correlation]


@dataclass
class AnalysisReport:
    task: TaskSpec
    metric: MetricSpec  # of the subgroups
    rule: Rule = STRICT
    synthetic: bool = False
    with_test_set: bool = False  # whether an official test set's texts and labels were read
    notes: list[str] = field(default_factory=list)
    skipped: dict[str, str] = field(default_factory=dict)  # what, and why

    statistics: list[Difference] = field(default_factory=list)
    vocabulary: list[Overlap] = field(default_factory=list)
    correlations: dict[str, Correlations] = field(default_factory=dict)  # by the table's name
    examples: list[Example] = field(default_factory=list)
    subgroups: list[SubgroupScore] = field(default_factory=list)

    @contextmanager
    def attempt(self, part: str) -> Iterator[None]:
        """If the block needs something unavailable, record the part as skipped and go on."""
        try:
            yield
        except UnavailableError as error:
            self.skipped[part] = str(error)

    @property
    def title(self) -> str:
        name = self.task.name + (", with its test set" if self.with_test_set else "")
        rule = "" if self.rule == STRICT else f", by the {self.rule.name} rule"
        return marked(name + rule, self.synthetic)

    @property
    def terms(self) -> str:
        corpus = self.task.corpus
        if self.synthetic:
            return "It is a stand-in, so nothing here is a finding."
        if corpus.access == "open":
            return f"The corpus's terms also cover this output. {corpus.terms}".strip()
        return (
            "This output is as restricted as the corpus: it may quote its words, and describe "
            f"small groups of its speakers. {corpus.terms}"
        ).strip()

    def tables(self) -> dict[str, list[dict[str, Any]]]:
        tables: dict[str, Sequence[NamedTuple]] = {
            "statistics": self.statistics,
            "vocabulary": self.vocabulary,
            **{name: table.rows for name, table in self.correlations.items()},
            "subgroups": self.subgroups,
        }
        return {name: [row._asdict() for row in rows] for name, rows in tables.items() if rows}

    def document(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "task": self.task.name,
            "access": self.task.corpus.access,
            "terms": self.terms,
            "synthetic": self.synthetic,
            "rule": self.rule.name,
            "with_test_set": self.with_test_set,
            "notes": self.notes,
            "skipped": self.skipped,
            "tables": self.tables(),
        }
