"""A task: a corpus, what to predict from it, and the protocols that split it."""

from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, ValidationError, model_validator

from ..data.sources import Download
from ..errors import BenchError, unknown
from .base import Frozen, Implementation, Name, ProtocolName, Spec, TargetKind
from .params import Params
from .protocol_name import parse_protocol, spell_protocol

# Only an open corpus's per-sample labels and predictions may be published.
Access = Literal["open", "restricted", "own"]


class Target(Frozen):
    """Something to predict: one of `classes`, or a number if there are none."""

    name: str
    classes: tuple[str, ...] = ()
    positive: str | None = None  # of two classes, the one that precision and recall are about

    @model_validator(mode="after")
    def _check_classes(self) -> Self:
        if len(self.classes) == 1 or len(set(self.classes)) < len(self.classes):
            raise ValueError("a target has two or more different classes, or none")
        if self.positive and (len(self.classes) != 2 or self.positive not in self.classes):
            raise ValueError("the positive class must be one of exactly two classes")
        return self

    @property
    def kind(self) -> TargetKind:
        return "classification" if self.classes else "regression"

    @property
    def width(self) -> int:
        """How many outputs a network needs for it."""
        return len(self.classes) or 1


class Demo(Frozen):
    """What `bench demo` runs on a corpus: models that take seconds and need no network."""

    task: Name
    on_stand_in: tuple[Name, ...] = ()
    on_real_data: tuple[Name, ...] = ()  # if it is on disk
    overrides: dict[str, Any] = Field(default_factory=dict)  # on the stand-in, to keep it short


class Corpus(Frozen):
    """A body of data that one or more tasks read."""

    name: Name  # also its folder under $BENCH_DATA_DIR
    title: str
    access: Access
    citation: str = ""
    terms: str = ""
    obtain: str = ""  # where and how to get it, as a sentence
    downloads: tuple[Download, ...] = ()
    language: str | None = None  # ISO 639-1
    model_settings: Path | None = None  # a TOML file of parameter values, by model
    stand_in: Implementation | None = None  # (folder) -> None: writes synthetic data in its layout
    demo: Demo | None = None


class Protocol(Spec):
    """How a task is split. Any change to the folds that it makes needs a new `version`."""

    name: ProtocolName
    version: int = 1
    scheme: Literal["k_fold", "holdout", "leave_group_out", "official_split", "official_folds"]
    folds: int = Field(default=5, ge=2)  # for k_fold
    test_share: float = Field(default=0.2, gt=0, lt=1)  # for holdout
    validation_share: float = Field(default=0.15, gt=0, lt=1)  # of each fold's training part
    grouped: bool = True  # no speaker, author or duplicate on two sides of a split
    without_official_test: bool = False  # for users who lack the test labels
    seeds: int = Field(default=5, ge=1)
    n_samples: int | None = None  # the official count; real data of another size is refused
    fingerprint: str | None = None  # of the official data, if known; any other is refused
    options: dict[str, Any] = Field(default_factory=dict)  # for the loader, over the task's

    @property
    def plain_name(self) -> str:
        """Its name without task parameters."""
        return parse_protocol(self.name)[0]


class TaskSpec(Spec):
    corpus: Corpus
    inputs: tuple[str, ...]  # those that `Inputs` describes, or a plugin's own
    target: Target
    auxiliary: tuple[Target, ...] = ()
    main_metric: str
    protocols: tuple[Protocol, ...] = Field(min_length=1)  # the first is the default
    loader: Implementation  # (root: Path, **options) -> Iterable[Sample]
    options: dict[str, Any] = Field(default_factory=dict)
    params: type[Params] = Params  # options that a user may set after a protocol's name

    @model_validator(mode="after")
    def _check_dialogue(self) -> Self:
        if ("dialogue" in self.inputs) != ("turn_order" in self.inputs):
            raise ValueError("the inputs dialogue and turn_order come together")
        return self

    def protocol(self, name: str | None = None) -> Protocol:
        """The protocol that a name such as "published+agreement=3" means, named canonically."""
        own, settings = parse_protocol(name or "")
        by_name = {protocol.name: protocol for protocol in self.protocols}
        if own and own not in by_name:
            raise unknown("protocol", own, by_name, f"{self.name} has: {', '.join(by_name)}.")
        protocol = by_name[own] if own else self.protocols[0]
        return self._with_settings(protocol, settings) if settings else protocol

    def settings(self, protocol: Protocol) -> Params:
        """The values of the task's parameters under `protocol`."""
        return self.params.checked(self._given(protocol), self.name)

    def loader_options(self, protocol: Protocol) -> dict[str, Any]:
        return self.options | protocol.options | dict(self.settings(protocol))

    def _given(self, protocol: Protocol) -> dict[str, Any]:
        options = self.options | protocol.options
        return {key: options[key] for key in self.params.model_fields if key in options}

    def _with_settings(self, protocol: Protocol, settings: dict[str, Any]) -> Protocol:
        usual = self.settings(protocol)
        chosen = self.params.checked(self._given(protocol) | settings, self.name)
        changed = {key: value for key, value in chosen if value != getattr(usual, key)}
        name = spell_protocol(protocol.name, changed)
        try:
            return protocol.replace(name=name, options=protocol.options | changed)
        except ValidationError as error:
            raise BenchError(
                f"{name!r} cannot name a protocol: a task's parameter is a number or one word."
            ) from error
