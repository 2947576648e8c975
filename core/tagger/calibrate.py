"""Fitting an adapter's int8 ranges and its confidence, once its weights are learnt."""

import math
import random
from collections.abc import Sequence
from dataclasses import replace

import torch
from torch import Tensor
from torch.nn import functional as F

from core.spans import Example, Target
from core.tagger.adapter import Adapter
from core.tagger.backbone import Backbone
from core.tagger.decoding import decode, sentence_scores
from core.tagger.encoder import Layer
from core.tagger.predict import AdapterTagger


def calibrated(backbone: Backbone, adapter: Adapter, sentences: Sequence[str]) -> Adapter:
    """With ranges if it had none. Ranges from too few sentences would clip what was not seen."""
    if adapter.ranges or len(sentences) < 100:
        return adapter
    return with_ranges(
        backbone, adapter, random.Random(0).sample(sentences, min(len(sentences), 300))
    )


def with_ranges(backbone: Backbone, adapter: Adapter, sentences: Sequence[str]) -> Adapter:
    """Record the least, greatest and mean input of each layer's channels on these sentences."""
    tagger = AdapterTagger(backbone, replace(adapter, ranges={}))
    seen: dict[str, list[Tensor]] = {name: [] for name in tagger.layers}

    def watched(name: str, layer: Layer) -> Layer:
        def call(x: Tensor) -> Tensor:
            rows = x.flatten(0, -2).float()
            seen[name].append(torch.stack([rows.amin(0), rows.amax(0), rows.mean(0)]).cpu())
            return layer(x)

        return call

    tagger.layers = {name: watched(name, layer) for name, layer in tagger.layers.items()}
    tagger.scores(sentences)
    ranges = {}
    for name, batches in seen.items():
        if batches:
            lows, highs, means = torch.stack(batches, 1)
            ranges[name] = torch.stack([lows.amin(0), highs.amax(0), means.mean(0)])
    return replace(adapter, ranges=ranges)


def with_confidence(backbone: Backbone, adapter: Adapter, held_out: Sequence[Example]) -> Adapter:
    """Make a confidence of 0.8 mean that four such targets, or labels, in five are right."""
    scored = AdapterTagger(backbone, adapter).scores([example.text for example in held_out])
    raw = replace(adapter.setup, slope=1.0, shift=0.0, threshold=0.15)
    predicted = decode(scored, len(held_out), adapter.weights["transitions"], raw)
    slope, shift = _platt(outcomes(held_out, [prediction.targets for prediction in predicted]))
    adapter = replace(adapter, setup=replace(adapter.setup, slope=slope, shift=shift))
    labels = adapter.setup.labels
    known = {at: labels.index(e.label) for at, e in enumerate(held_out) if e.label in labels}
    if not known:
        return adapter
    scores = sentence_scores(scored, len(held_out), len(labels))[list(known)]
    gold = torch.tensor(list(known.values()))
    factor = min(torch.logspace(-1, 1, 81), key=lambda f: float(F.cross_entropy(scores * f, gold)))
    head = {name: w * factor for name, w in adapter.weights.items() if name.startswith("sentence")}
    return replace(adapter, weights=adapter.weights | head)


def _platt(judged: Sequence[tuple[float, bool]]) -> tuple[float, float]:
    from sklearn.linear_model import LogisticRegression

    if len({right for _, right in judged}) < 2:
        return 1.0, 0.0
    log_odds = [[math.log(sure / max(1 - sure, 1e-4))] for sure, _ in judged]
    line = LogisticRegression().fit(log_odds, [right for _, right in judged])
    return round(float(line.coef_[0, 0]), 3), round(float(line.intercept_[0]), 3)


def outcomes(
    gold: Sequence[Example], predicted: Sequence[Sequence[Target]]
) -> list[tuple[float, bool]]:
    """Each predicted target's confidence, and whether it is strictly right."""
    return [
        (target.confidence or 0.0, replace(target, confidence=None) in example.targets)
        for example, targets in zip(gold, predicted, strict=True)
        for target in targets
        if example.tagged
    ]
