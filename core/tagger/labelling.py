"""The heads that label a whole sentence, or a word on its own."""

from collections.abc import Sequence
from dataclasses import replace

import torch
from torch import Tensor

from core.scoring import macro_f1
from core.spans import Example
from core.tagger.adapter import Adapter
from core.tagger.backbone import Backbone, head_scores
from core.tagger.predict import AdapterTagger
from core.tagger.train import LEXICON_LABELS

FEW = 1_000
"""With no more labelled sentences than this, training is too short for a new head to settle."""


def word_polarities(tagger: AdapterTagger, words: Sequence[str]) -> list[str]:
    scores = head_scores(tagger.vectors(words), tagger.adapter.weights, "lexicon")
    return [LEXICON_LABELS[best] for best in scores.argmax(1).tolist()]


def with_fitted_head(
    backbone: Backbone, adapter: Adapter, examples: Sequence[Example], dev: Sequence[Example]
) -> Adapter:
    """Finish a new sentence head: solve for it on few labels, and favour rare ones if dev does."""
    labels = adapter.setup.labels
    known = [example for example in examples if example.label in labels]
    gold = torch.tensor([labels.index(example.label) for example in known])
    if len(known) > FEW and not dev:
        return adapter
    tagger, weights = AdapterTagger(backbone, adapter), dict(adapter.weights)
    if len(known) <= FEW:
        weights |= _solved(tagger.vectors([e.text for e in known]), gold, len(labels))
    if dev:
        scores = head_scores(tagger.vectors([e.text for e in dev]), weights, "sentence")
        prior = (gold.bincount(minlength=len(labels)) + 1).log()

        def quality(shift: Tensor) -> float:
            guesses = [labels[best] for best in (scores + shift).argmax(1).tolist()]
            return macro_f1([example.label for example in dev], guesses)

        shifts = [-share * (prior - prior.mean()) for share in (0, 0.25, 0.5, 0.75, 1)]
        weights["sentence.bias"] = weights["sentence.bias"] + max(shifts, key=quality)
    return replace(adapter, weights=weights)


def _solved(vectors: Tensor, gold: Tensor, labels: int) -> dict[str, Tensor]:
    """Logistic regression. A label that no sentence has is never given."""
    from sklearn.linear_model import LogisticRegression

    mean, spread = vectors.mean(0), float((vectors - vectors.mean(0)).norm(dim=1).mean()) or 1.0
    # Equivalent to a tenth of the default L2 penalty, whose parameter scikit-learn 1.10 renamed.
    spread /= 10**0.5
    fitted = LogisticRegression(max_iter=500).fit((vectors - mean) / spread, gold)
    rows, offsets = torch.tensor(fitted.coef_).float() / spread, torch.tensor(fitted.intercept_)
    weight, bias = torch.zeros(labels, len(mean)), torch.full((labels,), -100.0)
    bias[fitted.classes_] = 0
    scored = fitted.classes_[-len(rows) :]  # Of two labels, only the second has a row.
    weight[scored], bias[scored] = rows, offsets.float() - rows @ mean
    return {"sentence.weight": weight, "sentence.bias": bias}
