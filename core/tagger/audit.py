"""Finding labels that a model which never saw them confidently disputes."""

import random
from collections.abc import Sequence

import torch

from core.progress import Progress
from core.spans import Example
from core.tagger import crf
from core.tagger.adapter import Adapter
from core.tagger.backbone import Backbone, padded
from core.tagger.decoding import decode
from core.tagger.fewshot import settings_for
from core.tagger.predict import AdapterTagger, Tagger
from core.tagger.train import gold_tags, train

MOST_TRAINED_ON = 1_000


def suspicions(
    backbone: Backbone, start: Adapter, examples: Sequence[Example], progress: Progress
) -> list[float]:
    """Train on each half and judge the other.

    A sentence's suspicion is the log of how much likelier the model finds its own reading than the
    label, and so zero where they agree.
    """
    order = random.Random(0).sample(range(len(examples)), len(examples))
    halves = order[::2], order[1::2]
    found = [0.0] * len(examples)
    for fold, (learnt, judged) in enumerate((halves, halves[::-1])):
        lessons = [examples[i] for i in learnt[:MOST_TRAINED_ON]]
        settings = settings_for(start, lessons)
        adapter = train(backbone, start, lessons, settings, lambda d, f=fold: progress((f + d) / 2))  # type: ignore[misc]
        strengths = _disputes(AdapterTagger(backbone, adapter), [examples[i] for i in judged])
        for position, strength in zip(judged, strengths, strict=True):
            found[position] = strength
    return found


@torch.inference_mode()
def _disputes(tagger: Tagger, examples: Sequence[Example]) -> list[float]:
    scored = tagger.scores([example.text for example in examples])
    readings = decode(scored, len(examples), tagger.transitions, tagger.setup)
    strengths = [0.0] * len(examples)
    for batch in scored:
        label, own = (
            crf.loss(
                batch.tags,
                tagger.transitions,
                batch.mask,
                padded([gold_tags(w, of[w.sentence].targets) for w in batch.windows])[0],
            )
            for of in (examples, readings)
        )
        for window, gap in zip(batch.windows, (label - own).clamp(min=0).tolist(), strict=True):
            strengths[window.sentence] += gap
    return strengths
