"""Saving a training's state after an epoch, so that it can resume exactly after an interruption."""

import hmac
import random
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from pickle import UnpicklingError
from time import monotonic
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ...atomic import write_atomically

MIN_INTERVAL = 10  # seconds of training before the first write, and between writes
INTERVAL_PER_WRITE = 20  # times the duration of the last write, so that writing costs 5% at most
CHECKSUM_BYTES = 32

State = dict[str, Any]  # tensors and Python's scalars, in any nesting of dicts, lists and tuples
SCALARS = (bool, int, float, str, type(None))


class EpochFile:
    """A `torch.save` file, followed by a checksum of its contents and of `training_id`.

    torch itself does not notice damaged tensors. It loads with `weights_only`, which runs no code.
    """

    def __init__(self, path: Path, training_id: str) -> None:
        self.path, self.training_id = path, training_id
        self.next_write = monotonic() + MIN_INTERVAL

    def is_due(self) -> bool:
        return monotonic() >= self.next_write

    def write(self, state: State) -> None:
        start = monotonic()
        torch.save(state, buffer := BytesIO())
        buffer.write(self._checksum(buffer.getvalue()))
        with suppress(OSError):  # a full disk is no reason to stop training
            write_atomically(self.path, buffer.getvalue(), durable=False)
        duration = monotonic() - start
        self.next_write = monotonic() + max(MIN_INTERVAL, INTERVAL_PER_WRITE * duration)

    def read(self) -> State | None:
        """None if the file is absent, damaged, unsafe to load, or from another training."""
        with suppress(OSError, UnpicklingError):
            content = self.path.read_bytes()
            content, checksum = content[:-CHECKSUM_BYTES], content[-CHECKSUM_BYTES:]
            if checksum == self._checksum(content):
                return torch.load(BytesIO(content), weights_only=True)
        return None

    def _checksum(self, content: bytes) -> bytes:
        return hmac.digest(self.training_id.encode(), content, "sha256")


def network_state(network: nn.Module) -> State:
    """Its weights, and what `state_dict` leaves out, such as a module's count of its steps."""
    weights = network.state_dict()
    attributes: list[tuple[str, str, Any]] = []
    generators: list[tuple[str, str, Any]] = []
    for path, module in network.named_modules():
        for name, value in {**vars(module), **dict(module.named_buffers(recurse=False))}.items():
            if isinstance(value, Tensor):
                if f"{path}.{name}".lstrip(".") not in weights:
                    attributes.append((path, name, value.detach()))
            elif type(value) in (*SCALARS, np.float64):
                attributes.append((path, name, _without_numpy(value)))
            elif isinstance(value, torch.Generator):
                generators.append((path, name, value.get_state()))
            elif isinstance(value, np.random.Generator):
                generators.append((path, name, _without_numpy(value.bit_generator.state)))
    return {"weights": weights, "attributes": attributes, "generators": generators}


def restore_network(network: nn.Module, state: State) -> None:
    network.load_state_dict(state["weights"])
    for path, name, value in state["attributes"]:
        setattr(network.get_submodule(path), name, value)
    for path, name, value in state["generators"]:
        generator = getattr(network.get_submodule(path), name)
        if isinstance(generator, torch.Generator):
            generator.set_state(value)
        else:
            generator.bit_generator.state = value


def random_state(device: str) -> State:
    """The state of every global generator, as a network may draw from any of them."""
    state = {
        "python": random.getstate(),
        "numpy": _without_numpy(np.random.get_state(legacy=False)),  # noqa: NPY002
        "torch": torch.get_rng_state(),
    }
    if device != "cpu":
        state["device"] = torch.get_device_module(device).get_rng_state(device)
    return state


def restore_random(state: State, device: str) -> None:
    random.setstate(state["python"])
    np.random.set_state(state["numpy"])  # noqa: NPY002
    torch.set_rng_state(state["torch"])
    if device != "cpu":
        torch.get_device_module(device).set_rng_state(state["device"], device)


def _without_numpy(value: Any) -> Any:
    """`weights_only` refuses NumPy's arrays and scalars."""
    if isinstance(value, dict):
        return {key: _without_numpy(item) for key, item in value.items()}
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value
