"""The stored formats. They are JSON, so reading someone else's results runs no code."""

from typing import Any, Literal

from pydantic import SerializerFunctionWrapHandler, model_serializer

from ..digests import digest
from ..errors import plural
from ..specs.base import Frozen, Name, ProtocolName
from ..specs.external import Pairing
from ..specs.model import Profile, merge, nested
from ..specs.range import Ranges
from ..specs.task import Access, Target

FORMAT = 2  # 2 added a unit's checksum, the model's version and the digests of syntax trees

Split = Literal["test", "validation"]
External = Literal["probabilities", "labels", "numbers"]


class Identity(Frozen):
    """All that can change a run's predictions. With a seed and a fold, it makes a unit's key."""

    task: Name
    protocol: ProtocolName
    protocol_version: int
    data_fingerprint: str
    folds: str  # a digest of who is in which part of every fold
    split: Split
    positive: str | None = None
    language: str | None
    transcripts: str | None  # their source and digest, if they are not the corpus's own
    facts: str | None = None  # a digest of the demographics and the like, if the model reads any

    model: Name
    version: int = 1  # the model's declared one
    implementation: str  # as it was named then: see `harness.moves`
    inputs: tuple[str, ...]
    profile: Profile
    parameters: dict[str, Any]  # resolved; files and checkpoints by their contents
    precision: str

    code: str = ""  # a digest of the code's syntax trees; none in format 1, or if imported
    # Digests of the exact text, of the plugin and of the harness. In the key only without `code`.
    source: str
    engine: str
    libraries: dict[str, str]

    @model_serializer(mode="wrap")
    def _as_stored(self, serialize: SerializerFunctionWrapHandler) -> dict[str, Any]:
        """An identity of format 1 gains no field, since that would change its key."""
        fields = serialize(self)
        absent = ["code", "version"] * (not self.code and self.version == 1)
        absent += ["facts"] * (self.facts is None)
        return {name: value for name, value in fields.items() if name not in absent}

    @property
    def key(self) -> str:
        provenance = {"source", "engine"} if self.code else None
        return digest(self.model_dump(mode="json", exclude=provenance))

    def unit_key(self, seed: int, fold: int) -> str:
        return digest(self.key, seed, fold)


class Truth(Frozen):
    """The scored samples of one fold."""

    ids: list[str]
    groups: list[str]
    targets: list[int] | list[float]
    people: list[str] = []  # noqa: RUF012  # equal for samples that are scored as one, if any are


class Tuning(Frozen):
    """The search that gave each fold of a run its own parameters."""

    trials: int  # the budget: how many settings every fold tried
    ranges: Ranges
    chosen: dict[int, dict[str, Any]]  # by fold, then by parameter
    failed: int  # units of trials; a fold cannot choose a trial that failed in it

    @property
    def budget(self) -> str:
        return plural(self.trials, "tuning trial")

    @property
    def labels(self) -> list[str]:
        failures = f"{self.failed} of {self.trials * len(self.chosen)} trial units failed"
        return [f"tuned in {plural(self.trials, 'trial')} a fold", *[failures] * bool(self.failed)]

    @property
    def search(self) -> dict[str, Any]:
        """What the user asked for, as JSON."""
        return self.model_dump(mode="json", include={"trials", "ranges"})

    def applied_to(self, parameters: dict[str, Any]) -> dict[str, Any]:
        """The parameters of the run's identity: its key covers the search and the choices."""
        return {
            **merge(parameters, nested(dict.fromkeys(self.ranges, "tuned"))),
            "(search)": self.search,
            **{f"(fold {fold})": values for fold, values in self.chosen.items()},
        }


def extra_data_labels(extra_training_data: str) -> list[str]:
    return [f"also trained on {extra_training_data}"] if extra_training_data else []


class RunRecord(Frozen):
    """One model on one task: a row of a board."""

    format: int = FORMAT
    identity: Identity
    name: str  # the row's: the model's, unless the user gave another
    overrides: dict[str, Any]  # the parameters that differ from the preset's, as `--set` names them
    only_supplies: bool = False  # they do no more than name files that the preset requires
    backbones: list[str]
    extra_training_data: str
    floor: bool
    deterministic: bool = False  # known to give the same with any seed
    external: External | None = None  # what `bench import` was given; None if bench ran the model
    tuning: Tuning | None = None
    modules: dict[str, str] = {}  # noqa: RUF012  # `identity.code`, module by module

    target: Target
    main_metric: str
    access: Access
    synthetic: bool
    caveats: tuple[str, ...] = ()  # of the data and its split
    pairing: Pairing | None = None  # if it was fitted on one corpus and scored on another
    n_samples: int
    seeds: int  # how many were last asked for
    truth: list[Truth]  # by fold

    @property
    def n_people(self) -> int:
        """How many people are scored; 0 if samples are."""
        return len({person for fold in self.truth for person in fold.people})

    @property
    def is_as_published(self) -> bool:
        """Whether its scores may be set against the figure that was published for its preset."""
        is_unchanged = self.only_supplies or not self.overrides
        return self.identity.profile == "paper" and is_unchanged and not self.tuning


class Provenance(Frozen):
    bench: str
    commit: str | None  # of the plugin's code, where that is in git; "+" if files had changed
    python: str
    system: str
    processor: str
    device: str
    threads: int
    products: str = "default"  # the library that torch gave large matrix products to
    started: str  # ISO 8601, UTC
    seconds: float
    peak_memory: int  # bytes resident in the process
    peak_gpu_memory: int | None


class UnitRecord(Frozen):
    """One seed on one fold."""

    format: int = FORMAT
    key: str
    seed: int
    fold: int
    output: list[list[float]] | list[float]  # in the order of the fold's truth
    curve: list[dict[str, float]]
    provenance: Provenance
    fallbacks: dict[str, int] = {}  # noqa: RUF012  # scored samples, by what the model missed

    @model_serializer(mode="wrap")
    def _as_stored(self, serialize: SerializerFunctionWrapHandler) -> dict[str, Any]:
        """A unit without fallbacks is stored as it was before they existed."""
        return {k: v for k, v in serialize(self).items() if k != "fallbacks" or v}


class FailureRecord(Frozen):
    """Why a unit has no result. It may quote data or paths, so it is never published."""

    format: int = FORMAT
    seed: int
    fold: int
    error: str
    traceback: str
