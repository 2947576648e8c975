"""Sentences as the editor's script takes them. Offsets are code points from their start."""

from collections.abc import Iterable
from typing import Any

from core.lexicon.entries import Matcher
from core.reviews import Annotation, Review, Status
from core.spans import Target
from core.standing import own_answers, standing
from core.words import words
from risros.browsing import Detail, Listed

Payload = dict[str, Any]

_CONTEXT = 300


def _spans(targets: Iterable[Target], start: int) -> list[Payload]:
    return [
        {
            "start": t.start - start,
            "end": t.end - start,
            "polarity": t.polarity,
            "sure": t.confidence,
        }
        for t in targets
    ]


def sentence(
    detail: Detail, lexicon: Matcher, *, only_of: str | None = None, blind: bool = False
) -> Payload:
    """The sentence as it stands, or with `only_of`, as that person may see it in a first look."""
    now = standing(detail.history)
    if only_of is not None and now.answer.status is not Status.UNREVIEWED:
        now = standing([edit for edit in detail.history if edit.author == only_of])
    suggests = not blind and now.answer.status is not Status.REVIEWED
    text = detail.text[detail.start : detail.end]
    rivals: Iterable[Annotation] = own_answers(detail.history).values() if now.disputed else ()
    label, sure = now.label(*((None, None) if blind else (detail.label, detail.confidence)))
    return {
        "id": detail.id,
        "label": label and {"name": label, "sure": sure, "given": bool(now.answer.label)},
        "polar": _spans(() if blind else lexicon.find(text), 0),
        "start": detail.start,
        "text": text,
        "words": words(text),
        "targets": _spans(now.shown(() if blind else detail.predicted), detail.start),
        "near": _spans(detail.near_misses if suggests else (), detail.start),
        "status": now.answer.status,
        "version": detail.version if suggests else None,
        "pending": suggests and detail.version is None,
        "note": detail.note,
        "rivals": [
            {
                "author": answer.author or "imported",
                "label": answer.label,
                "targets": _spans(answer.targets, detail.start),
            }
            for answer in rivals
            if answer.status is Status.REVIEWED
        ],
    }


def in_context(detail: Detail) -> Payload:
    start, end = max(detail.start - _CONTEXT, 0), detail.end + _CONTEXT
    return {
        "before": "…" * bool(start) + detail.text[start : detail.start],
        "after": detail.text[detail.end : end] + "…" * (end < len(detail.text)),
    }


def card(listed: Listed, lexicon: Matcher, matching: set[int] | None) -> Payload:
    """A stored review, with the sentences that a filter does not match dimmed."""
    review = listed.review
    parts = [
        sentence(detail, lexicon) | {"dim": matching is not None and detail.id not in matching}
        for detail in listed.sentences
    ]
    cells = {
        name: str(cell)[:300] for name, cell in review.columns.items() if cell not in (None, "")
    }
    rating = None if review.rating is None else f"★ {review.rating:g}"
    facts = [review.date, rating, review.language, *(cells.get(name) for name in listed.groups)]
    return {
        "id": listed.id,
        "title": cells.get(listed.title or ""),
        "facts": [fact for fact in facts if fact],
        "cells": list(cells.items()),
        "text": review.text,
        "sentences": parts,
    }


def unsaved(review: Review) -> Payload:
    """A review that is in no project, to look at only."""
    parts = [
        {
            "start": s.start,
            "text": review.text[s.start : s.end],
            "targets": _spans(s.targets, s.start),
            "label": s.label and {"name": s.label, "sure": s.confidence},
        }
        for s in review.sentences
    ]
    return {"facts": [], "cells": [], "text": review.text, "sentences": parts}
