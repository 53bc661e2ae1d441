"""An accelerator for machines that have none.

Its tensors lie in the CPU's memory, so all values are real, but they report the device "mps" and
obey an accelerator's rules: those of CUDA, and MPS's lack of float64.
"""

from contextlib import contextmanager

import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode

DEVICE = torch.device("mps")

LAYERS = {"linear", "conv1d", "conv2d", "lstm"}
MOVES = {"to", "cpu", "type_as"}
MAY_MIX = {"copy_", "_has_compatible_shallow_copy_type", "data", "expand_as", "view_as"}
INDEXING = {"__getitem__", "__setitem__"}  # indices may stay on the CPU
# The place of the argument that holds a packed sequence's lengths, which must be on the CPU.
LENGTHS = {"_pack_padded_sequence": 1, "_pad_packed_sequence": 1, "lstm": 1, "gru": 1}


class DeviceError(RuntimeError):
    pass


def is_on_device(tensor):
    """The mark is on the storage, so views and parameters share it."""
    return hasattr(tensor.untyped_storage(), "is_on_device")


class SimulatedDevice(TorchFunctionMode):
    """In this context "mps" is a device, and a layer that runs on the CPU was left there."""

    allows_cpu_layers = False

    @contextmanager
    def cpu_layers_allowed(self):
        self.allows_cpu_layers = True
        try:
            yield
        finally:
            self.allows_cpu_layers = False

    def __torch_function__(self, function, types, args=(), kwargs=None):
        name, kwargs = _name(function), dict(kwargs or {})
        if name in MOVES:
            return _move(name, function, args, kwargs)
        checked = list(args)
        is_packed = name in LENGTHS and isinstance(args[LENGTHS[name]], Tensor)
        if is_packed and is_on_device(checked.pop(LENGTHS[name])):
            raise DeviceError(f"{name} takes its lengths on the CPU")
        tensors = list(_tensors([*checked, *kwargs.values()]))
        here = any(map(is_on_device, tensors))
        if here:
            if name in ("device", "is_cpu"):
                return DEVICE if name == "device" else False
            _check(name, args, tensors)
        if kwargs.get("device") is not None and _type(kwargs["device"]) != "meta":
            here, kwargs["device"] = _type(kwargs["device"]) == DEVICE.type, "cpu"
            if name in ("as_tensor", "asarray"):  # a copy, as the source stays where it is
                return _placed(function(*args, **kwargs).clone(), here)
        if name in LAYERS and not (here or self.allows_cpu_layers):
            raise DeviceError(f"{name} ran on the CPU")
        result = function(*args, **kwargs)
        if here and name not in MAY_MIX:
            for tensor in _tensors([result[0] if name in LENGTHS and "pack" in name else result]):
                _placed(tensor, on_device=True)
        return result


def _check(name, args, tensors):
    if name in ("numpy", "__array__"):
        raise DeviceError("NumPy cannot read a tensor on the device")
    if name in INDEXING and is_on_device(args[0]):
        return
    left = [tensor for tensor in tensors if tensor.ndim and not is_on_device(tensor)]
    if left and name not in MAY_MIX:
        raise DeviceError(f"{name} mixes the device with a CPU tensor of shape {left[0].shape}")


def _move(name, function, args, kwargs):
    tensor, *rest = args
    if rest and isinstance(rest[0], Tensor):
        device, dtype = DEVICE if is_on_device(rest[0]) else "cpu", rest[0].dtype
    elif name == "cpu":
        device, dtype = "cpu", None
    else:
        options = {key: kwargs[key] for key in kwargs.keys() & {"device", "dtype"}}
        device, dtype, *_ = torch._C._nn._parse_to(*rest, **options)
    if device is not None and _type(device) == "meta":
        return function(*args, **kwargs)
    was_there = is_on_device(tensor)
    goes_there = was_there if device is None else _type(device) == DEVICE.type
    return _placed(tensor.to(dtype or tensor.dtype, copy=goes_there != was_there), goes_there)


def _placed(tensor, on_device):
    if on_device:
        if tensor.dtype == torch.float64:
            raise DeviceError("the device has no float64")
        tensor.untyped_storage().is_on_device = True
    return tensor


def _type(device):
    return torch.device(device).type


def _name(function):
    """A property, such as `Tensor.device`, arrives as its descriptor's getter or setter."""
    name = function.__name__
    return getattr(function.__self__, "__name__", name) if name in ("__get__", "__set__") else name


def _tensors(values):
    for value in values:
        if isinstance(value, Tensor):
            yield value
        elif isinstance(value, list | tuple):
            yield from _tensors(value)
