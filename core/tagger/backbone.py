"""An encoder with its tokeniser and device: the part that all adapters share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

import torch
from safetensors import SafetensorError
from torch import Tensor
from torch.nn import functional as F

from core.errors import UserError
from core.tagger import crf
from core.tagger.checkpoint import Checkpoint
from core.tagger.device import Device, select_device
from core.tagger.encoder import Dense, Encoder, load_encoder
from core.tagger.pieces import Splitter, Window


@dataclass(frozen=True)
class Backbone:
    checkpoint: Checkpoint
    device: Device
    encoder: Encoder
    splitter: Splitter

    def embed(self, windows: Sequence[Window]) -> tuple[Tensor, Tensor]:
        """The padded batch as it enters the first block, and which pieces are real."""
        ids, mask = padded([window.ids for window in windows])
        return self.encoder.embed(ids), mask.to(self.device.name)

    def merged(self, name: str, weights: Mapping[str, Tensor]) -> Dense:
        """One of the encoder's layers with the adapter's update added in."""
        dense = self.encoder.layers[name]
        if f"{name}.a" not in weights:
            return dense
        a, b = (weights[f"{name}.{part}"].to(dense.weight) for part in "ab")
        return Dense(torch.addmm(dense.weight, b, a), dense.bias, dense.gelu)


@lru_cache(maxsize=1)
def shared_backbone(checkpoint: Checkpoint) -> Backbone:
    """The last encoder asked for stays in memory, for all the versions that sit on it."""
    return load_backbone(checkpoint)


def load_backbone(checkpoint: Checkpoint, device: Device | None = None) -> Backbone:
    device = device or select_device()
    try:
        return Backbone(checkpoint, device, load_encoder(checkpoint, device), Splitter(checkpoint))
    except (SafetensorError, KeyError, ValueError, OSError) as error:
        raise UserError(
            f"The encoder in {checkpoint.folder} is damaged or of a kind that Risros cannot load "
            f"({type(error).__name__}). {checkpoint.repair_hint}"
        ) from error


def padded(rows: Sequence[Sequence[int]]) -> tuple[Tensor, Tensor]:
    """Rows of numbers filled up with zeros, and which of them are real."""
    lengths = torch.tensor([len(row) for row in rows])
    width = int(lengths.max())
    values = torch.tensor([[*row, *[0] * (width - len(row))] for row in rows])
    return values, torch.arange(width) < lengths[:, None]


def emissions(
    hidden: Tensor,
    windows: Sequence[Window],
    weights: Mapping[str, Tensor],
    boundaries: bool = False,
) -> tuple[Tensor, Tensor]:
    """Each word's tag scores from its first piece, on the CPU, and which words are real."""
    firsts, mask = padded([window.firsts for window in windows])
    scores = head_scores(hidden, weights, "head")[torch.arange(len(windows))[:, None], firsts]
    return crf.unsigned(scores) if boundaries else scores, mask


def pooled(hidden: Tensor, real: Tensor) -> Tensor:
    """The mean of each window's real pieces."""
    return ((real / real.sum(1, keepdim=True))[:, None] @ hidden.float())[:, 0]


def head_scores(x: Tensor, weights: Mapping[str, Tensor], head: str) -> Tensor:
    weight, bias = (weights[f"{head}.{part}"].to(x.device) for part in ("weight", "bias"))
    return F.linear(x.float(), weight, bias).cpu()
