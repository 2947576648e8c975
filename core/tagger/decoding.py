"""From any network's scores to targets and sentence labels."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import torch
from torch import Tensor

from core.spans import Polarity, Prediction, Target, without_overlaps
from core.tagger import crf
from core.tagger.adapter import Setup
from core.tagger.pieces import Window

FLOOR = 0.03
"""Spans less probable than this are not considered."""
NEAR_MISS = 0.1
"""The least confidence at which a span below the threshold is offered to an annotator."""


@dataclass(frozen=True)
class Scored:
    """A network's output for a batch of windows."""

    windows: Sequence[Window]
    tags: Tensor
    mask: Tensor
    """Which words are real."""
    labels: Tensor | None = None


@torch.inference_mode()
def decode(
    scored: Sequence[Scored], count: int, transitions: Tensor, setup: Setup, neutral: bool = True
) -> list[Prediction]:
    """Turn the scores of `count` sentences into their predictions."""
    spans: list[list[Target]] = [[] for _ in range(count)]
    for batch in scored:
        found = crf.likely_spans(batch.tags, transitions, batch.mask, FLOOR)
        for row, first, last, polarity, chance in found:
            window = batch.windows[row]
            if first in window.owned and (neutral or polarity is not Polarity.NEUTRAL):
                start, end = window.words[first][0], window.words[last][1]
                spans[window.sentence].append(
                    Target(start, end, polarity, _confidence(chance, setup))
                )
    predictions = [_choose(candidates, setup.threshold) for candidates in spans]
    if not setup.labels:
        return predictions
    sure, best = sentence_scores(scored, count, len(setup.labels)).softmax(1).max(1)
    return [
        replace(prediction, label=setup.labels[label], confidence=min(round(confidence, 3), 0.999))
        for prediction, label, confidence in zip(
            predictions, best.tolist(), sure.tolist(), strict=True
        )
    ]


def sentence_scores(scored: Sequence[Scored], count: int, labels: int) -> Tensor:
    rows = [(batch.windows, batch.labels) for batch in scored if batch.labels is not None]
    return by_sentence(rows, count, labels)


def by_sentence(rows: Sequence[tuple[Sequence[Window], Tensor]], count: int, width: int) -> Tensor:
    """For each sentence, the mean of its windows' rows."""
    sums, seen = torch.zeros(count, width), torch.zeros(count, 1)
    for windows, values in rows:
        owners = torch.tensor([window.sentence for window in windows])
        sums.index_add_(0, owners, values)
        seen.index_add_(0, owners, torch.ones(len(owners), 1))
    return sums / seen.clamp(min=1)


def _confidence(chance: float, setup: Setup) -> float:
    log_odds = math.log(chance / max(1 - chance, 1e-4))
    return round(1 / (1 + math.exp(-setup.slope * log_odds - setup.shift)), 3)


def _choose(candidates: list[Target], threshold: float) -> Prediction:
    ranked = sorted(((t.confidence or 0.0, t) for t in candidates), reverse=True)
    best = without_overlaps(t for sure, t in ranked if sure >= min(threshold, NEAR_MISS))
    return Prediction(
        tuple(t for t in best if (t.confidence or 0.0) >= threshold),
        tuple(t for t in best if (t.confidence or 0.0) < threshold),
        sum(sure * (1 - sure) for sure, _ in ranked),
    )
