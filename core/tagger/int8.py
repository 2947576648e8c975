"""Linear layers in 8-bit integers, with a scale and a zero for each input channel."""

from dataclasses import replace
from functools import cache
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional as F

from core.tagger.encoder import Dense

NARROWEST = 1.5
"""No channel's range counts as less than this many times the median one, to leave headroom."""


class Int8:
    """Each channel's range moves into the weights, as in SmoothQuant (Xiao et al., 2023).

    With one scale for all, a few outlying channels would leave the rest a handful of levels.
    Scales are fixed beforehand, so a sentence's result does not depend on the others in its batch.
    """

    def __init__(self, dense: Dense, inputs: Tensor, weight_limit: int | None = None) -> None:
        """`inputs` has three rows: each channel's least, greatest and mean input."""
        low, high, mean = inputs
        span = (high - low).clamp(min=max(NARROWEST * float((high - low).median()), 1e-3))
        self._factor = (255 / span).to(dense.weight.dtype)
        # A GELU's output has a floor, so all of its headroom goes above.
        bottom = low if low.min() > -0.2 else (low + high - span) / 2
        self._zero = (-bottom * self._factor).round().to(dense.weight.dtype)
        weight = dense.weight.to(torch.float32, copy=True)
        bias = weight @ mean + (0 if dense.bias is None else dense.bias.float())
        weight /= self._factor.float()
        self._product = _Product(weight, weight_limit or _weight_limit(), dense.gelu)
        # The mean input gives the exact output. Rounded weights act only on departures from it.
        self._bias = bias - self._product.scales * (weight @ (mean * self._factor + self._zero))

    def __call__(self, x: Tensor) -> Tensor:
        return self._product(torch.addcmul(self._zero, x, self._factor), 0, self._bias)


class Int8Frozen:
    """A frozen layer to train through. Its gradient is in 8 bits too, scaled piece by piece."""

    def __init__(self, dense: Dense, inputs: Tensor) -> None:
        self.forward, self._gelu = Int8(replace(dense, gelu=False), inputs), dense.gelu
        self._transposed = _Product(
            dense.weight.T.clone(memory_format=torch.contiguous_format), _weight_limit()
        )

    def __call__(self, x: Tensor, update: Tensor) -> Tensor:
        y: Tensor = _Through.apply(x, self) + update
        return F.gelu(y) if self._gelu else y

    def backward(self, gradient: Tensor) -> Tensor:
        step = gradient.abs().amax(-1, keepdim=True).clamp_(min=1e-20).div_(127)
        return self._transposed((gradient / step).add_(128), 128, None).mul_(step)


class _Through(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, x: Tensor, layer: Int8Frozen) -> Tensor:
        context.layer = layer
        return layer.forward(x)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return context.layer.backward(gradient), None


class _Product:
    """Multiplies by weights in whole numbers. It rounds both them and its inputs in place."""

    def __init__(self, weight: Tensor, limit: int, gelu: bool = False) -> None:
        self.scales = torch.maximum(weight.amax(1), -weight.amin(1)).clamp(min=1e-12) / limit
        whole = weight.div_(self.scales[:, None]).round_().to(torch.int8)
        self._packed = torch.ops.onednn.qlinear_prepack(whole, None)
        self._no_zeros = torch.zeros(len(weight), dtype=torch.long)
        self._after: tuple[str, list[float], str]
        self._after = ("gelu", [], "none") if gelu else ("none", [], "")

    def __call__(self, x: Tensor, zero: int, bias: Tensor | None) -> Tensor:
        weights = (self._packed, self.scales, self._no_zeros, bias)
        y: Tensor = torch.ops.onednn.qlinear_pointwise(
            x.round_().clamp_(0, 255).byte(), 1.0, zero, *weights, 1.0, 0, x.dtype, *self._after
        )
        return y


@cache
def _weight_limit() -> int:
    """Processors without VNNI add products in 16 bits, which overflows unless weights keep to 7."""
    ones = torch.ones(64, 64)
    zero_to_one = torch.tensor([[0.0], [1.0], [0.0]]).expand(3, 64)
    sums = Int8(Dense(ones, None), zero_to_one, weight_limit=127)(ones)
    return 127 if torch.allclose(sums, ones * 64, rtol=0.01) else 63
