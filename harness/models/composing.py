"""Models that hold other registered models as members. Specs import this: no heavy imports."""

from collections.abc import Collection, Iterable, Mapping
from itertools import chain
from typing import Annotated, Any, ClassVar, NamedTuple, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, PrivateAttr, model_validator
from pydantic.fields import FieldInfo

from ..errors import BenchError, UnavailableError
from ..model_file import names_a_file
from ..registry import installed
from ..specs.model import ModelSpec, Profile, Values, merge
from ..specs.params import Params
from ..specs.task import TaskSpec


def _split_names(value: Any) -> Any:
    """Also accept `a,b`, and the `[a,b]` that a shell makes of an unquoted `["a","b"]`."""
    if isinstance(value, str):
        return [name.strip(" '\"") for name in value.strip("[] ").split(",") if name.strip()]
    return value


ModelNames = Annotated[tuple[str, ...], BeforeValidator(_split_names)]


class Member(NamedTuple):
    spec: ModelSpec
    params: Params


class _SettableNames:
    """An ensemble's `model_fields`: its own, and one for each model that could be a member.

    A run hands a model only the overrides that are named there.
    """

    def __get__(self, instance: object, owner: type[Params]) -> dict[str, FieldInfo]:
        names = getattr(owner, "roles", ()) or installed().models.specs
        return dict.fromkeys(names, FieldInfo()) | owner.__pydantic_fields__


class EnsembleParams(Params):
    """The parameters of a model that is made of other registered models.

    Each member's parameters are held under its name, so `--set eeg_cnn.epochs=3` reaches the
    member `eeg_cnn`, and `--set eeg_cnn=null` leaves it out.

    Parameters
    ----------
    members : tuple of str
        The names of the member models. A subclass gives the default.

    Attributes
    ----------
    roles : tuple of str
        If the members have fixed roles, their names. There is then one member for each role, and
        its parameters are held under the role's name.
    optional_members : tuple of str
        The members that are used only if the task has their inputs.

    Examples
    --------
    >>> from harness import EnsembleParams, ModelNames
    >>> class AverageParams(EnsembleParams):
    ...     members: ModelNames = ("tfidf_logreg", "text_probe")
    """

    model_config = ConfigDict(extra="allow")
    model_fields: ClassVar[Any] = _SettableNames()

    roles: ClassVar[tuple[str, ...]] = ()
    optional_members: ClassVar[tuple[str, ...]] = ()

    members: ModelNames = Field(min_length=1)

    _specs: dict[str, ModelSpec] = PrivateAttr()
    _presets: dict[str, Params | None] = PrivateAttr(default_factory=dict)

    @classmethod
    def member_specs(cls, values: Mapping[str, Any]) -> dict[str, ModelSpec]:
        """The models that `values` chooses as members, by the key of their parameters."""
        fields = cls.__pydantic_fields__
        names = _split_names(values.get("members", fields["members"].default))
        if not (names and isinstance(names, list | tuple) and {*map(type, names)} == {str}):
            raise BenchError("members is a list of models, as in `--set members=NAME,NAME`.")
        if cls.roles and len(names) != len(cls.roles):
            raise BenchError(f"members names one model for each of: {', '.join(cls.roles)}.")
        specs = {}
        for key, name in zip(cls.roles or names, names, strict=True):
            if names_a_file(name):
                raise BenchError(f"A member must be an installed model, and {name} is a file.")
            if key in specs or key in fields:
                raise BenchError(f"{key} is taken, by a member or parameter. Use a renamed preset.")
            specs[key] = installed().models[name]
        return specs

    @model_validator(mode="before")
    @classmethod
    def _validate_members(cls, values: dict[str, Any]) -> dict[str, Any]:
        specs = cls.member_specs(values)
        own = {key: value for key, value in values.items() if key not in specs}
        if strange := sorted(own.keys() - cls.__pydantic_fields__.keys()):
            raise ValueError(f"{strange[0]} is not among the members: {', '.join(specs)}")
        if missing := [key for key in specs if key not in values]:
            raise ValueError(f"{missing[0]} has no parameters. Register it with an EnsembleSpec")
        return own | {
            key: None if values[key] is None else spec.params.model_validate(values[key])
            for key, spec in specs.items()
        }

    def model_post_init(self, context: Any) -> None:
        self._specs = self.member_specs({"members": self.members})

    @property
    def has_default_members(self) -> bool:
        return bool(self.members == self.__pydantic_fields__["members"].default)

    @property
    def active(self) -> dict[str, Member]:
        """The members that are not left out, in order, by the key of their parameters."""
        return {
            key: Member(self._specs[key].composed(params), params)
            for key, params in (self.model_extra or {}).items()
            if params is not None
        }

    def stored(self) -> dict[str, Any]:
        """The default members are implied by the keys of their parameters."""
        stored = super().stored().items()
        return {k: v for k, v in stored if k != "members" or not self.has_default_members}

    def baseline(self, preset: BaseModel) -> dict[str, Any]:
        """A member that the user chose is compared with its own preset."""
        usual = dict(preset)
        return usual if self.members == usual["members"] else usual | self._presets

    def given(self, inputs: Collection[str]) -> Self:
        given = self.model_copy(update={k: m.params.given(inputs) for k, m in self.active.items()})
        given._presets = {key: each and each.given(inputs) for key, each in self._presets.items()}
        return given

    def auxiliary_targets(self) -> tuple[str, ...]:
        return _union(member.params.auxiliary_targets() for member in self.active.values())

    def check_available(self) -> None:
        if not self.active:
            raise UnavailableError("No member is left that reads this task's inputs.")
        for key, member in self.active.items():
            try:
                member.params.check_available()
            except UnavailableError as error:
                advice = _for_member(str(error), key)
                raise UnavailableError(f"The member {member.spec.name}: {advice}") from error


