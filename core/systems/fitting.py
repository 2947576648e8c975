"""The training loop of the systems that are ordinary torch modules."""

import copy
import random
from collections.abc import Callable, Iterator, Sequence
from typing import Literal

import torch
from pydantic import Field
from torch import Tensor, nn

from core.progress import Report
from core.spans import Example
from core.systems.base import BaseOptions
from core.tagger import crf
from core.tagger.backbone import padded
from core.tagger.predict import Tagger
from core.tagger.train import gold_tags

Optimiser = Literal["sgd", "adam", "adamw", "adagrad", "adadelta", "rmsprop"]
Loss = Callable[[list[int]], Tensor]
"""The loss of the lessons at these positions."""


class Schedule(BaseOptions):
    epochs: int = Field(default=10, ge=1, le=1000)
    batch: int = Field(default=32, ge=1, le=4096)
    optimiser: Optimiser = "adam"
    learning_rate: float = Field(default=1e-3, gt=0, le=10)
    decay: float | None = Field(default=0.0, ge=0)
    """Epoch n's rate is divided by 1 + n × decay. With None it warms up, then falls to zero."""
    weight_decay: float = Field(default=0.0, ge=0)


_OPTIMISERS = {name.lower(): kind for name, kind in vars(torch.optim).items() if name[0].isupper()}


def fit(
    network: nn.Module,
    tasks: Sequence[tuple[Sequence[int], Loss]],
    schedule: Schedule,
    seed: int,
    report: Report,
    quality: Callable[[], float] | None = None,
) -> None:
    """Give each task, with its lessons' lengths, an epoch in turn. Keep the best by `quality`."""
    rng = random.Random(seed)
    learning = [weight for weight in network.parameters() if weight.requires_grad]
    fused = {"fused": True} if schedule.optimiser in ("adam", "adamw") else {}
    optimiser = _OPTIMISERS[schedule.optimiser](
        learning, schedule.learning_rate, weight_decay=schedule.weight_decay, **fused
    )
    steps = schedule.epochs * sum(-(-len(sizes) // schedule.batch) for sizes, _ in tasks)
    step, best, kept = 0, -1.0, None
    for epoch in range(schedule.epochs):
        network.train()
        for sizes, loss in tasks:
            for batch in _batches(sizes, schedule.batch, rng):
                if schedule.decay is None:
                    pace = min((step + 1) / max(0.06 * steps, 1), 1) * (1 - step / steps)
                else:
                    pace = 1 / (1 + schedule.decay * epoch)
                optimiser.param_groups[0]["lr"] = schedule.learning_rate * pace
                loss(batch).backward()
                nn.utils.clip_grad_norm_(learning, 5.0)
                optimiser.step()
                optimiser.zero_grad()
                report("Training", (step := step + 1) / steps)
        network.eval()
        if quality and (now := quality()) >= best:
            best, kept = now, copy.deepcopy(network.state_dict())
    if kept:
        network.load_state_dict(kept)


def _batches(sizes: Sequence[int], count: int, rng: random.Random) -> Iterator[list[int]]:
    """Lessons of like length, which need little padding."""
    order = sorted(range(len(sizes)), key=lambda at: sizes[at] * rng.uniform(0.9, 1.1))
    starts = range(0, len(order), count)
    return (order[at : at + count] for at in rng.sample(starts, len(starts)))


def tagging(tagger: Tagger, examples: Sequence[Example], batch: int) -> tuple[list[int], Loss]:
    """The task of tagging these sentences."""
    windows = tagger.windows([example.text for example in examples])
    tags = [gold_tags(window, examples[window.sentence].targets) for window in windows]

    def loss(rows: list[int]) -> Tensor:
        scored = tagger.score([windows[at] for at in rows])
        gold, _ = padded([tags[at] for at in rows])
        return crf.loss(scored.tags, tagger.transitions, scored.mask, gold).sum() / batch

    return [len(window.ids) for window in windows], loss


def blank_head(width: int) -> nn.Linear:
    """A tag head that starts out finding no target."""
    head = nn.Linear(width, len(crf.TAGS))
    head.bias.data[0] = 3.0
    return head
