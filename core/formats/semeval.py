"""SemEval's XML: 2014's sentences with aspect terms, and 2016's reviews with opinions."""

import re
from collections.abc import Iterable, Iterator
from typing import BinaryIO
from xml.etree.ElementTree import Element, ParseError, SubElement, tostring

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from core import limits
from core.formats.entries import Entry, Labelling, Notes, Span
from core.formats.options import Options
from core.formats.source import Metered, Source
from core.formats.writing import note_losses, reviewed_sentences
from core.reviews import Review, Status
from core.spans import Example

_ILLEGAL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def recognises(source: Source) -> bool:
    return source.suffix == ".xml" or bool(
        re.match(r"<(\?xml|!DOCTYPE|sentences|Reviews)\b", source.head)
    )


def read(source: Source, notes: Notes, options: Options) -> Iterator[Entry]:
    number = 0
    for sentences in _groups(source):
        entry = Entry(number + 1, "", sentences=[])
        for sentence in sentences:
            number += 1
            text = sentence.findtext("text") or ""
            entry.text += " " * bool(entry.text)
            bounds = (len(entry.text), len(entry.text) + len(text))
            entry.text += text
            entry.sentences = [*(entry.sentences or ()), bounds]
            if sentence.get("outofscope", "").lower() != "true":
                spans = list(_spans(sentence, bounds[0], number, notes))
                entry.labellings.append(Labelling(spans, bounds=bounds))
        yield entry


def _spans(sentence: Element, start: int, row: int, notes: Notes) -> Iterator[Span]:
    for opinion in (*sentence.iter("aspectterm"), *sentence.iter("opinion")):
        quote = opinion.get("term", opinion.get("target", "NULL"))
        if quote == "NULL" and opinion.get("from", "0") == opinion.get("to", "0"):
            notes.add("opinion without a target", row)
        else:
            offsets = (start + int(opinion.attrib[edge]) for edge in ("from", "to"))
            yield Span(next(offsets), next(offsets), opinion.get("polarity") or "target", quote)


def _groups(source: Source) -> Iterator[list[Element]]:
    """Each review's sentences, or each sentence alone where there are no reviews."""
    path: list[Element] = []
    try:
        with source.open() as file:
            blank = len(start := file.read(1000)) - len(start.lstrip())
            file.seek(0)
            file.read(blank)  # The parser wants the declaration first.
            text = Metered(source, file)
            for event, element in iterparse(text, ("start", "end")):
                if event == "start":
                    element.tag = element.tag.rpartition("}")[2].lower()
                    element.attrib = {key.lower(): value for key, value in element.items()}
                    path.append(element)
                    if len(path) > limits.NESTING:
                        raise source.error(f"is nested over {limits.NESTING} levels deep")
                    if path[0].tag not in ("sentences", "reviews"):
                        raise source.error("is XML but not SemEval's. Save the reviews as CSV")
                    continue
                path.pop()
                if len(path) == 1:
                    yield list(element.iter("sentence"))
                    path[0].clear()
                    text.next_item()
    except DefusedXmlException:
        raise source.error("declares XML entities, which Risros refuses. Remove them") from None
    except ParseError as error:
        raise source.error(f"is not well-formed XML ({error}). Fix that place") from None


def write_2014(reviews: Iterable[Review], out: BinaryIO, notes: Notes) -> None:
    sentences = (
        _sentence(example, str(number), notes, "aspectTerm", "term")
        for number, example in enumerate(reviewed_sentences(reviews, notes), 1)
    )
    _document("sentences", sentences, out)


def write_2016(reviews: Iterable[Review], out: BinaryIO, notes: Notes) -> None:
    _document("Reviews", (_review(r, str(n), notes) for n, r in enumerate(reviews, 1)), out)


def _review(review: Review, name: str, notes: Notes) -> Element:
    note_losses(review, notes, columns=True)
    element = Element("Review", rid=name)
    holder = SubElement(element, "sentences")
    for number, sentence in enumerate(review.sentences):
        example = review.example(sentence)
        reviewed = sentence.status is Status.REVIEWED
        example = example if reviewed else Example(example.text)
        holder.append(_sentence(example, f"{name}:{number}", notes, "Opinion", "target"))
        if not reviewed:
            holder[-1].set("OutOfScope", "TRUE")
            notes.add(f"{sentence.status} sentence, written as out of scope")
    return element


def _sentence(example: Example, name: str, notes: Notes, tag: str, quote: str) -> Element:
    text, replaced = _ILLEGAL.subn("\ufffd", example.text)
    if replaced:
        notes.add("sentence with control characters, which XML cannot hold")
    element = Element("sentence", id=name)
    SubElement(element, "text").text = text
    holder = SubElement(element, f"{tag}s")
    for t in example.targets:
        place = {"from": str(t.start), "to": str(t.end)}
        SubElement(holder, tag, {quote: text[t.start : t.end], "polarity": t.polarity, **place})
    return element


def _document(root: str, elements: Iterable[Element], out: BinaryIO) -> None:
    out.write(f'<?xml version="1.0" encoding="UTF-8"?>\n<{root}>\n'.encode())
    for element in elements:
        # A parser reads a bare carriage return as a line feed, which would move the offsets.
        out.write(tostring(element, "unicode").replace("\r", "&#13;").encode() + b"\n")
    out.write(f"</{root}>\n".encode())
