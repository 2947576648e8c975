"""Predicting: a typed text or a file."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from core.formats import registry
from core.formats.assemble import assemble, assign_languages
from core.formats.entries import Entry, Notes
from core.formats.labels import Labels
from core.formats.options import Options
from core.progress import Report, silent
from core.reviews import Review, Sentence
from core.spans import Prediction, shifted
from risros import models
from risros.cluster import Cluster, Predict

if TYPE_CHECKING:
    from core.tagger.predict import Tagger

CHUNK = 2_000
"""Sentences sorted by length together, where nobody waits for the first ones."""


def segment_texts(texts: Iterable[str]) -> list[Review]:
    """Split each of `texts` into sentences. A blank text gives a review with none."""
    notes = Notes()
    entries = assign_languages((Entry(1, text) for text in texts), notes)
    return [
        assemble(entry, Labels({}, notes), notes) or Review(entry.text, ()) for entry in entries
    ]


def predict_text(text: str, model: str, neutral: bool, report: Report = silent) -> Review:
    return predicted(segment_texts([text]), models.tagger(model, report), neutral)[0]


def predict_file(
    path: Path,
    model: str,
    neutral: bool,
    options: Options,
    notes: Notes,
    report: Report,
    cluster: Cluster | None = None,
) -> Iterator[Review]:
    """Each review with its targets. The file is checked to its end before the first is given."""
    options = replace(options, date="", rating="", text_only=True)
    total, done = sum(1 for _ in registry.read(path, notes, options)), 0
    chunks = _chunks(review for _, review in registry.read(path, Notes(), options))
    predict = partial(predict_texts, neutral=neutral)
    for chunk, found in in_bulk(chunks, _texts, predict, model, report, cluster):
        report("Predicting", (done := done + len(chunk)) / total)
        yield from _with_predictions(chunk, found)


def predict_texts(
    model: str, texts: list[str], neutral: bool, labels: Sequence[str] | None = None
) -> list[Prediction]:
    tagger = models.tagger(model)
    found = tagger.predict(texts, neutral)
    if labels and set(tagger.setup.labels) != set(labels):  # It has yet to learn them.
        return [replace(prediction, label=None, confidence=None) for prediction in found]
    return found


def in_bulk[Chunk](
    chunks: Iterator[Chunk],
    texts: Callable[[Chunk], list[str]],
    predict: Predict,
    model: str,
    report: Report,
    cluster: Cluster | None,
) -> Iterator[tuple[Chunk, list[Prediction]]]:
    """Each chunk with its predictions. The chunks are the same here and on a cluster."""
    sent: deque[Chunk] = deque()

    def sending() -> Iterator[list[str]]:
        for chunk in chunks:
            sent.append(chunk)
            if not cluster:
                models.tagger(model, report)
            yield texts(chunk)

    results = (
        cluster.predicted(predict, models.adapter_bytes(model), sending())
        if cluster
        else map(partial(predict, model), sending())
    )
    return ((sent.popleft(), found) for found in results)


def _chunks(reviews: Iterable[Review]) -> Iterator[list[Review]]:
    chunk, size = [], 0
    for review in reviews:
        chunk.append(review)
        if (size := size + len(review.sentences)) >= CHUNK:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk


def predicted(reviews: Sequence[Review], tagger: Tagger, neutral: bool) -> list[Review]:
    return _with_predictions(reviews, tagger.predict(_texts(reviews), neutral))


def _texts(reviews: Sequence[Review]) -> list[str]:
    return [review.text[s.start : s.end] for review in reviews for s in review.sentences]


def _with_predictions(reviews: Sequence[Review], predictions: list[Prediction]) -> list[Review]:
    found = iter(predictions)

    def read(s: Sentence, p: Prediction) -> Sentence:
        targets = shifted(p.targets, s.start)
        return Sentence(s.start, s.end, targets=targets, label=p.label, confidence=p.confidence)

    return [
        replace(review, sentences=tuple(read(s, next(found)) for s in review.sentences))
        for review in reviews
    ]
