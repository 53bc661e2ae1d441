"""An ensemble's parameters, from its members' presets. Specs import this: no heavy imports."""

from collections.abc import Callable, Iterable, Mapping
from types import ModuleType
from typing import Any

from harness import ModelSpec, Params


def member_specs(params: type[Params], *families: ModuleType) -> list[ModelSpec]:
    """The presets of these families that `params` has a field for."""
    specs = (spec for family in families for spec in family.bench_models())
    return [spec for spec in specs if spec.name in params.model_fields]


def by_member(
    members: Iterable[ModelSpec], values_of: Callable[[ModelSpec], Mapping[str, Any]]
) -> dict[str, Any]:
    """Each member's values, by its name. Empty ones are left out: merged, they would clear all."""
    return {spec.name: dict(values) for spec in members if (values := values_of(spec))}


def smoke_values(spec: ModelSpec) -> dict[str, Any]:
    return {**spec.params.smoke, **spec.profiles.get("smoke", {})}
