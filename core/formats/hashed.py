"""The two research formats that put `####` between a sentence and its labels."""

import re
from collections.abc import Iterator
from itertools import groupby

from core.formats.entries import Entry, Notes, Span, labelled_sentence
from core.formats.labels import overall_of
from core.formats.options import Options
from core.formats.source import Source
from core.words import words

# M-ABSA looks like Python, but leaves the apostrophes inside its terms unescaped.
_TRIPLE = re.compile(
    r"""[\[(]\s*['"](.{0,500}?)['"],\s*['"]([^'"]*)['"],\s*['"](\w+)['"]\s*[\]),]"""
)
_TAGGED = re.compile(r"(.*)=(O|T-\w+)")


def recognises(source: Source) -> bool:
    return bool(re.match(r"[^\r\n]*####(\[|\S+=(O|T-\w+)\b)", source.head))


def read(source: Source, notes: Notes, options: Options) -> Iterator[Entry]:
    for number, line in source.numbered_lines():
        text, hashes, labels = line.rpartition("####")
        if not hashes:
            raise source.error("has no #### between the sentence and its labels", number)
        if re.match(r"\s*\[(?!=)", labels):
            polarities = [polarity for *_, polarity in triples(labels)]
            label = overall_of(polarities) if polarities else None
            yield labelled_sentence(number, text, _from_terms(text, labels, number, notes), label)
            continue
        tagged = [_TAGGED.fullmatch(item) for item in labels.split()]
        if not all(tagged):
            raise source.error("has a word without a tag such as =O or =T-POS", number)
        pairs = [(match[1], match[2]) for match in tagged if match]
        yield labelled_sentence(number, text, _from_tags(text, pairs))


def triples(labels: str) -> list[tuple[str, str, str]]:
    """The term, category and polarity of each opinion."""
    return [(term.strip(), category, label) for term, category, label in _TRIPLE.findall(labels)]


def _from_terms(text: str, labels: str, row: int, notes: Notes) -> list[Span]:
    spans = []
    starts, ends = ({word[side] for word in words(text)} for side in (0, 1))
    for term, _, label in triples(labels):
        if term == "NULL":
            notes.add("opinion without a target", row)
            continue
        pattern = r"\s*".join(map(re.escape, term.replace(" ", "")))
        found = [match.span() for match in re.finditer(pattern, text, re.IGNORECASE)]
        found.sort(key=lambda span: span[0] not in starts or span[1] not in ends)
        spans.append(Span(*found[0], label) if found else Span(0, 0, label, term))
    return spans


def _from_tags(text: str, pairs: list[tuple[str, str]]) -> list[Span]:
    """Find the words in the sentence. The tagged copy drops and respells punctuation."""
    placed, at = [], 0
    for word, tag in pairs:
        letters = re.findall(r"\w", word)
        if found := letters and re.compile(r"\W*".join(letters), re.IGNORECASE).search(text, at):
            placed.append((*found.span(), tag))
            at = found.end()
        elif tag == "O":
            placed.append((at, at, tag))
    spans = []
    for tag, group in groupby(placed, key=lambda word: word[2]):
        if tag != "O":
            run = list(group)
            spans.append(Span(run[0][0], run[-1][1], tag))
    return spans
