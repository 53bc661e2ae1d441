"""The network of Ilias 2024, sections 6.3 and 10.3: a backbone, and one layer on top."""

from torch import Tensor, nn

from ...backbones.image import ImageBackbone


class ImageClassifier(nn.Module):
    """image: a batch of the backbone's column."""

    def __init__(self, backbone: ImageBackbone, outputs: int) -> None:
        super().__init__()
        self.encoder = backbone.encoder()
        self.output = nn.Linear(self.encoder.width, outputs)

    def forward(self, image: Tensor) -> Tensor:
        return self.output(self.encoder(image))
