"""The two networks of Verkholyak 2021, section 5.3."""

from torch import Tensor, nn

from ...blocks.masking import real_positions


class FrameLstm(nn.Module):
    """LSTM layers of 80 and 60 cells, dropout and a linear layer, read at the last real frame.

    frames: (batch, time, descriptors), padded at the end. The output is (batch, `outputs`).
    """

    def __init__(
        self,
        descriptors: int,
        outputs: int,
        cells: tuple[int, int] = (80, 60),
        dropout: float = 0.3,
    ) -> None:
        super().__init__()
        self.lower = nn.LSTM(descriptors, cells[0], batch_first=True)
        self.upper = nn.LSTM(cells[0], cells[1], batch_first=True)
        self.dropout = nn.Dropout(dropout)
        self.output = nn.Linear(cells[1], outputs)

    def forward(self, frames: Tensor, frames_mask: Tensor | None = None) -> Tensor:
        states, _ = self.upper(self.lower(frames)[0])
        return self.output(self.dropout(_last_real(states, frames_mask)))


class TurnLstm(nn.Module):
    """One LSTM layer and a linear layer, read at the turn change that is predicted: the last.

    changes: (batch, turn changes, own state + partner's state + gender), padded at the end.
    """

    def __init__(self, width: int, outputs: int, cells: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(width, cells, batch_first=True)
        self.output = nn.Linear(cells, outputs)

    def forward(self, changes: Tensor, changes_mask: Tensor) -> Tensor:
        states, _ = self.lstm(changes)
        return self.output(_last_real(states, changes_mask))


def _last_real(states: Tensor, mask: Tensor | None) -> Tensor:
    """An LSTM only looks back, so the padding after this state cannot reach it."""
    last = real_positions(states, mask).sum(dim=1) - 1
    return states.take_along_dim(last[:, None, None], dim=1)[:, 0]
