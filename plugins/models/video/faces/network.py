"""The network of Verkholyak 2021, section 7.3.1: a backbone, a dense layer and the outputs."""

from torch import Tensor, nn

from ...backbones.image import ImageBackbone
from .params import FaceNetworkParams


class FaceNetwork(nn.Module):
    """face: (batch, 3, size, size) or, if the backbone is frozen, its outputs."""

    def __init__(self, backbone: ImageBackbone, params: FaceNetworkParams, outputs: int) -> None:
        super().__init__()
        self.encoder = backbone.encoder()
        self.dense = nn.Linear(self.encoder.width, params.hidden)
        self.dropout = nn.Dropout(params.dropout)
        self.output = nn.Linear(params.hidden, outputs)

    def forward(self, face: Tensor) -> Tensor:
        return self.output(self.dropout(self.dense(self.encoder(face)).relu()))
