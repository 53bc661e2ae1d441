"""A fitted model's attributes as JSON, with tensors in safetensors and the rest in skops.

Whatever is not plain JSON becomes `{kind: content}`, which `unpacking` reads by its kind.

No library can take the whole model. skops is slow on a vocabulary (see `trust.TAKEN_APART`),
`torch.load(weights_only=True)` reads a pickle, which the folder promises not to hold, and neither
leaves out training texts and local paths.
"""

import json
import os
from collections import Counter, OrderedDict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from types import FunctionType, MethodType
from typing import Any
from zipfile import ZIP_DEFLATED

import numpy as np
from pydantic import BaseModel

from ..data.inputs import Examples
from ..io.words import split_words
from ..models.interface import Model
from ..specs.checkpoint import Checkpoint
from .skops_io import skops_io
from .trust import Trust, name_of, skops_nodes

STATE, TENSORS = "state.json", "weights.safetensors"

SEQUENCES = {kind.__name__: kind for kind in (list, tuple, set, frozenset)}
MAPPINGS = {kind.__name__: kind for kind in (dict, OrderedDict, Counter)}
LONGEST_TERM = 5  # words; a shorter training text may well be an entry of a vocabulary


class UnsavableError(Exception):
    """The message completes "it holds ..."."""


class Packer:
    """An attribute that cannot or must not be saved is left out, and noted in `left_out`.

    Predicting often does not need it, as with an optimiser; reloading the model shows if it does.
    The networks in `shapes` are saved as weights alone, for their model to build again.
    """

    def __init__(
        self, model: Model[Any], trust: Trust, seen: tuple[Examples, ...], shapes: Mapping[Any, Any]
    ) -> None:
        self.trust, self.shapes = trust, shapes
        self.parameters = {id(part): n for n, part in enumerate(parts_of(model.params))}
        targets = [part.targets for part in seen]
        self.targets = [*targets, np.concatenate(targets)]  # a network may train on both parts
        self.texts = {
            value
            for part in seen
            for column in part.columns.values()
            for value in column
            if isinstance(value, str) and len(split_words(value)) > LONGEST_TERM
        }
        self.tensors: dict[int, Any] = {}  # by id, so that shared weights stay shared
        self.objects: list[bytes] = []
        self.left_out: list[str] = []
        self.state = self._attributes(model)

    def write(self, folder: Path) -> None:
        (folder / STATE).write_text(json.dumps(self.state), encoding="utf-8")
        for number, content in enumerate(self.objects):
            (folder / f"{number}.skops").write_bytes(content)
        if self.tensors:
            from .networks import write_tensors

            write_tensors({str(n): tensor for n, tensor in self.tensors.values()}, folder / TENSORS)

    def _attributes(self, model: Model[Any]) -> dict[str, Any]:
        packed = {}
        for name, value in vars(model).items():
            is_remade = isinstance(getattr(type(model), name, None), cached_property)
            if name in ("params", "context") or is_remade:
                continue
            try:
                with self._undone_on_failure():
                    packed[name] = self._attribute(model, name, value)
            except UnsavableError as error:
                self.left_out.append(f"{type(model).__name__}.{name} holds {error}")
        return packed

    def _attribute(self, model: Model[Any], name: str, value: Any) -> Any:
        has_network = is_a(model, "harness.models.training.model.NetworkModel")
        if has_network and self._are_targets(value):
            return self._pack(np.sort(value))  # `build` may need their mean; the order is private
        if not is_a(value, "torch.nn.modules.module.Module"):
            return self._pack(value)
        if has_network and name == "network" and value in self.shapes:
            return {"network": [self.shapes[value], self._pack(dict(value.state_dict()))]}
        with suppress(UnsavableError), self._undone_on_failure():
            return self._pack(value)
        if name not in vars(type(model)(model.params, model.context)):
            raise UnsavableError("layers of another library: make them in `__init__`")
        return {"weights": self._pack(dict(value.state_dict()))}

    def _are_targets(self, value: Any) -> bool:
        return isinstance(value, np.ndarray) and any(np.array_equal(value, t) for t in self.targets)

    @contextmanager
    def _undone_on_failure(self) -> Iterator[None]:
        tensors, objects = dict(self.tensors), list(self.objects)
        try:
            yield
        except (UnsavableError, RecursionError) as error:
            self.tensors, self.objects = tensors, objects
            is_cycle = isinstance(error, RecursionError)
            raise UnsavableError("a reference to itself" if is_cycle else str(error)) from error

    def _pack(self, value: Any) -> Any:
        kind = type(value)
        if kind is str:
            self._check_private(value)
        if value is None or kind in (bool, int, float, str):
            return value
        if kind in SEQUENCES.values():
            return {"sequence": [kind.__name__, [self._pack(item) for item in value]]}
        if kind in MAPPINGS.values():
            pairs = [[self._pack(key), self._pack(item)] for key, item in value.items()]
            return {"mapping": [kind.__name__, pairs]}
        if isinstance(value, np.number | np.bool_):
            return {"number": [value.dtype.name, value.item()]}
        if id(value) in self.parameters:
            return {"parameter": self.parameters[id(value)]}
        if is_a(value, "torch.Tensor"):
            number, _ = self.tensors.setdefault(id(value), (len(self.tensors), value))
            return {"tensor": [number, value.device.type != "cpu"]}
        if isinstance(value, Model):
            return {"model": self._member(value)}
        if isinstance(value, MethodType):
            raise UnsavableError(f"the method {value.__name__}: make it a top-level function")
        if isinstance(value, FunctionType):
            return {"named": self._trusted(name_of(value))}
        if self.trust.takes_apart(kind) and isinstance(state := value.__getstate__(), dict):
            return {"instance": [self._trusted(name_of(kind)), self._pack(state)]}
        return {"skops": self._with_skops(value)}

    def _member(self, model: Model[Any]) -> list[Any]:
        context = model.context
        context_fields = context.target, dict(context.auxiliary), context.seed
        name, params = self._trusted(name_of(type(model))), self._pack(model.params)
        return [name, params, self._pack(context_fields), self._attributes(model)]

    def _with_skops(self, value: Any) -> int:
        if isinstance(value, np.ndarray) and value.dtype.kind == "U":
            for text in value.flat:
                self._check_private(str(text))
        try:
            content = skops_io.dumps(value, compression=ZIP_DEFLATED)
            refused = self.trust.refused_in(content)
        except Exception as error:  # it fails with whatever the object's `__reduce__` raises
            raise UnsavableError(f"a {name_of(type(value))}, which skops cannot save") from error
        if refused:
            raise _untrusted(refused[0])
        for node in skops_nodes(content):  # a string is a node of JSON, or a mapping's key
            for text in [json.loads(node["content"])] if node.get("is_json") is True else node:
                self._check_private(str(text))
        self.objects.append(content)
        return len(self.objects) - 1

    def _check_private(self, text: str) -> None:
        if text in self.texts:
            raise UnsavableError("a training text")
        # Not `Path`, which is slow for a whole vocabulary and raises on an overlong name.
        if os.path.isabs(text) and text.strip("/\\. ") and os.path.exists(text):  # noqa: PTH110, PTH117
            raise UnsavableError("a local path")

    def _trusted(self, name: str) -> str:
        if not self.trust.find(name):
            raise _untrusted(name)
        return name


def _untrusted(name: str) -> UnsavableError:
    if "<" in name:
        return UnsavableError("a lambda or a local definition: move it to the module's top level")
    return UnsavableError(f"{name}, which is neither the plugin's own nor known to be safe")


def parts_of(value: Any) -> Iterator[Any]:
    """Parameters, and those within them. A model's attribute is saved as an index into these."""
    if isinstance(value, BaseModel | Checkpoint | Path):
        yield value
    if isinstance(value, BaseModel | Mapping):
        value = list(dict(value).values())
    if isinstance(value, list | tuple):
        for item in value:
            yield from parts_of(item)


def is_a(value: Any, name: str) -> bool:
    """`isinstance`, for a class that would take torch to import."""
    return any(name_of(kind) == name for kind in type(value).__mro__)
