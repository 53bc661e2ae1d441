"""The BiLSTM baseline [99] of Ilias 2024, section 10.5.1."""

from torch import Tensor, nn

from ...blocks.masking import final_states


class BiLstm(nn.Module):
    """frames: (batch, time, features)."""

    def __init__(self, features: int, width: int, outputs: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(features, width, bidirectional=True)
        self.output = nn.Linear(2 * width, outputs)

    def forward(self, frames: Tensor, frames_mask: Tensor) -> Tensor:
        return self.output(final_states(self.lstm, frames, frames_mask))
