"""Finding targets in sentences."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from itertools import chain

import torch
from torch import Tensor

from core.spans import Prediction, Target
from core.tagger.adapter import Adapter, Setup
from core.tagger.backbone import Backbone, emissions, head_scores, pooled
from core.tagger.decoding import Scored, by_sentence, decode
from core.tagger.device import is_out_of_memory
from core.tagger.encoder import Bert, Layer, block_of
from core.tagger.int8 import Int8
from core.tagger.pieces import Window, batches
from core.tagger.threads import side_by_side


class Tagger(ABC):
    """Any trained system. It scores windows; batching and decoding are the same for all."""

    is_parallel = False
    """Whether batches may be scored at once, each on a core."""

    def __init__(self, setup: Setup, transitions: Tensor, batch: int) -> None:
        self.setup, self.transitions, self._batch = setup, transitions, batch

    @abstractmethod
    def windows(self, sentences: Sequence[str]) -> list[Window]: ...

    @abstractmethod
    def score(self, windows: Sequence[Window]) -> Scored: ...

    def predict(self, sentences: Sequence[str], neutral: bool = True) -> list[Prediction]:
        return decode(self.scores(sentences), len(sentences), self.transitions, self.setup, neutral)

    def targets(self, sentences: Sequence[str], neutral: bool = True) -> list[tuple[Target, ...]]:
        return [prediction.targets for prediction in self.predict(sentences, neutral)]

    def scores(self, sentences: Sequence[str]) -> list[Scored]:
        each = side_by_side if self.is_parallel else map
        # The longest first, so that no core is left with a slow one at the end.
        return list(chain.from_iterable(each(self._run, self._batches(sentences)[::-1])))

    def _batches(self, sentences: Sequence[str]) -> list[list[Window]]:
        windows = self.windows(sentences)
        groups = batches([len(window.ids) for window in windows], self._batch)
        return [[windows[i] for i in group] for group in groups]

    @torch.inference_mode()
    def _run(self, windows: Sequence[Window]) -> list[Scored]:
        try:
            return [self.score(windows)]
        except RuntimeError as error:
            if len(windows) == 1 or not is_out_of_memory(error):
                raise
        # Outside the handler, whose traceback would keep the failed batch's memory alive.
        return self._run(windows[: len(windows) // 2]) + self._run(windows[len(windows) // 2 :])


class AdapterTagger(Tagger):
    def __init__(self, backbone: Backbone, adapter: Adapter) -> None:
        super().__init__(adapter.setup, adapter.weights["transitions"], backbone.device.batch)
        self.backbone = backbone
        self.adapter = adapter
        self.is_parallel = backbone.device.name == "cpu" and isinstance(backbone.encoder, Bert)
        self.layers: dict[str, Layer] = {}
        for name in backbone.encoder.layers:
            if block_of(name) < adapter.setup.depth:
                dense = backbone.merged(name, adapter.weights)
                quantise = backbone.device.int8 and name in adapter.ranges
                self.layers[name] = Int8(dense, adapter.ranges[name]) if quantise else dense

    def windows(self, sentences: Sequence[str]) -> list[Window]:
        return self.backbone.splitter.windows(sentences)

    def score(self, windows: Sequence[Window]) -> Scored:
        hidden, real = self._top(windows)
        weights, setup = self.adapter.weights, self.setup
        labels = head_scores(pooled(hidden, real), weights, "sentence") if setup.labels else None
        return Scored(windows, *emissions(hidden, windows, weights, setup.boundaries), labels)

    @torch.no_grad()
    def vectors(self, sentences: Sequence[str]) -> Tensor:
        """What the sentence head reads of each sentence."""
        found = [(batch, pooled(*self._top(batch)).cpu()) for batch in self._batches(sentences)]
        return by_sentence(found, len(sentences), self.backbone.encoder.width)

    def _top(self, windows: Sequence[Window]) -> tuple[Tensor, Tensor]:
        hidden, real = self.backbone.embed(windows)
        return self.backbone.encoder.run(hidden, real, range(self.setup.depth), self.layers), real
