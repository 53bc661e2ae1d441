"""Restoring the attributes that `packing` saved. The files are not trusted."""

import json
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cached_property
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import numpy as np

from ..errors import BenchError
from ..models.interface import Model
from ..moves import current_name
from .packing import MAPPINGS, SEQUENCES, STATE, TENSORS, parts_of
from .skops_io import skops_io
from .trust import SCHEMA, Trust, skops_nodes


class Unpacker:
    def __init__(self, folder: Path, model: Model[Any], trust: Trust) -> None:
        self.folder, self.model, self.trust = folder, model, trust
        self.parameters = list(parts_of(model.params))
        self.readers: dict[str, Callable[[Any], Any]] = {
            "sequence": lambda saved: SEQUENCES[saved[0]](map(self._unpack, saved[1])),
            "mapping": self._mapping,
            "number": lambda saved: np.dtype(saved[0]).type(saved[1]),
            "parameter": self.parameters.__getitem__,
            "tensor": self._tensor,
            "model": self._member,
            "named": self._trusted,
            "instance": self._instance,
            "skops": self._from_skops,
        }

    def restore(self) -> None:
        self._fill(self.model, json.loads((self.folder / STATE).read_bytes()))

    def _fill(self, model: Any, attributes: Mapping[str, Any]) -> None:
        network = None
        for name, packed in attributes.items():
            match packed:
                case {"network": network}:
                    pass  # last, as `build` may read any other attribute
                case {"weights": weights}:
                    vars(model)[name].load_state_dict(self._unpack(weights))
                case _:
                    vars(model)[name] = self._unpack(packed)
        if network:
            from .networks import rebuild

            shapes, weights = network
            model.network = rebuild(model, shapes)
            model.network.load_state_dict(self._unpack(weights))

    def _unpack(self, packed: Any) -> Any:
        if not isinstance(packed, dict):
            return packed
        ((kind, content),) = packed.items()
        return self.readers[kind](content)

    def _mapping(self, saved: list[Any]) -> Any:
        kind, pairs = saved
        return MAPPINGS[kind]({self._unpack(key): self._unpack(item) for key, item in pairs})

    def _tensor(self, saved: list[Any]) -> Any:
        """A tensor that was on an accelerator goes to the device in use here."""
        number, accelerated = saved
        return self._tensors[str(number)].to(self.model.context.device if accelerated else "cpu")

    def _member(self, saved: list[Any]) -> Model[Any]:
        name, params, context_fields, attributes = saved
        if not issubclass(kind := self._trusted(name), Model):
            raise TypeError(f"{name} is no model")
        target, auxiliary, seed = self._unpack(context_fields)
        context = replace(self.model.context, target=target, auxiliary=auxiliary, seed=seed)
        member = kind(self._unpack(params), context)
        self._fill(member, attributes)
        return member

    def _instance(self, saved: list[Any]) -> Any:
        kind, state = self._trusted(saved[0]), self._unpack(saved[1])
        instance = object.__new__(kind)
        getattr(instance, "__setstate__", vars(instance).update)(state)
        return instance

    def _from_skops(self, number: int) -> Any:
        content = _with_current_names((self.folder / f"{number:d}.skops").read_bytes())
        if refused := self.trust.refused_in(content):
            raise self._refusal(refused[0])
        return skops_io.loads(content, trusted=skops_io.get_untrusted_types(data=content))

    def _trusted(self, name: str) -> Any:
        if not (found := self.trust.find(current_name(name))):
            raise self._refusal(name)
        return found

    def _refusal(self, name: str) -> BenchError:
        return BenchError(
            f"{self.folder} asks for {name!r} in a way that no saved model does, so it was not "
            "loaded. Fit the model again, or obtain it from a source that you trust."
        )

    @cached_property
    def _tensors(self) -> Mapping[str, Any]:
        from safetensors.torch import load_file

        return load_file(self.folder / TENSORS)


def _with_current_names(archive: bytes) -> bytes:
    """A skops file in which each class and function that has moved has its new name."""

    def renamed(node: dict[str, Any]) -> dict[str, Any]:
        old = f"{node.get('__module__')}.{node.get('__class__')}"
        if (new := current_name(old)) == old:
            return node
        module, _, name = new.rpartition(".")
        return node | {"__module__": module, "__class__": name}

    if all(renamed(node) is node for node in skops_nodes(archive)):
        return archive
    with ZipFile(BytesIO(archive)) as saved, ZipFile(content := BytesIO(), "w") as copy:
        schema = json.dumps(json.loads(saved.read(SCHEMA), object_hook=renamed))
        for member in saved.namelist():
            copy.writestr(member, schema if member == SCHEMA else saved.read(member))
    return content.getvalue()
