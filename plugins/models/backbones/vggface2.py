"""The ResNet-50 that Cao et al. 2018 trained on VGGFace2, from the file resnet50_ft_dag.pth."""

import re
from pathlib import Path
from pickle import UnpicklingError

import torch
from torch import nn
from torchvision.models import resnet50

from harness import BenchError

# Of RGB from 0 to 1. The network reads 0 to 255, less the mean.
MEAN = tuple(mean / 255 for mean in (131.0912, 103.8827, 91.4953))
DEVIATION = (1 / 255,) * 3

_LAYER = re.compile(r"conv(?P<stage>\d)_(?P<block>\d)_(?P<part>\w+?)(?P<norm>_bn)?")
# The file's name for a block's convolution: torchvision's for it, and for its batch norm.
_PARTS = {
    "1x1_reduce": ("conv1", "bn1"),
    "3x3": ("conv2", "bn2"),
    "1x1_increase": ("conv3", "bn3"),
    "1x1_proj": ("downsample.0", "downsample.1"),
}
_STEM = {"conv1_7x7_s2": "conv1", "conv1_7x7_s2_bn": "bn1"}


def load_vggface2(file: Path) -> nn.Module:
    """Maps images to the 2048 pooled units."""
    model = resnet50()
    model.fc = nn.Identity()
    # It is the first ResNet, as Caffe has it: torchvision's strides one layer later, and pads more.
    model.maxpool = nn.MaxPool2d(3, stride=2, ceil_mode=True)
    for first, *_ in (model.layer2, model.layer3, model.layer4):
        first.conv1.stride, first.conv2.stride = (2, 2), (1, 1)
    try:
        saved = torch.load(file, map_location="cpu", weights_only=True)
        model.load_state_dict(
            {_renamed(name): w for name, w in saved.items() if not name.startswith("classifier.")}
        )
    except (UnpicklingError, EOFError, AttributeError, KeyError, RuntimeError) as error:
        raise BenchError(
            f"{file} is not VGGFace2's resnet50_ft_dag.pth, or not all of it. Any other image "
            "encoder is a Hub name or a folder."
        ) from error
    return model


def _renamed(name: str) -> str:
    layer, _, tensor = name.partition(".")
    if not (found := _LAYER.fullmatch(layer)):
        return f"{_STEM[layer]}.{tensor}"
    part = _PARTS[found["part"]][bool(found["norm"])]
    return f"layer{int(found['stage']) - 1}.{int(found['block']) - 1}.{part}.{tensor}"
