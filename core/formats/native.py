"""Risros's own JSON Lines: one review a line, with its targets and sentences."""

from collections.abc import Iterable, Iterator
from typing import BinaryIO

from core.formats import jsonfile, tables
from core.formats.entries import Entry, Labelling, Notes, Span
from core.formats.jsonfile import Item
from core.formats.options import Options
from core.formats.reviewtable import stored
from core.formats.source import Source
from core.formats.values import parse_date, parse_rating
from core.formats.writing import beside
from core.reviews import Review, Sentence, Status
from core.spans import OVERALL, Target

_OWN = ("text", "targets", "sentences", "reviewed", "about")

recognises = jsonfile.shaped(
    lambda item: (
        "text" in item
        and (isinstance(item.get("targets"), list) or isinstance(item.get("reviewed"), bool))
    )
)


def read(source: Source, notes: Notes, options: Options) -> Iterator[Entry]:
    for row, item in jsonfile.items(source):
        extras = {key: value for key, value in item.items() if key not in (*_OWN, *options.drop)}
        about = item.get("about") or {}
        # The columns of an export were picked when they were first imported.
        columns = tables.flat(extras) if about else stored(extras, options)
        entry = Entry(row, item["text"], columns, described=bool(about))
        entry.date = parse_date(about.get("date")) or None
        entry.rating = parse_rating(about.get("rating"))
        entry.language = about.get("language") and str(about["language"])
        spans = _spans(item)
        sentences = item.get("sentences") or []
        entry.sentences = [(sentence["start"], sentence["end"]) for sentence in sentences] or None
        reviewed = item.get("reviewed") is True
        if any("status" in s or (reviewed and s.get("polarity")) for s in sentences):
            entry.labellings = list(_by_sentence(sentences, spans, reviewed))
        elif reviewed:
            entry.labellings = [Labelling(spans)]
        elif spans:
            notes.add('review whose targets are predictions, as it lacks "reviewed": true', row)
        yield entry


def _spans(item: Item) -> list[Span]:
    targets = item.get("targets") or []
    return [Span(t["start"], t["end"], t["polarity"], t.get("text")) for t in targets]


def _by_sentence(sentences: list[Item], spans: list[Span], reviewed: bool) -> Iterator[Labelling]:
    for number, sentence in enumerate(sentences):
        bounds = (sentence["start"], sentence["end"])
        # A span that misses every sentence goes to the one before, to be reported there.
        since = bounds[0] if number else float("-inf")
        until = sentences[number + 1]["start"] if number + 1 < len(sentences) else float("inf")
        for answer in sentence.get("annotations", ()):
            yield Labelling(
                _spans(answer), Status(answer["status"]), answer["author"], bounds, _label(answer)
            )
        status = Status(sentence.get("status") or ("reviewed" if reviewed else "unreviewed"))
        if status is not Status.UNREVIEWED and "annotations" not in sentence:
            inside = [s for s in spans if since <= s.start < until and status is Status.REVIEWED]
            # An export gives a person's label a confidence of 1, which no prediction has.
            given = "status" not in sentence or sentence.get("confidence") in (None, 1)
            yield Labelling(inside, status, "", bounds, _label(sentence) if given else None)


def _label(item: Item) -> str | None:
    label = "" if item.get("polarity") is None else str(item["polarity"]).strip()
    return (label.lower() if label.lower() in OVERALL else label) or None


def predicted(review: Review) -> Item:
    """A review as `risros predict` prints it."""
    return _review(review, list(map(_sentence, review.sentences)))


def _review(review: Review, sentences: list[Item]) -> Item:
    return {
        "text": review.text,
        **beside(review.columns, _OWN),
        "targets": [_target(review.text, target) for target in review.targets],
        "sentences": sentences,
    }


def write(reviews: Iterable[Review], out: BinaryIO, notes: Notes) -> None:
    jsonfile.write_lines(map(_exported, reviews), out)


def _exported(review: Review) -> Item:
    return _review(review, [_answered(review.text, s) for s in review.sentences]) | {
        "reviewed": review.reviewed,
        "about": {"date": review.date, "rating": review.rating, "language": review.language},
    }


def _sentence(sentence: Sentence) -> Item:
    sure = sentence.confidence or (1.0 if sentence.label else None)
    return {
        "start": sentence.start,
        "end": sentence.end,
        "polarity": sentence.label,
        "confidence": sure,
    }


def _answered(text: str, sentence: Sentence) -> Item:
    item = _sentence(sentence)
    item["status"] = str(sentence.status)  # Plain text is written several times as fast.
    if not sentence.annotations:
        return item
    drafted = sentence.status is Status.UNREVIEWED and any(
        a.targets or a.label for a in sentence.annotations
    )
    if drafted or len(sentence.annotations) > 1:
        item["annotations"] = [
            {
                "author": a.author,
                "status": a.status,
                "targets": [_target(text, t) for t in a.targets],
                "polarity": a.label,
            }
            for a in sentence.annotations
        ]
    return item


def _target(text: str, target: Target) -> Item:
    return {
        "start": target.start,
        "end": target.end,
        "text": text[target.start : target.end],
        "polarity": str(target.polarity),
        "confidence": 1.0 if target.confidence is None else target.confidence,
    }
