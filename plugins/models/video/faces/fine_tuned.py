"""Verkholyak 2021, section 7.3.1: the second video model."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from harness import Columns, Inputs, NetworkModel

from ...backbones.image import ImageBackbone
from .crops import face_crops
from .frames import Frame, FrameModel
from .network import FaceNetwork
from .params import FaceNetworkParams
from .vectors import as_image, face_vectors


@dataclass(frozen=True)
class _Images(Sequence[np.ndarray]):
    frames: Sequence[Frame]

    def __len__(self) -> int:
        return len(self.frames)

    def __getitem__(self, index: int) -> np.ndarray:  # type: ignore[override]
        return as_image(self.frames[index].face())


class FaceNetworkModel(FrameModel[FaceNetworkParams], NetworkModel[FaceNetworkParams]):
    def faces(self, inputs: Inputs) -> Sequence[np.ndarray]:
        crops = face_crops(inputs.video, self.params)
        if self.params.freeze_image_encoder:
            return face_vectors(crops, self.params.image_encoder, self.context.device)
        return crops

    def encode(self, inputs: Inputs) -> Columns:
        frames, is_frozen = inputs["frame"], self.params.freeze_image_encoder
        return {"face": [frame.face() for frame in frames] if is_frozen else _Images(frames)}

    def build(self, columns: Columns) -> FaceNetwork:
        backbone = ImageBackbone(self.params, device=self.context.device)
        return FaceNetwork(backbone, self.params, self.context.target.width)
