"""Training an adapter on labelled sentences."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional as F
from torch.optim.adamw import adamw

from core.progress import Progress
from core.scoring import bio_tags
from core.spans import Example, Polarity, Target
from core.tagger import crf
from core.tagger.adapter import Adapter, Setup
from core.tagger.backbone import Backbone, emissions, head_scores, padded, pooled
from core.tagger.encoder import Dense, Layer, block_of
from core.tagger.int8 import Int8, Int8Frozen
from core.tagger.pieces import Window, batches

_ADAMW: dict[str, Any] = {"beta1": 0.9, "beta2": 0.98, "eps": 1e-8, "weight_decay": 0.01}
_ADAMW |= {"amsgrad": False, "maximize": False}

CACHED_PIECES = 150_000
"""Up to this many pieces (230 MB), the frozen blocks' output is kept from epoch to epoch."""


@dataclass(frozen=True)
class Settings:
    epochs: int = 5
    learning_rate: float = 5e-4
    batch: int = 250
    """Pieces in a batch."""
    blocks: int = 8
    """How many of the top blocks learn."""
    dropout: float = 0.1
    shrink: float = 1.0
    """The share of the starting adapter's update that is kept."""
    label_weight: float = 0.5
    """How much a sentence's label counts beside its tags."""
    seed: int = 0


@dataclass(frozen=True)
class Extras:
    """What there is to learn from besides labelled sentences."""

    anchors: Sequence[str] = ()
    """Sentences that are to be read as they were before training."""
    lexicon: Sequence[tuple[str, Polarity]] = ()
    """Entries whose polarity a head of its own learns, as in Barnes et al. (2019)."""


NO_EXTRAS = Extras()
LEXICON_LABELS = (Polarity.POSITIVE, Polarity.NEGATIVE)
ANCHOR_WEIGHT = 2.0
_UNKNOWN = -100


def blank_adapter(
    backbone: Backbone, *, depth: int | None = None, blocks: int = 8, rank: int = 32
) -> Adapter:
    """An adapter that has learnt nothing, with LoRA on every linear layer of the top blocks."""
    depth = depth or backbone.encoder.depth
    generator = torch.Generator().manual_seed(0)
    weights = {
        "head.weight": torch.zeros(len(crf.TAGS), backbone.encoder.width),
        "head.bias": torch.tensor([3.0] + [0.0] * (len(crf.TAGS) - 1)),
        "transitions": torch.zeros(len(crf.TAGS), len(crf.TAGS)),
    }
    for name, dense in backbone.encoder.layers.items():
        if depth - blocks <= block_of(name) < depth:
            outputs, inputs = dense.weight.shape
            weights[f"{name}.a"] = torch.randn(rank, inputs, generator=generator) / inputs**0.5
            weights[f"{name}.b"] = torch.zeros(outputs, rank)
    checkpoint = backbone.checkpoint
    return Adapter(Setup(checkpoint.name, checkpoint.revision, depth), weights, {})


def train(
    backbone: Backbone,
    start: Adapter,
    examples: Sequence[Example],
    settings: Settings,
    progress: Progress | None = None,
    extras: Extras = NO_EXTRAS,
) -> Adapter:
    """Continue from `start`, which is left as it was."""
    trainer = Trainer(backbone, start, examples, settings, extras)
    for done in trainer.steps():
        if progress:
            progress(done)
    return trainer.adapter()


def gold_tags(window: Window, targets: Sequence[Target]) -> list[int]:
    return [crf.TAGS.index(tag) for tag in bio_tags(window.words, targets)]


