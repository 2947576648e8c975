"""A bidirectional LSTM over padded rows."""

import torch
from torch import Tensor, nn


class BiLSTM(nn.Module):
    """Each row is reversed within its length. Packed rows would miss the CPU's fast kernel."""

    def __init__(self, inputs: int, hidden: int) -> None:
        super().__init__()
        self.onward = nn.LSTM(inputs, hidden, batch_first=True)
        self.backward = nn.LSTM(inputs, hidden, batch_first=True)

    def forward(self, rows: Tensor, mask: Tensor) -> Tensor:
        places = torch.arange(mask.shape[1])
        mirror = torch.arange(len(rows))[:, None], (mask.sum(1, keepdim=True) - 1 - places).abs()
        return torch.cat([self.onward(rows)[0], self.backward(rows[mirror])[0][mirror]], 2)
