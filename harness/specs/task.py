"""A task: a corpus, what to predict from it, and the protocols that split it."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal, Self, get_args

from pydantic import Field, ValidationError, model_validator

from ..errors import BenchError, UnavailableError, unknown
from .base import Frozen, Implementation, Name, ProtocolName, Spec, TargetKind
from .download import Download
from .external import ExternalTest, Pairing
from .params import Params
from .protocol_name import parse_protocol, spell_protocol

# Only an open corpus's per-sample labels and predictions may be published.
Access = Literal["open", "restricted", "own"]


class Target(Frozen):
    """What to predict: one of some classes, or a number.

    Parameters
    ----------
    name
        Its name, such as "diagnosis".
    classes
        Two or more class names, or none for a number.
    positive
        Of two classes, the one that precision and recall refer to.

    Examples
    --------
    >>> Target(name="state", classes=("well", "ill"), positive="ill").kind
    'classification'
    """

    name: str
    classes: tuple[str, ...] = ()
    positive: str | None = None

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
    """What `bench demo` runs on a corpus: models that take seconds and need no network.

    Parameters
    ----------
    task
        The task to run.
    on_stand_in
        The models to run on the synthetic stand-in.
    on_real_data
        The models to run on the real corpus, if it is on disk.
    overrides
        Parameter values that keep the runs on the stand-in short.

    Examples
    --------
    >>> Demo(task="my_task", on_stand_in=("majority", "tfidf_logreg"))
    """

    task: Name
    on_stand_in: tuple[Name, ...] = ()
    on_real_data: tuple[Name, ...] = ()
    overrides: dict[str, Any] = Field(default_factory=dict)


class Corpus(Frozen):
    """A body of data that one or more tasks read.

    Parameters
    ----------
    name
        Its identifier, and its folder under `$BENCH_DATA_DIR`.
    title
        Its name in prose.
    access
        "open", "restricted" or "own". Single predictions are published only for an open corpus.
    citation, terms, obtain
        How to cite it, its terms of use, and a sentence on how to get it.
    downloads
        Its files, if they can be downloaded.
    language
        Its ISO 639-1 code. Encoders, translators and transcription follow it.
    model_settings
        A TOML file of the parameter values that some models take on this corpus.
    stand_in
        `stand_in(folder)` writes synthetic data in the corpus's layout.
    demo
        What `bench demo` runs on it.

    Examples
    --------
    >>> Corpus(name="diaries", title="Diaries", access="restricted", language="de")
    """

    name: Name
    title: str
    access: Access
    citation: str = ""
    terms: str = ""
    obtain: str = ""
    downloads: tuple[Download, ...] = ()
    language: str | None = None
    model_settings: Path | None = None
    stand_in: Implementation | None = None
    demo: Demo | None = None


class Protocol(Spec):
    """How a task is split into training, validation and test parts.

    Parameters
    ----------
    name, summary
        What `--protocol` calls it, and a line that describes it.
    version
        Raise it with any change to the folds.
    scheme
        How the test parts are chosen.
    folds, test_share
        The number of folds for "k_fold", and the test part's share for "holdout".
    validation_share
        The share of each fold's training part that is held out for validation.
    grouped
        No speaker, author or duplicate is on two sides of a split.
    without_official_test
        Leave out the official test set, for users who lack its labels.
    seeds
        How many seeds a run has by default.
    n_samples, fingerprint
        Those of the official data, if known. Real data that differs is refused.
    options
        Keyword arguments for the loader, over the task's.

    Examples
    --------
    >>> Protocol(name="strict", summary="Grouped 10-fold", scheme="k_fold", folds=10)
    """

    name: ProtocolName
    version: int = 1
    scheme: Literal["k_fold", "holdout", "leave_group_out", "official_split", "official_folds"]
    folds: int = Field(default=5, ge=2)
    test_share: float = Field(default=0.2, gt=0, lt=1)
    validation_share: float = Field(default=0.15, gt=0, lt=1)
    grouped: bool = True
    without_official_test: bool = False
    seeds: int = Field(default=5, ge=1)
    n_samples: int | None = None
    fingerprint: str | None = None
    options: dict[str, Any] = Field(default_factory=dict)

    @property
    def plain_name(self) -> str:
        """Its name without task parameters."""
        return parse_protocol(self.name)[0]


class TaskSpec(Spec):
    """A task: a corpus, what to predict from it, and the protocols that split it.

    Parameters
    ----------
    name, summary
        What commands and tables call it, and a line that describes it.
    corpus
        The data that it reads.
    inputs
        What each sample has: those that `Inputs` describes, or a plugin's own.
    target, auxiliary
        What is predicted and scored, and further labels that a model may also learn.
    main_metric
        The metric that ranks its boards.
    protocols
        Its protocols. The first is the default.
    loader
        `loader(root, **options)` yields the `Sample`s.
    options
        Keyword arguments for the loader.
    params
        The loader's options that a user may set after a protocol's name.
    demographics
        Whether its samples' `attributes` give an age or a sex, which a model may then ask for.
    infer_groups
        Whether copies, and samples with the same speaker or dialogue, are kept together as well
        as those that the loader gives one `group` or `tie`.
    test_only
        Whether it has nothing to train on, and only tests models that were fitted on another task.
    caveats
        A few words each, which are stored with its runs and shown beside their scores.
    external_tests
        The `ExternalTest`s in which it is trained or tested on.
    pairing
        Set by `--test-on`, on the task that it makes from two others.

    Examples
    --------
    >>> TaskSpec(name="diaries", summary="Mood from a diary entry", corpus=corpus,
    ...          inputs=("text",), target=Target(name="mood"), main_metric="rmse",
    ...          protocols=(protocol,), loader="my_plugin.loader:load")
    """

    corpus: Corpus
    inputs: tuple[str, ...]
    target: Target
    auxiliary: tuple[Target, ...] = ()
    main_metric: str
    protocols: tuple[Protocol, ...] = Field(min_length=1)
    loader: Implementation
    options: dict[str, Any] = Field(default_factory=dict)
    params: type[Params] = Params
    demographics: bool = False
    infer_groups: bool = True
    test_only: bool = False
    caveats: tuple[str, ...] = ()
    external_tests: tuple[ExternalTest, ...] = ()
    pairing: Pairing | None = None

    @model_validator(mode="after")
    def _check_dialogue(self) -> Self:
        if ("dialogue" in self.inputs) != ("turn_order" in self.inputs):
            raise ValueError("the inputs dialogue and turn_order come together")
        return self

    @property
    def trained_on(self) -> str:
        """The name of the task whose model settings apply: its own, unless it is a pair."""
        return self.pairing.source.task if self.pairing else self.name

    @property
    def facts(self) -> tuple[str, ...]:
        """The inputs that describe its samples, which a model may ask for beside `inputs`."""
        recordings = {"audio", "video", "eeg"} & {*self.inputs}
        known = {"demographics": self.demographics, "recording": recordings}
        return tuple(name for name, is_known in known.items() if is_known)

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


def declared_tests(tasks: Iterable[TaskSpec]) -> dict[str, ExternalTest]:
    """The external tests between these tasks, by name."""
    by_name = {task.name: task for task in tasks}
    pairs = (pair for task in by_name.values() for pair in task.external_tests)
    return {pair.name: pair for pair in pairs if {pair.train_on, pair.test_on} <= by_name.keys()}


def least_open(*tasks: TaskSpec) -> Access:
    return max((task.corpus.access for task in tasks), key=get_args(Access).index)


def check_trainable(task: TaskSpec) -> None:
    if task.test_only:
        raise UnavailableError(
            f"{task.name} is a test set only, with nothing to train on. Fit on another task, and "
            f"score here with `--test-on {task.name}`."
        )
