"""A finished run as a candidate for a board, whether it is local or published."""

import json
import re
from collections import Counter
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..digests import digest
from ..errors import BenchError
from ..model_file import PREFIX
from ..registry import installed
from ..results.hard_labels import scorable
from ..results.records import RunRecord
from ..results.run import Run
from ..results.scores import Score, score_run
from ..results.statistics.chance import Chance, against_chance
from ..results.statistics.evidence import Evidence
from ..specs.metric import MetricSpec
from .board import Summary, rounded
from .summary import gather_evidence, stored_evidence, summarise

SHORT = 8  # hex digits of a digest in a name
LONG_DIGEST = re.compile(rf"(@[0-9a-f]{{{SHORT}}})[0-9a-f]{{24,}}")
HUB_CHECKPOINT = re.compile(r"[\w.-]+/(?P<name>[\w.-]+)@[0-9a-f]{32,}")


class BoardKey(NamedTuple):
    """Only runs that share all of this are ranked together."""

    task: str
    protocol: str
    protocol_version: int
    data_fingerprint: str
    main_metric: str
    positive: str | None  # the class that precision and recall are about
    synthetic: bool

    @property
    def folder(self) -> str:
        parts = self.protocol, f"v{self.protocol_version}", self.data_fingerprint[:SHORT]
        return f"{self.task}/{'-'.join(filter(None, parts))}"


@dataclass(frozen=True, eq=False)
class Entry:
    id: str
    key: str  # of the run's identity as it was computed
    run: Run
    stored_summary: Summary | None = None  # in place of predictions that may not be published

    @staticmethod
    def of(run: Run) -> "Entry":
        """The id changes with the run's key, its name, or any unit that is computed again."""
        key = run.record.identity.key
        started = [run.units[unit].provenance.started for unit in sorted(run.units)]
        mark = digest(key, run.record.name, started)[:SHORT]
        return Entry(f"{run.record.identity.model}-{mark}", key, run)

    @property
    def record(self) -> RunRecord:
        return self.run.record

    @property
    def board(self) -> BoardKey:
        identity = self.record.identity
        return BoardKey(
            identity.task,
            identity.protocol,
            identity.protocol_version,
            identity.data_fingerprint,
            self.record.main_metric,
            self.record.target.positive,
            self.record.synthetic,
        )

    @property
    def variant(self) -> str:
        """What the user chose. Entries that share it are versions of one row."""
        record, identity = self.record, self.record.identity
        settings = record.overrides, record.tuning and record.tuning.search
        return digest(record.name, identity.model, identity.profile, settings, identity.transcripts)

    @property
    def origin(self) -> str | None:
        """Suffix that marks a user-named row, so it cannot be mistaken for an installed model."""
        model = self.record.identity.model
        if self.record.external:
            return "external"
        return "from a file" if model.startswith(PREFIX) and self.record.name != model else None

    @property
    def label(self) -> str:
        profile = self.record.identity.profile
        details: list[str] = [] if profile == "paper" else [profile]
        details += [_in_brief(key, value) for key, value in self.record.overrides.items()]
        details += [self.record.tuning.budget] if self.record.tuning else []
        details += [self.origin] if self.origin else []
        listed = LONG_DIGEST.sub(r"\1", ", ".join(details))
        return self.record.name + (f" ({listed})" if listed else "")

    @cached_property
    def computed(self) -> str:
        return max(unit.provenance.started for unit in self.run.units.values())

    @property
    def recency(self) -> tuple[str, str]:
        """A sort key for local versions of a row: the most recently requested comes last."""
        return self.run.asked or self.computed, self.id

    @cached_property
    def evidence(self) -> Evidence:
        return self._gather_evidence(installed().metrics[self.record.main_metric])

    def evidence_under(self, metric: MetricSpec) -> Evidence:
        is_main = metric.name == self.record.main_metric
        return self.evidence if is_main else self._gather_evidence(metric)

    def _gather_evidence(self, metric: MetricSpec) -> Evidence:
        if self.stored_summary:
            evidence = stored_evidence(self.run, self.stored_summary, metric)
        else:
            evidence = gather_evidence(self.run, metric)
        if not (np.isfinite(evidence.per_seed).all() and scorable(self.record, [metric])):
            cause = f" It raised {evidence.error}" if evidence.error else ""
            raise BenchError(
                f"{self.id}: its predictions on {self.board.task} give no {metric.name}.{cause}"
            )
        return evidence

    @cached_property
    def chance(self) -> Chance | None:
        if self.stored_summary:
            return self.stored_summary.chance
        return against_chance(self.run.by_seed(), self.evidence)

    def chance_under(self, evidence: Evidence) -> Chance | None:
        """Under the metric of its `evidence`. A withheld row has it for the main one alone."""
        if evidence.metric.name == self.record.main_metric:
            return self.chance
        return None if self.stored_summary else against_chance(self.run.by_seed(), evidence)

    @cached_property
    def summary(self) -> Summary:
        return self.stored_summary or summarise(self.run, self.evidence, self.chance)

    @property
    def main_score(self) -> Score:
        """As in `summary`, without the cost of the other metrics and of the test against chance."""
        name = self.record.main_metric
        if self.stored_summary:
            return self.stored_summary.scores[name]
        score = score_run(self.run, [installed().metrics[name]])[name]
        return Score(**rounded(score.model_dump()))

    @property
    def scores(self) -> list[float]:
        """Each seed's score under the main metric."""
        return rounded(self.evidence.per_seed.tolist())


def from_manifest(record: RunRecord) -> bool:
    """Whether its task, or one of its pair, is a user's table, and so is named after their file."""
    if pairing := record.pairing:
        return pairing.source.is_manifest or pairing.test.is_manifest
    task = installed().tasks.specs.get(record.identity.task)
    return record.access == "own" and not (task and task.corpus.access == "own")


def latest_versions(entries: Iterable[Entry]) -> dict[str, Entry]:
    """The last entry of each variant, given entries from oldest to newest."""
    return {entry.variant: entry for entry in entries}


def current_entries(entries: Iterable[Entry], retracted: Container[str] = ()) -> list[Entry]:
    """Those that a board ranks. Retracting a row does not bring back the one that it superseded."""
    return [entry for entry in latest_versions(entries).values() if entry.id not in retracted]


def distinct_labels(entries: Sequence[Entry]) -> dict[str, str]:
    """By id. Entries whose labels are equal get the end of their ids as well."""
    counts = Counter(entry.label for entry in entries)
    return {
        entry.id: entry.label + (f" [{entry.id[-SHORT:]}]" if counts[entry.label] > 1 else "")
        for entry in entries
    }


def setting(value: object) -> str:
    """A value as `--set` reads it: JSON, or a bare string that cannot be taken for JSON."""
    if isinstance(value, str):
        try:
            json.loads(value)
        except ValueError:
            return value
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _in_brief(key: str, value: object) -> str:
    """A Hub checkpoint goes by its own name. The row's notes and command have the rest."""
    checkpoint = HUB_CHECKPOINT.fullmatch(setting(value))
    return checkpoint["name"] if checkpoint else f"{key}={setting(value)}"
