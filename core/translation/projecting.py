"""Carrying targets onto translations, by aligning words as SimAlign does (Jalili Sabet, 2020)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional as F

from core.progress import Progress
from core.spans import Example, Target, without_overlaps
from core.tagger.backbone import Backbone
from core.tagger.pieces import batches
from core.words import Bounds, covering

BLOCKS = 8
"""The depth at which multilingual encoders align best."""

_CHUNK = 256


@dataclass(frozen=True)
class Words:
    text: str
    bounds: list[Bounds]
    vectors: Tensor


def project(
    backbone: Backbone, sources: Sequence[Example], translations: Sequence[str], progress: Progress
) -> Iterator[Example]:
    """Each translation with those of its source's targets that found a place in it."""
    for at in range(0, len(sources), _CHUNK):
        progress(at / len(sources))
        pairs = list(zip(sources[at : at + _CHUNK], translations[at : at + _CHUNK], strict=True))
        texts = {t: None for s, other in pairs if s.targets for t in (s.text, other)}
        read = dict(zip(texts, _read(backbone, list(texts)), strict=True))
        for source, text in pairs:
            targets = (
                carried(source.targets, read[source.text], read[text]) if source.targets else ()
            )
            yield Example(text, targets, source.label)


def carried(targets: Sequence[Target], source: Words, translation: Words) -> tuple[Target, ...]:
    """One unbroken target for each: from the first to the last word that its own are linked to."""
    if not (source.bounds and translation.bounds):
        return ()
    likeness = source.vectors @ translation.vectors.T
    onward, back = likeness.argmax(1).tolist(), likeness.argmax(0).tolist()
    wordy = [any(map(str.isalnum, translation.text[a:b])) for a, b in translation.bounds]
    found = []
    for target in targets:
        own = covering(source.bounds, target.start, target.end)
        mutual = {onward[at] for at in own if back[onward[at]] == at and wordy[onward[at]]}
        drawn = {at for at, partner in enumerate(back) if partner in own and wordy[at]}
        if not (linked := sorted(mutual or drawn)):
            continue
        # A far-off link is a stray: closing the gap to it would swallow half the sentence.
        runs = [[linked[0]]]
        for at in linked[1:]:
            runs += [[]] * (at - runs[-1][-1] > 3)
            runs[-1] = [*runs[-1], at]
        best = max(runs, key=lambda run: float(likeness[own.start : own.stop, run].amax(0).sum()))
        first, last = best[0], best[-1]
        while first - 1 in drawn and _touch(translation, first - 1):
            first -= 1
        while last + 1 in drawn and _touch(translation, last):
            last += 1
        found.append(
            Target(translation.bounds[first][0], translation.bounds[last][1], target.polarity)
        )
    return without_overlaps(found)


def _touch(words: Words, at: int) -> bool:
    """Whether this word and the next have no space between them, as characters in Chinese."""
    return words.bounds[at][1] == words.bounds[at + 1][0]


@torch.inference_mode()
def _read(backbone: Backbone, texts: Sequence[str]) -> list[Words]:
    """Each word's vector is the mean of its pieces'."""
    encoder, windows = backbone.encoder, backbone.splitter.windows(texts)
    rows: dict[int, list[Tensor]] = {}
    for group in batches([len(window.ids) for window in windows], backbone.device.batch):
        hidden, real = backbone.embed([windows[at] for at in group])
        hidden = encoder.run(hidden, real, range(min(BLOCKS, encoder.depth)), encoder.layers)
        for at, states in zip(group, hidden.float().cpu(), strict=True):
            edges = [*windows[at].firsts, len(windows[at].ids) - 1]
            rows[at] = [states[edges[n] : edges[n + 1]].mean(0) for n in windows[at].owned]
    bounds: list[list[Bounds]] = [[] for _ in texts]
    vectors: list[list[Tensor]] = [[] for _ in texts]
    for at, window in enumerate(windows):
        bounds[window.sentence] += [window.words[n] for n in window.owned]
        vectors[window.sentence] += rows[at]
    return [
        Words(text, units, F.normalize(torch.stack(own)) if own else torch.zeros(0))
        for text, units, own in zip(texts, bounds, vectors, strict=True)
    ]
