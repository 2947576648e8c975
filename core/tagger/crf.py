"""A linear-chain CRF over BIO tags, decoded by each span's marginal probability."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor

from core.spans import Polarity

POLARITIES = tuple(Polarity)
TAGS = ("O", *(f"{edge}-{polarity}" for polarity in POLARITIES for edge in "BI"))
IMPOSSIBLE = -1e4

_INSIDE = torch.tensor([tag.startswith("I") for tag in TAGS])
_VALID = torch.tensor([[b[0] != "I" or a[1:] == b[1:] for b in TAGS] for a in TAGS])


def loss(emissions: Tensor, transitions: Tensor, mask: Tensor, tags: Tensor) -> Tensor:
    """The negative log-likelihood of each sentence's tags."""
    emissions, transitions = _constrained(emissions, transitions)
    gold = (emissions.gather(2, tags[..., None])[..., 0] * mask).sum(1)
    gold = gold + (transitions[tags[:, :-1], tags[:, 1:]] * mask[:, 1:]).sum(1)
    return _forward(emissions, transitions, mask)[:, -1].logsumexp(1) - gold


def likely_spans(
    emissions: Tensor, transitions: Tensor, mask: Tensor, floor: float
) -> Iterator[tuple[int, int, int, Polarity, float]]:
    """Each span whose probability reaches `floor`: row, first word, last word, polarity, and it."""
    emissions, transitions = _constrained(emissions.double(), transitions.double())
    alpha = _forward(emissions, transitions, mask)
    alpha = alpha - alpha[:, -1].logsumexp(1)[:, None, None]
    beta = _backward(emissions, transitions, mask)
    # The chance that a word is followed by the inside tag of its own polarity, given its tag.
    inside = torch.arange(1, len(TAGS)).add(1).div(2, rounding_mode="floor") * 2
    onward = (emissions + beta)[:, 1:, inside] + transitions[torch.arange(1, len(TAGS)), inside]
    stay = ((onward - beta[:, :-1, 1:]).exp() * mask[:, 1:, None]).nan_to_num().clamp(0, 1)
    stays = torch.nn.functional.pad(stay, (0, 0, 0, 1)).numpy()
    starts = ((alpha + beta)[..., 1::2].exp() * mask[..., None]).numpy()
    for row, first, kind in np.argwhere(starts >= floor).tolist():
        alive, last = float(starts[row, first, kind]), first
        while alive >= floor:
            goes_on = float(stays[row, last, 2 * kind + (last > first)])
            if (chance := alive * (1 - goes_on)) >= floor:
                yield row, first, last, POLARITIES[kind], min(chance, 1.0)
            alive *= goes_on
            last += 1


def unsigned(emissions: Tensor) -> Tensor:
    """With the scores of every polarity pooled in the last, neutral."""
    pooled = emissions[..., 1:].unflatten(-1, (len(POLARITIES), 2)).logsumexp(-2)
    others = torch.full_like(emissions[..., 1:-2], IMPOSSIBLE)
    return torch.cat([emissions[..., :1], others, pooled], -1)


def _constrained(emissions: Tensor, transitions: Tensor) -> tuple[Tensor, Tensor]:
    opening = torch.zeros_like(emissions[0])
    opening[0] = _INSIDE * IMPOSSIBLE
    return emissions + opening, transitions.masked_fill(~_VALID, IMPOSSIBLE)


def _forward(emissions: Tensor, transitions: Tensor, mask: Tensor) -> Tensor:
    """Log scores of all paths up to each word. Padding repeats the last word's."""
    first, *rest = emissions.unbind(1)
    alphas = [first]
    for emission, present in zip(rest, mask[:, 1:, None].unbind(1), strict=True):
        step = (alphas[-1][:, :, None] + transitions).logsumexp(1) + emission
        alphas.append(torch.where(present, step, alphas[-1]))
    return torch.stack(alphas, 1)


def _backward(emissions: Tensor, transitions: Tensor, mask: Tensor) -> Tensor:
    """Log scores of all paths on from each word."""
    betas = torch.zeros_like(emissions)
    for word in range(emissions.shape[1] - 1, 0, -1):
        step = (transitions + (emissions[:, word] + betas[:, word])[:, None]).logsumexp(2)
        betas[:, word - 1] = step * mask[:, word, None]
    return betas
