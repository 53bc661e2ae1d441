"""A model: an architecture, with the parameter values that make it one row of a table."""

from collections.abc import Mapping
from fnmatch import fnmatchcase
from functools import reduce
from typing import Any, Literal, Self

from pydantic import Field

from .base import Implementation, Name, Spec, TargetKind, reference
from .model_settings import ModelSetting, read_model_settings
from .params import Params
from .range import Ranges
from .task import Corpus, TaskSpec

Profile = Literal["paper", "cpu", "smoke"]
Values = dict[str, Any]


class ModelSpec(Spec):
    """A model: an implementation, and the parameter values that make it one row of a table.

    Parameters
    ----------
    name, summary
        What commands and tables call it, and a line that describes it.
    implementation
        A subclass of `Model`, or "package.module:Name" to import it only when it runs.
    version
        Raise it when the same parameters predict differently. That outdates published rows.
    oldest_saved_version
        The oldest version whose saved models still predict the same, as they do if only fitting
        has changed since. By default `version`. It decides for saved models without probes.
    inputs
        What it reads, such as "text" or "eeg". Audio is transcribed if a task has no text.
    optional_inputs
        What it also reads if the task has it. These are never transcribed.
    targets
        The kinds of target that it can predict.
    params
        Its `Params` class.
    per_language, values, per_task, profiles
        Parameter values, each applied over the one before: by language code ("*" for any other
        known language), always, by task name or glob, and by profile. A corpus's
        `model_settings` come after `values`, and the user's overrides come last.
    family
        A second name that a corpus's `model_settings` may use. Derived presets inherit it.
    ranges
        What `bench tune` searches, by parameter.
    citation, notes
        The source with its section, and every assumption or departure from it.
    extra_training_data
        Any data beyond the task's own and its checkpoints' pretraining.
    transductive
        It adapts to the unlabelled test inputs, so a prediction may depend on the other samples.
        It runs only on external tests, its rows say so, and it cannot be saved.
    floor
        It is a trivial baseline, which shows what a score is worth.
    deterministic
        The seed changes nothing, so one seed is enough for a verdict.
    try_first
        `bench list models` suggests it to a newcomer. Derived presets do not inherit this.

    Examples
    --------
    >>> spec = ModelSpec(name="mine", summary="Naive Bayes", inputs=("text",),
    ...                  implementation="my_plugin.model:WordCounts", params=Settings)
    >>> smoother = spec.preset("mine_smooth", "With more smoothing", alpha=2)
    """

    implementation: Implementation
    version: int = Field(default=1, ge=1)
    oldest_saved_version: int | None = Field(default=None, ge=1)
    inputs: tuple[str, ...]
    optional_inputs: tuple[str, ...] = ()
    targets: tuple[TargetKind, ...] = ("classification", "regression")

    params: type[Params] = Params
    per_language: dict[str, Values] = Field(default_factory=dict)
    values: Values = Field(default_factory=dict)
    per_task: dict[str, Values] = Field(default_factory=dict)
    profiles: dict[Profile, Values] = Field(default_factory=dict)
    family: Name | None = None
    ranges: Ranges = Field(default_factory=dict)

    citation: str = ""
    notes: tuple[str, ...] = ()
    extra_training_data: str = ""
    transductive: bool = False
    floor: bool = False
    deterministic: bool = False
    try_first: bool = False

    @property
    def source_modules(self) -> tuple[str, ...]:
        """The modules from which its code is found, by following their imports."""
        return reference(self.implementation).partition(":")[0], self.params.__module__

    @property
    def extra_data(self) -> str:
        """All that its rows must declare: `extra_training_data`, and the test inputs if used."""
        test_inputs = "the test inputs, without their labels" if self.transductive else ""
        return "; ".join(filter(None, [self.extra_training_data, test_inputs]))

    def modules_for(self, params: Params) -> tuple[str, ...]:
        """Where its code starts, when it runs with `params`."""
        return self.source_modules

    def composed(self, params: Params) -> Self:
        """The spec as it is with `params`. An ensemble's inputs and version follow its members."""
        return self

    def with_members(self, params: Params) -> list["ModelSpec"]:
        """This spec and, for an ensemble, those of its members at any depth."""
        return [self]

    def member_choice(self, values: Mapping[str, Any]) -> Values:
        """Those of `values` that choose an ensemble's members, or leave one out."""
        return {}

    def params_for(
        self, task: TaskSpec, profile: Profile = "paper", overrides: Values | None = None
    ) -> Params:
        """The parameters that it runs with on `task`."""
        return self.resolve(task, profile, overrides).given(task.inputs)

    def preset(self, name: str, summary: str, /, **values: Any) -> Self:
        """The same architecture under another name, with some parameters changed."""
        values = merge(self.values, values)
        return self.replace(name=name, summary=summary, values=values, try_first=False)

    def resolve(
        self,
        task: TaskSpec | str = "",
        profile: Profile = "paper",
        overrides: Values | None = None,
        *,
        language: str | None = None,
    ) -> Params:
        """The parameters that this model runs with.

        A task's name stands for the installed task. Give `language` for one that is not installed.
        """
        values = merge(self.preset_values(task, profile, language), overrides or {})
        return self.params.checked(values, self.name)

    def preset_values(self, task: TaskSpec | str, profile: Profile, language: str | None) -> Values:
        """The parameters' values before the user's overrides."""
        name, corpus = _name_and_corpus(task)
        language = language or (corpus.language if corpus else None)
        # Starting from the defaults lets a layer change one entry of a mapping and keep the rest.
        defaults = {
            key: field.get_default(call_default_factory=True)
            for key, field in self.params.model_fields.items()
            if not field.is_required()
        }
        layers = [
            self.per_language.get(language, self.per_language.get("*", {})) if language else {},
            self.values,
            *(setting.changes for setting in self.corpus_settings(task)),
            *(values for tasks, values in self.per_task.items() if fnmatchcase(name, tasks)),
            self.params.smoke if profile == "smoke" else {},
            self.profile_values(profile, language),
        ]
        return reduce(merge, layers, defaults)

    def profile_values(self, profile: Profile, language: str | None) -> Values:
        """What a profile sets. A subclass may make it depend on the task's language."""
        return self.profiles.get(profile, {})

    def corpus_settings(self, task: TaskSpec | str) -> list[ModelSetting]:
        """What the task's corpus sets in this model."""
        name, corpus = _name_and_corpus(task)
        if not (corpus and corpus.model_settings):
            return []
        return [
            setting
            for setting in read_model_settings(corpus.model_settings)
            if {self.name, self.family} & set(setting.models) and name in (setting.tasks or [name])
        ]

    def incompatibility(self, task: TaskSpec, params: Params | None = None) -> str | None:
        """Why this model cannot run on `task`, or None if it can."""
        offered = {*task.inputs, *task.facts, *["text"] * ("audio" in task.inputs)}
        if missing := [name for name in self.inputs if name not in offered]:
            has = ", ".join(task.inputs)
            return f"{self.name} needs {' and '.join(missing)}, but {task.name} has only {has}"
        if task.target.kind not in self.targets:
            return f"{self.name} does no {task.target.kind}, which {task.name} is"
        if self.transductive and not task.pairing:
            return (
                f"{self.name} adapts to the test inputs, so it is only for `--test-on`: in a split "
                "that is stratified by label, it would gain from knowing each fold's mix of classes"
            )
        auxiliary = {target.name for target in task.auxiliary}
        needed = (params or self.resolve(task)).auxiliary_targets()
        if missing := [name for name in needed if name not in auxiliary]:
            return f"{self.name} also learns {' and '.join(missing)}, which {task.name} lacks"
        return None


def _name_and_corpus(task: TaskSpec | str) -> tuple[str, Corpus | None]:
    from ..registry import installed  # here, as it imports this module

    if not isinstance(task, str):
        return task.trained_on, task.corpus
    return task, installed().tasks[task].corpus if task and task in installed().tasks else None


def nested(values: Mapping[str, Any]) -> Values:
    """`{"a.b": 1}` as `{"a": {"b": 1}}`."""
    whole: Values = {}
    for key, value in values.items():
        for name in reversed(key.strip().split(".")):
            value = {name: value}
        whole = merge(whole, value)
    return whole


def merge(base: Mapping[str, Any], changes: Mapping[str, Any]) -> Values:
    """`base` with `changes`, entry by entry within nested mappings. An empty mapping clears."""
    merged = dict(base)
    for key, value in changes.items():
        nested = value and isinstance(value, Mapping) and isinstance(base.get(key), Mapping)
        merged[key] = merge(base[key], value) if nested else value
    return merged