class EnsembleSpec(ModelSpec):
    """The spec of a model whose `params` is an `EnsembleParams`.

    Each member starts from its own preset's parameters for the task and profile. The ensemble's
    code, version, inputs and determinism follow its members.

    Parameters
    ----------
    inputs, optional_inputs
        Those of the default members, for listings.
    deterministic
        Whether it is deterministic if all its members are.
    values, profiles, per_task
        As for `ModelSpec`. Values under a model's name apply while that model is a member.

    Examples
    --------
    >>> EnsembleSpec(name="average", summary="The members' mean", inputs=("text",),
    ...              implementation="my_plugin.model:Average", params=AverageParams)
    """

    params: type[EnsembleParams]

    def resolve(
        self,
        task: TaskSpec | str = "",
        profile: Profile = "paper",
        overrides: Values | None = None,
        *,
        language: str | None = None,
    ) -> EnsembleParams:
        overrides = overrides or {}
        preset = self.preset_values(task, profile, language)
        specs = self.params.member_specs(merge(preset, overrides))
        if self.name in (spec.name for spec in specs.values()):
            raise BenchError(f"{self.name} cannot be a member of itself.")

        def resolve_members(values: Values) -> dict[str, Params | None]:
            members: dict[str, Params | None] = {}
            for key, spec in specs.items():
                own = values.get(key, {})
                if not isinstance(own, Mapping | None):
                    raise BenchError(f"{self.name}: set {key}.PARAMETER=VALUE, or {key}=null.")
                if own is None:
                    members[key] = None
                else:
                    own = merge(preset.get(spec.name, {}) if key != spec.name else {}, own)
                    members[key] = spec.resolve(task, profile, own, language=language)
            return members

        # The preset may hold values for models that are not members now.
        unused = installed().models.specs.keys() - self.params.__pydantic_fields__.keys()
        values = merge({key: preset[key] for key in preset if key not in unused}, overrides)
        values |= resolve_members(merge(preset, overrides))
        params = self.params.checked(values, self.name)
        params._presets = resolve_members(preset)
        return params

    def member_choice(self, values: Mapping[str, Any]) -> Values:
        choice = {"members": values["members"]} if "members" in values else {}
        for key, spec in self.params.member_specs(merge(self.values, choice)).items():
            if (own := values.get(key, {})) is None:
                choice[key] = None
            elif inner := spec.member_choice(own):
                choice[key] = inner
        return choice

    def composed(self, params: Params) -> Self:
        members = _members(params)
        specs = [member.spec for member in members.values()]
        optional = self.params.optional_members
        required = _union(each.spec.inputs for key, each in members.items() if key not in optional)
        read = _union((*spec.inputs, *spec.optional_inputs) for spec in specs)
        ordered = _union([self.inputs, self.optional_inputs, read])
        extra_data = _union([[self.extra_training_data], [s.extra_training_data for s in specs]])
        return self.model_copy(
            update={
                "inputs": tuple(name for name in ordered if name in required),
                "optional_inputs": tuple(n for n in ordered if n in read and n not in required),
                "targets": tuple(t for t in self.targets if all(t in s.targets for s in specs)),
                # Versions only rise, so the sum changes whenever any of them does.
                "version": self.version + sum(spec.version - 1 for spec in specs),
                "deterministic": self.deterministic and all(spec.deterministic for spec in specs),
                "transductive": self.transductive or any(spec.transductive for spec in specs),
                "extra_training_data": "; ".join(filter(None, extra_data)),
            }
        )

    def with_members(self, params: Params) -> list[ModelSpec]:
        assert isinstance(params, EnsembleParams)
        inner = (params._specs[key].with_members(own) for key, (_, own) in params.active.items())
        return [self, *chain.from_iterable(inner)]

    def modules_for(self, params: Params) -> tuple[str, ...]:
        # A member's plugin module holds its spec, which says what class implements it.
        plugins, members = installed().models.plugins, _members(params).values()
        return _union(
            [
                self.source_modules,
                *(spec.modules_for(own) for spec, own in members),
                [plugins[spec.name] for spec, _ in members if spec.name in plugins],
            ]
        )

    def incompatibility(self, task: TaskSpec, params: Params | None = None) -> str | None:
        resolved = params or self.params_for(task)
        for key, (spec, own) in _members(resolved).items():
            if key in self.params.optional_members and not set(spec.inputs) <= set(task.inputs):
                continue
            if reason := spec.incompatibility(task, params and own):
                return f"{self.name}'s member {_for_member(reason, key)}"
        return ModelSpec.incompatibility(self.composed(resolved), task, resolved)


def _members(params: Params) -> dict[str, Member]:
    assert isinstance(params, EnsembleParams)
    return params.active


def _union(groups: Iterable[Iterable[str]]) -> tuple[str, ...]:
    """Each name once, in the order of its first appearance."""
    return tuple(dict.fromkeys(chain.from_iterable(groups)))


def _for_member(message: str, key: str) -> str:
    """A member's own message, with its `--set` options as the ensemble takes them."""
    return message.replace("--set ", f"--set {key}.")