class Trainer:
    """One run of training. Its `step`, `learning` and `moments` are all it takes to resume."""

    def __init__(
        self,
        backbone: Backbone,
        start: Adapter,
        examples: Sequence[Example],
        settings: Settings,
        extras: Extras = NO_EXTRAS,
    ) -> None:
        start = start.shrunk(settings.shrink)
        if extras.lexicon:
            blank = start.with_labels(LEXICON_LABELS).weights
            head = {f"lexicon.{part}": blank[f"sentence.{part}"] for part in ("weight", "bias")}
            start = replace(start, weights=head | start.weights)
        self._backbone, self._start, self._settings = backbone, start, settings
        depth = start.setup.depth
        self._upper = range(max(depth - settings.blocks, 0), depth)
        self.step = 0
        self.learning = {
            name: weight.to("cpu" if name == "transitions" else backbone.device.name, copy=True)
            for name, weight in start.weights.items()
            if not name[0].isdigit() or block_of(name) in self._upper
        }
        self.moments = {
            name: (torch.zeros_like(weight), torch.zeros_like(weight), torch.zeros(()))
            for name, weight in self.learning.items()
        }
        for weight in self.learning.values():
            weight.requires_grad_()
        self._layers = {
            name: self._layer(name, dense)
            for name, dense in backbone.encoder.layers.items()
            if block_of(name) < depth
        }
        entries = [Example(text, label=polarity, tagged=False) for text, polarity in extras.lexicon]
        lessons = [*examples, *entries, *(Example(text, tagged=False) for text in extras.anchors)]
        self._windows = backbone.splitter.windows([lesson.text for lesson in lessons])
        self._tags = [gold_tags(w, lessons[w.sentence].targets) for w in self._windows]
        self._tagged = torch.tensor([lessons[w.sentence].tagged for w in self._windows])
        anchors_from = len(examples) + len(entries)
        self._labels = {
            head: torch.tensor(
                [
                    labels.index(label)
                    if w.sentence in rows and (label := lessons[w.sentence].label) in labels
                    else _UNKNOWN
                    for w in self._windows
                ]
            )
            for head, labels, rows in (
                ("sentence", start.setup.labels, range(len(examples))),
                ("lexicon", LEXICON_LABELS, range(len(examples), anchors_from)),
            )
            if f"{head}.weight" in self.learning
        }
        pieces = sum(len(window.ids) for window in self._windows)
        self._keeps = settings.epochs > 1 and pieces <= CACHED_PIECES
        self._kept: dict[int, Tensor] = {}
        anchors = [i for i, window in enumerate(self._windows) if window.sentence >= anchors_from]
        self._readings = dict(self._read(anchors))

    def steps(self) -> Iterator[float]:
        """Train, yielding the share done after each step."""
        schedule = self._schedule()
        warm_up = max(len(schedule) * 0.06, 2)
        generator = torch.Generator(self._backbone.device.name)
        for batch in schedule[self.step :]:
            generator.manual_seed(self._settings.seed * 1_000_003 + self.step)
            pace = min((self.step + 1) / warm_up, 1) * (1 - self.step / len(schedule))
            self._loss(batch, generator).backward()
            self._descend(self._settings.learning_rate * pace)
            self.step += 1
            yield self.step / len(schedule)

    @torch.no_grad()
    def _descend(self, rate: float) -> None:
        """A step of AdamW. Its class would first spend two seconds importing torch's compiler."""
        learning = self.learning.items()
        rows = [(w, w.grad, *self.moments[name]) for name, w in learning if w.grad is not None]
        weights, gradients, means, squares, counts = map(list, zip(*rows, strict=True))
        torch.nn.utils.clip_grad_norm_(weights, 1.0)
        fused = self._backbone.device.name == "cpu"
        adamw(weights, gradients, means, squares, [], counts, fused=fused, lr=rate, **_ADAMW)
        for weight in weights:
            weight.grad = None

    def adapter(self) -> Adapter:
        """The result so far, rounded as it will be saved."""
        learnt = {name: w.detach().cpu().half().float() for name, w in self.learning.items()}
        return replace(self._start, weights=self._start.weights | learnt)

    def _schedule(self) -> list[list[int]]:
        rng = random.Random(self._settings.seed)
        schedule = []
        for _ in range(self._settings.epochs):
            order = rng.sample(range(len(self._windows)), len(self._windows))
            groups = batches([len(self._windows[i].ids) for i in order], self._settings.batch)
            rng.shuffle(groups)
            schedule += [[order[i] for i in group] for group in groups]
        return schedule

    def _layer(self, name: str, dense: Dense) -> Layer:
        """Without bfloat16, the frozen weights multiply in int8, as they do when predicting."""
        device, inputs = self._backbone.device, self._start.ranges.get(name)
        if not device.int8 or device.dtype != torch.float32:
            inputs = None
        if f"{name}.a" not in self.learning:
            dense = self._backbone.merged(name, self._start.weights)
            return dense if inputs is None else Int8(dense, inputs)
        frozen = dense if inputs is None else Int8Frozen(dense, inputs)
        a, b = self.learning[f"{name}.a"], self.learning[f"{name}.b"]
        return lambda x: frozen(x, F.linear(F.linear(x, a.to(x.dtype)), b.to(x.dtype)))

    def _loss(self, batch: list[int], generator: torch.Generator) -> Tensor:
        hidden, real = self._top(batch)
        windows = [self._windows[i] for i in batch]
        total = self._drift(batch, hidden)
        if dropout := self._settings.dropout:
            draws = torch.rand(hidden.shape, generator=generator, device=hidden.device)
            hidden = hidden * (draws >= dropout) / (1 - dropout)
        scores, mask = emissions(hidden, windows, self.learning, self._start.setup.boundaries)
        tags, _ = padded([self._tags[i] for i in batch])
        losses = crf.loss(scores, self.learning["transitions"], mask, tags)
        total = total + losses[self._tagged[batch]].sum()
        for head, labels in self._labels.items():
            scores = head_scores(pooled(hidden, real), self.learning, head)
            wrong = F.cross_entropy(scores, labels[batch], ignore_index=_UNKNOWN, reduction="sum")
            total = total + self._settings.label_weight * wrong
        return total / self._settings.batch

    def _drift(self, batch: list[int], hidden: Tensor) -> Tensor:
        """How far the batch's anchors are from their first readings."""
        drift = torch.zeros(())
        if not self._readings.keys().isdisjoint(batch):
            for i, now in zip(batch, self._tag_odds(batch, hidden), strict=True):
                if i in self._readings:
                    drift = drift + F.kl_div(
                        now, self._readings[i], reduction="sum", log_target=True
                    )
        return ANCHOR_WEIGHT * drift

    @torch.no_grad()
    def _read(self, rows: list[int]) -> Iterator[tuple[int, Tensor]]:
        for group in batches([len(self._windows[i].ids) for i in rows], self._settings.batch):
            batch = [rows[at] for at in group]
            yield from zip(batch, self._tag_odds(batch, self._top(batch)[0]), strict=True)

    def _tag_odds(self, batch: list[int], hidden: Tensor) -> list[Tensor]:
        scores, mask = emissions(hidden, [self._windows[i] for i in batch], self.learning)
        return [row[words] for row, words in zip(scores.log_softmax(2), mask, strict=True)]

    def _top(self, batch: list[int]) -> tuple[Tensor, Tensor]:
        hidden, real = self._lower(batch)
        return self._backbone.encoder.run(hidden, real, self._upper, self._layers), real

    @torch.no_grad()
    def _lower(self, batch: list[int]) -> tuple[Tensor, Tensor]:
        """The output of the blocks that do not learn."""
        hidden, mask = self._backbone.embed([self._windows[i] for i in batch])
        if all(i in self._kept for i in batch):
            kept = [self._kept[i] for i in batch]
            return torch.nn.utils.rnn.pad_sequence(kept, batch_first=True), mask
        hidden = self._backbone.encoder.run(hidden, mask, range(self._upper.start), self._layers)
        if self._keeps:
            for i, row in zip(batch, hidden, strict=True):
                self._kept[i] = row[: len(self._windows[i].ids)]
        return hidden, mask
