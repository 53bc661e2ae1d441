"""A board, as `board.json` holds it. Every other format is drawn from this alone."""

from typing import Annotated, Any, Literal

from pydantic import StringConstraints

from ..results.records import Identity, Tuning
from ..results.scores import Score
from ..results.statistics.chance import Chance
from ..results.statistics.estimate import Interval
from ..results.statistics.verdicts import Verdict
from ..specs.base import Frozen
from ..specs.protocol_name import parse_protocol
from ..specs.task import Access, Target

FORMAT = 2  # 2 added the model's version, the test against chance and the possible ranks
DECIMALS = 6

# Against the best row: "tied" is shown as "not separated", and "untested" has no verdict.
Standing = Literal["best", "tied", "behind", "untested"]


class Metric(Frozen):
    higher_is_better: bool
    percent: bool
    summary: str = ""

    @property
    def sign(self) -> int:
        return 1 if self.higher_is_better else -1


class CorpusFacts(Frozen):
    """A corpus that the board's task reads, and how to get it."""

    name: str
    task: str  # one that reads it, as `bench data` takes it
    title: str
    access: Access
    citation: str
    terms: str
    obtain: str
    downloadable: bool


class ProtocolFacts(Frozen):
    name: str
    summary: str
    grouped: bool  # no group is on two sides of a split


class Bin(Frozen):
    """One bin of a reliability diagram, over all seeds."""

    count: int
    confidence: float
    accuracy: float


class Summary(Frozen):
    """All that a board says of one row's predictions. None of it is about a single sample."""

    scores: dict[str, Score]
    interval: Interval | None  # 95%, of the main metric
    labels: list[str]
    n_scored: int
    n_groups: int
    confusion: list[list[int]] | None  # (true class, predicted class), summed over seeds
    reliability: list[Bin]
    chance: Chance | None = None  # under the main metric
    # The main metric's, by seed and fold. Withheld where a fold's score could expose a person's.
    per_fold: list[list[float | None]] | None = None
    by_sample: Score | None = None  # the main metric over samples, where all else is over people


class Cost(Frozen):
    seconds_per_seed: float
    peak_memory: int  # bytes
    peak_gpu_memory: int | None


class Home(Frozen):
    """An external test's model on the corpus that it was fitted on, as a row of that board."""

    row: str
    task: str
    protocol: str
    score: Score  # under the external test's main metric
    other_classes: tuple[str, ...]  # those at home, if they are not the external test's


class Row(Summary):
    id: str
    label: str  # its name and what sets it apart; no other row of the board has it
    name: str
    rank: int
    possible_ranks: tuple[int, int] | None = None  # None if it has no verdict against any row
    standing: Standing
    floor: bool
    seeds: int
    overrides: dict[str, Any]
    tuning: Tuning | None = None
    backbones: list[str]
    extra_training_data: str
    external: bool = False  # imported predictions: bench did not run the model
    home: Home | None = None
    cost: Cost | None  # unknown for an external row
    curves: list[list[dict[str, float]]]  # of each seed's first fold, an entry an epoch
    identity: Identity
    environments: list[dict[str, Any]]  # each machine and version that computed a unit
    computed: str  # when its last unit started
    command: str


class Withdrawn(Frozen):
    id: str
    label: str
    score: Score  # under the main metric
    status: Literal["superseded", "retracted"]
    reason: str


class Figure(Frozen):
    printed: str
    value: float  # on the scale of our scores: a fraction, not a percentage


class Reported(Frozen):
    """A result from the literature."""

    name: str
    source: str
    citation: str
    preset: str | None
    note: str
    scores: dict[str, Figure]
    by_fold: bool = False  # its figures are means over folds, and are set against ours
    row: str | None  # the id of our run of the unchanged preset
    distance: dict[str, float]  # that row's scores minus these


class LiteratureBest(Frozen):
    """The board's best row against the literature's best figure, under the main metric."""

    name: str
    source: str
    theirs: float
    ours: float  # by fold, if theirs is
    interval: Interval
    by_fold: bool
    position: Literal["inside", "above", "below"]  # of their figure, to our interval


class Event(Frozen):
    """One change to a published board."""

    revision: int
    date: str
    action: Literal["published", "retracted"]
    row: Annotated[str, StringConstraints(pattern=r"^[a-z0-9_]+-[0-9a-f]+$")]  # it names files
    content: str = ""  # a digest of the published file
    reason: str = ""


class Board(Frozen):
    format: int = FORMAT
    folder: str  # within the published folder
    task: str
    summary: str
    protocol: str
    protocol_version: int
    protocol_summary: str
    newer_version: int | None  # of the protocol, if this board's is out of date
    data_fingerprint: str | None  # None while it has only reported results
    access: Access
    synthetic: bool
    target: Target
    # These three are empty if the task is not installed, as a manifest's is not.
    inputs: tuple[str, ...] = ()
    corpora: tuple[CorpusFacts, ...] = ()  # an external test has two, and is fitted on the first
    protocols: tuple[ProtocolFacts, ...] = ()  # all of the task's, the default first
    main_metric: str
    metrics: dict[str, Metric]
    revision: int  # 0 if nothing is published on it
    history: list[Event]
    rows: list[Row]  # best first
    pairs: list[Verdict]  # by row id; `a` is ranked before `b`
    withdrawn: list[Withdrawn]
    reported: list[Reported]
    literature_best: LiteratureBest | None = None
    reported_notes: dict[str, str]  # by source
    references: dict[str, str] = {}  # noqa: RUF012  # in full, by the words that `reported` uses
    command: str  # adds a row

    @property
    def is_blank(self) -> bool:
        """Whether it has never had a row, so that its task's spec gives all that it holds."""
        return not (self.rows or self.history)

    @property
    def winners(self) -> list[Row]:
        """The rows that share the best score."""
        return [row for row in self.rows if row.rank == 1]

    @property
    def trusted_protocol(self) -> str | None:
        """The task's first protocol that keeps groups apart."""
        return next((each.name for each in self.protocols if each.grouped), None)

    @property
    def plain_protocol(self) -> str:
        """Its protocol's name, without task parameters."""
        return parse_protocol(self.protocol)[0]

    @property
    def leaks(self) -> bool:
        """Whether its protocol lets a group be both trained and tested on."""
        return any(each.name == self.plain_protocol and not each.grouped for each in self.protocols)

    def against_best(self) -> dict[str, Verdict]:
        """The pairs of the first row, by the other's id."""
        return {pair.b: pair for pair in self.pairs if pair.a == self.rows[0].id}


def cited(citation: str, source: str) -> str:
    """A table's source, after the work that it quotes if there is one."""
    return f"{citation}, in {source}" if citation else source


def rounded(value: Any) -> Any:
    """JSON values without the last bits of their floats, which differ between machines."""
    match value:
        case float():
            # Twice, since a score such as 1/128 lies exactly between two roundings.
            return round(round(value, 10), DECIMALS) + 0.0
        case dict():
            return {key: rounded(item) for key, item in value.items()}
        case list() | tuple():
            return [rounded(item) for item in value]
    return value
