"""What a paper claims, as a file that a plugin's `bench_claims` names holds it."""

from typing import Annotated, Any, Self

from pydantic import Field, StringConstraints, model_validator

from .base import Frozen, Name, ProtocolName

# A model, then any parameters as `--set` takes them: "mbert_nrc beta=0.01".
ModelAndSettings = Annotated[str, StringConstraints(pattern=r"^[a-z0-9][a-z0-9_]*( [\w.]+=\S+)*$")]

# A claim may give these once, for all its `pairs`.
SHARED_KEYS = "task", "protocol", "metric", "proxy"


class ClaimedPair(Frozen):
    """Two rows, of which the source says that one scores better."""

    better: ModelAndSettings
    worse: ModelAndSettings
    # In points for a metric that is printed as a percentage. None if the source gives no figure.
    margin: float | None = Field(default=None, gt=0, allow_inf_nan=False)
    task: Name
    protocol: ProtocolName | None = None  # by default the task's first
    metric: Name | None = None  # by default the task's main one
    proxy: Name | None = None  # a task on another corpus, where the same two models can run
    # Where the worse row is, if the claim is about the data and not about a model.
    worse_task: Name | None = None
    worse_protocol: ProtocolName | None = None


class Claim(Frozen):
    name: Name
    sentence: str = Field(min_length=1)
    source: str = Field(min_length=1)  # the work and its section
    note: str = ""
    pairs: tuple[ClaimedPair, ...] = ()
    proxy_pairs: tuple[ClaimedPair, ...] = ()  # on another corpus, where that takes other models
    analysis: Name | None = None  # for a claim about a corpus's language: the task to analyse

    @model_validator(mode="before")
    @classmethod
    def _share_keys(cls, fields: Any) -> Any:
        if not (isinstance(fields, dict) and isinstance(fields.get("pairs"), list)):
            return fields
        own = {key: value for key, value in fields.items() if key not in SHARED_KEYS}
        shared = {key: value for key, value in fields.items() if key in SHARED_KEYS}
        return own | {"pairs": [shared | p if isinstance(p, dict) else p for p in own["pairs"]]}

    @model_validator(mode="after")
    def _has_one_kind_of_test(self) -> Self:
        if bool(self.pairs) == bool(self.analysis):
            raise ValueError("a claim has either `pairs` or an `analysis`")
        return self


class ClaimsFile(Frozen):
    claim: tuple[Claim, ...]
