"""Prodigy's JSON Lines: a text, its spans, and whether they were accepted."""

from collections.abc import Iterable, Iterator
from typing import BinaryIO

from core.formats import jsonfile
from core.formats.entries import Entry, Labelling, Notes, Span
from core.formats.jsonfile import Item
from core.formats.options import Options
from core.formats.reviewtable import stored
from core.formats.source import Source
from core.formats.writing import passages, tokens
from core.reviews import Review, Status
from core.words import covering

_ANSWERS = {"accept": Status.REVIEWED, "ignore": Status.SKIPPED}

recognises = jsonfile.shaped(
    lambda item: (
        "text" in item
        and (isinstance(item.get("spans"), list) or item.get("answer") in (*_ANSWERS, "reject"))
    )
)


def read(source: Source, notes: Notes, options: Options) -> Iterator[Entry]:
    for row, item in jsonfile.items(source):
        entry = Entry(row, item["text"], stored(item.get("meta") or {}, options))
        if status := _ANSWERS.get(str(item.get("answer")).strip(" .").lower()):
            spans = item.get("spans") or () if status is Status.REVIEWED else ()
            found = [Span(s["start"], s["end"], s["label"], s.get("text")) for s in spans]
            entry.labellings = [Labelling(found, status, item.get("_annotator_id") or "")]
        elif item.get("spans"):
            notes.add("text whose spans were not accepted, left unreviewed", row)
        yield entry


def write(reviews: Iterable[Review], out: BinaryIO, notes: Notes) -> None:
    jsonfile.write_lines(_items(reviews, notes), out)


def _items(reviews: Iterable[Review], notes: Notes) -> Iterator[Item]:
    answers = {status: answer for answer, status in _ANSWERS.items()}
    for example, status, review in passages(reviews, notes):
        text, units = example.text, tokens(example.text, example.targets)
        item: Item = {"text": text, "meta": review.columns, "spans": []}
        item["tokens"] = [
            {"text": text[a:b], "start": a, "end": b, "id": n, "ws": text[b : b + 1].isspace()}
            for n, (a, b) in enumerate(units)
        ]
        for target in example.targets:
            inside = covering(units, target.start, target.end)
            item["spans"].append(
                {
                    "start": target.start,
                    "end": target.end,
                    "token_start": inside[0],
                    "token_end": inside[-1],
                    "label": target.polarity.upper(),
                }
            )
        if status in answers:
            item["answer"] = answers[status]
        yield item
