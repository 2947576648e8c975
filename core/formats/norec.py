"""NoReC_fine JSON, also used by OpeNER and MultiBooked: sentences with full opinions."""

from collections.abc import Iterable, Iterator
from typing import BinaryIO

from core.formats import jsonfile
from core.formats.entries import Entry, Notes, Span, labelled_sentence
from core.formats.labels import overall_of
from core.formats.options import Options
from core.formats.source import Source
from core.formats.writing import reviewed_sentences
from core.reviews import Review

recognises = jsonfile.shaped(lambda item: "text" in item and isinstance(item.get("opinions"), list))


def read(source: Source, notes: Notes, options: Options) -> Iterator[Entry]:
    for row, item in jsonfile.items(source):
        spans = []
        for opinion in item["opinions"]:
            quotes, offsets = opinion["Target"]
            if not offsets:
                notes.add("opinion without a target", row)
            elif not opinion.get("Polarity"):
                notes.add("opinion without a polarity, left out", row)
            else:
                if len(offsets) > 1:
                    notes.add("target in several parts, each kept as a target", row)
                for quote, offset in zip(quotes, offsets, strict=True):
                    start, end = map(int, offset.split(":"))
                    spans.append(Span(start, end, opinion["Polarity"], quote))
        label = overall_of(filter(None, (opinion.get("Polarity") for opinion in item["opinions"])))
        yield labelled_sentence(row, item["text"], spans, label)


def write(reviews: Iterable[Review], out: BinaryIO, notes: Notes) -> None:
    sentences = (
        {
            "sent_id": str(number),
            "text": example.text,
            "opinions": [
                {
                    "Source": [[], []],
                    "Target": [[example.text[t.start : t.end]], [f"{t.start}:{t.end}"]],
                    "Polar_expression": [[], []],
                    "Polarity": t.polarity.title(),
                    "Intensity": None,
                }
                for t in example.targets
            ],
        }
        for number, example in enumerate(reviewed_sentences(reviews, notes), 1)
    )
    jsonfile.write_list(sentences, out)
