"""A speech encoder's last states, averaged over time, under an output layer."""

import torch
from torch import Tensor, nn
from torch.nn.utils import parametrize

from ...backbones.speech_encoder import SpeechEncoder


class PooledSpeech(nn.Module):
    """frames: (batch, length, features).

    The encoder reads each window alone: many, such as data2vec's, convolve over masked frames.
    """

    def __init__(self, encoder: SpeechEncoder, outputs: int) -> None:
        super().__init__()
        self.encoder = encoder
        self.output = nn.Linear(encoder.width, outputs)

    def forward(self, frames: Tensor, frames_mask: Tensor) -> Tensor:
        lengths = frames_mask.sum(dim=1).tolist()
        with parametrize.cached():  # the position convolution's weight norm, once a batch
            states = [self.encoder(own[:n]) for own, n in zip(frames, lengths, strict=True)]
        return self.output(torch.stack([own.mean(dim=0) for own in states]))
