"""A saved model's parameters. The user's files are recorded by their digests, not their paths."""

from collections.abc import Iterator, Mapping
from typing import Any

from pydantic import BaseModel, ValidationError

from ..errors import BenchError
from ..results.records import Identity
from ..runner.parameters import describe, pin
from ..specs.checkpoint import Checkpoint
from ..specs.model import ModelSpec, Values
from ..specs.params import Params

LOCAL = "local@"


def saved_parameters(
    spec: ModelSpec, identity: Identity, locations: Values, known: Params | None = None
) -> Params:
    """The parameters of training, with the files at `locations`, or as in `known` or the preset."""
    saved = identity.parameters
    preset = known or spec.resolve(identity.task, identity.profile, spec.member_choice(saved))
    if fixed := sorted(locations.keys() - {key.split(".")[0] for key in _local(saved)}):
        raise BenchError(
            f"--set only says where a model's files are. {fixed[0]} is fixed by training."
        )
    local = _local(saved)
    values = _located(saved, locations, preset)
    _check_files(list(_local(values)))
    try:
        params = pin(spec.params(**values))
    except ValidationError as error:
        raise BenchError(
            f"The saved parameters no longer fit {spec.name}: {error.errors()[0]['msg']}."
        ) from error

    found = describe(params)
    _check_files([key for key, contents in local.items() if _local(found).get(key) != contents])
    if other := [key for key, value in saved.items() if found.get(key) != value]:
        raise BenchError(
            f"The saved parameter {other[0]} cannot be restored to its value in training."
        )
    params.check_available()
    return params


def _check_files(missing: list[str]) -> None:
    if missing:
        options = " ".join(f"--set {key}=PATH" for key in missing)
        raise BenchError(
            f"The model was trained with a local file or folder as its {' and '.join(missing)}, "
            f"which is not saved with it. Give the path of the same, unchanged one: {options}."
        )


def _located(saved: Any, given: Any, preset: Any) -> Any:
    """`saved`, with the user's path, or else the preset's, in place of each file's digest."""
    if isinstance(saved, dict | list):
        items = {k: _located(v, _at(given, k), _at(preset, k)) for k, v in _items(saved)}
        return items if isinstance(saved, dict) else list(items.values())
    if not _is_local(saved):
        return saved
    is_hub_name = isinstance(preset, Checkpoint) and not preset.is_local
    return given or (saved if is_hub_name else preset) or saved


def _local(saved: Any, prefix: str = "") -> dict[str, str]:
    """The digest of each file, by the dotted name of its parameter."""
    if _is_local(saved):
        return {prefix.rstrip("."): saved}
    return {k: v for key, item in _items(saved) for k, v in _local(item, f"{prefix}{key}.").items()}


def _items(value: Any) -> Iterator[tuple[Any, Any]]:
    if isinstance(value, BaseModel | Mapping):
        yield from dict(value).items()
    elif isinstance(value, list | tuple):
        yield from enumerate(value)


def _at(value: Any, key: str | int) -> Any:
    return dict(_items(value)).get(key)


def _is_local(value: Any) -> bool:
    return isinstance(value, str) and value.startswith(LOCAL)
