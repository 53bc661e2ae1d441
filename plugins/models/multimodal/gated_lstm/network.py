"""The "LSTM with Gating" of Rohanian et al. 2020, as far as Ilias 2024 describes it."""

import torch
from torch import Tensor, nn

from ...blocks.masking import final_states
from . import GatedLstmParams


class GatedLstm(nn.Module):
    """terms and disfluent: (batch, words); acoustic: (batch, windows, `acoustic_width`)."""

    def __init__(
        self, params: GatedLstmParams, vectors: Tensor, acoustic_width: int, outputs: int
    ) -> None:
        super().__init__()
        self.embed = nn.Embedding.from_pretrained(vectors, freeze=False)
        self.read_text = BiLstm(vectors.shape[1] + 1, params.text_units)
        self.read_sound = BiLstm(acoustic_width, params.acoustic_units)
        width = 2 * (params.text_units + params.acoustic_units)
        self.dropout = nn.Dropout(params.dropout)
        self.highway = nn.Sequential(*(Highway(width) for _ in range(params.highway_layers)))
        self.output = nn.Linear(width, outputs)

    def forward(
        self,
        terms: Tensor,
        terms_mask: Tensor,
        disfluent: Tensor,
        disfluent_mask: Tensor,
        acoustic: Tensor,
        acoustic_mask: Tensor,
    ) -> Tensor:
        words = torch.cat([self.embed(terms), disfluent[:, :, None]], dim=-1)
        text, sound = self.read_text(words, terms_mask), self.read_sound(acoustic, acoustic_mask)
        return self.output(self.highway(self.dropout(torch.cat([text, sound], dim=-1))))


class BiLstm(nn.Module):
    """Both directions' last states, past the real steps only: (batch, 2 × units)."""

    def __init__(self, width: int, units: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(width, units, batch_first=True, bidirectional=True)

    def forward(self, steps: Tensor, mask: Tensor) -> Tensor:
        return final_states(self.lstm, steps, mask)


class Highway(nn.Module):
    """y = T(x) H(x) + (1 − T(x)) x (Srivastava et al. 2015)."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.h = nn.Linear(width, width)
        self.t = nn.Linear(width, width)

    def forward(self, x: Tensor) -> Tensor:
        t = torch.sigmoid(self.t(x))
        return t * torch.relu(self.h(x)) + (1 - t) * x
