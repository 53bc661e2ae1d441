"""Each model across the boards."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ...registry import installed
from ...results.statistics.overall import MeanRank
from ..board import Board, Reported, Row, cited
from ..formats.protocols import in_order
from ..overall import Overall, Ranking
from ..works import full_references


@dataclass
class IndexedModel:
    name: str
    summary: str = ""
    citation: str = ""
    rows: list[tuple[Board, Row]] = field(default_factory=list)
    reported: list[tuple[Board, Reported]] = field(default_factory=list)

    @property
    def tasks(self) -> list[str]:
        """Those on which it has a row."""
        return list(dict.fromkeys(board.task for board, _ in self.rows))

    @property
    def labels(self) -> list[str]:
        return list(dict.fromkeys(row.label for _, row in self.rows))

    @property
    def references(self) -> dict[str, str]:
        """In full: its own source, and those of its reported figures."""
        own = full_references([self.citation], installed().models.plugins.get(self.name))
        return own | {
            words: reference
            for board, theirs in self.reported
            for words, reference in board.references.items()
            if words in cited(theirs.citation, theirs.source)
        }

    def mean_ranks(self, overalls: Sequence[Overall]) -> list[tuple[Overall, Ranking, MeanRank]]:
        return [
            (overall, ranking, rank)
            for overall in overalls
            for ranking in overall.rankings
            for rank in ranking.ranks
            if any(row.label == rank.row and board is ranking.boards[0] for board, row in self.rows)
        ]


def index_models(boards: Sequence[Board]) -> list[IndexedModel]:
    """Every model that has a row, then every other that implements a reported result."""
    found: dict[str, IndexedModel] = {}

    def model(name: str) -> IndexedModel:
        spec = installed().models.specs.get(name)
        about = (spec.summary, spec.citation) if spec else ("", "")
        return found.setdefault(name, IndexedModel(name, *about))

    for board in sorted(boards, key=in_order):
        for row in board.rows:
            model(row.identity.model).rows.append((board, row))
        for theirs in board.reported:
            if theirs.preset:
                model(theirs.preset).reported.append((board, theirs))
    return sorted(found.values(), key=lambda model: (not model.rows, model.name))
