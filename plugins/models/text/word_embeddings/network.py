"""Two networks on word vectors. terms and terms_mask: (batch, length)."""

import torch
from torch import Tensor, nn

from ...blocks.masking import masked_mean, masked_softmax


class FastText(nn.Module):
    """Joulin et al. 2017: a linear layer on the mean vector of a text's words and n-grams."""

    def __init__(self, vectors: Tensor, outputs: int) -> None:
        super().__init__()
        self.embed = nn.Embedding.from_pretrained(vectors, freeze=False)
        self.output = nn.Linear(vectors.shape[1], outputs)

    def forward(self, terms: Tensor, terms_mask: Tensor) -> Tensor:
        return self.output(masked_mean(self.embed(terms), terms_mask))


class BiLstmAttention(nn.Module):
    """Cummins et al. 2020: the LSTM's states, summed with weights from additive attention."""

    def __init__(self, vectors: Tensor, units: int, dropout: float, outputs: int) -> None:
        super().__init__()
        self.embed = nn.Embedding.from_pretrained(vectors, freeze=False)
        # One bidirectional LSTM would need packed sequences, which are slow to train on a CPU.
        self.forwards = nn.LSTM(vectors.shape[1], units, batch_first=True)
        self.backwards = nn.LSTM(vectors.shape[1], units, batch_first=True)
        self.score = nn.Sequential(
            nn.Linear(2 * units, units), nn.Tanh(), nn.Linear(units, 1, bias=False)
        )
        self.dropout = nn.Dropout(dropout)
        self.output = nn.Linear(2 * units, outputs)

    def forward(self, terms: Tensor, terms_mask: Tensor) -> Tensor:
        words = self.dropout(self.embed(terms))
        before, _ = self.forwards(words)
        after, _ = self.backwards(_reversed(words, terms_mask))
        states = torch.cat([before, _reversed(after, terms_mask)], dim=-1)
        weights = masked_softmax(self.score(states).mT, terms_mask)
        return self.output(self.dropout(torch.bmm(weights, states)[:, 0]))


def _reversed(sequence: Tensor, mask: Tensor) -> Tensor:
    """Each row's real positions from last to first, still ahead of its padding."""
    positions = torch.arange(mask.shape[1], device=mask.device)
    order = torch.where(mask, mask.sum(dim=1, keepdim=True) - 1 - positions, positions)
    return sequence.take_along_dim(order[:, :, None], dim=1)
