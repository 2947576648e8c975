"""CoNLL: a word and its BIO tag on each line, and a blank line after each sentence."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, groupby
from typing import BinaryIO

from core.formats.entries import Entry, Notes, Span, labelled_sentence
from core.formats.options import Options
from core.formats.source import Source
from core.formats.writing import reviewed_sentences, tokens
from core.reviews import Review
from core.scoring import bio_tags

_ROW = re.compile(r"\s*(\S+)\s(?:.*\s)?(O|[BIESLU](?:[-_]\S+)?)\s*")
_COMMENT = re.compile(r"#|-DOCSTART-")


def recognises(source: Source) -> bool:
    if source.suffix == ".conll":
        return True
    lines = [line for line in source.head.splitlines()[:200] if line.strip()]
    rows = [row for line in lines if (row := _ROW.fullmatch(line))]
    rest = [line for line in lines if not _ROW.fullmatch(line) and not _COMMENT.match(line)]
    return len(rows) > 10 * len(rest) and sum(row[2] == "O" for row in rows) * 4 > len(rows)


def read(source: Source, notes: Notes, options: Options) -> Iterator[Entry]:
    for blank, lines in groupby(enumerate(source.lines(), 1), lambda line: line[1].isspace()):
        if blank:
            continue
        rows = []
        for number, line in lines:
            if (row := _ROW.fullmatch(line)) and row[1] != "-DOCSTART-":
                rows.append((number, row[1], row[2]))
            elif not _COMMENT.match(line):
                raise source.error("is not a word and a tag such as O or B-positive", number)
        if rows:
            yield labelled_sentence(rows[0][0], *_sentence((word, tag) for _, word, tag in rows))


def _sentence(rows: Iterable[tuple[str, str]]) -> tuple[str, list[Span]]:
    text, is_open = "", False
    spans: list[Span] = []
    for word, tag in rows:
        start = len(text)
        text += word + " "
        label = tag[2:] or "target"
        if tag[0] in "IEL" and is_open and spans[-1].label == label:
            spans[-1] = spans[-1]._replace(end=len(text) - 1)
        elif tag != "O":
            spans.append(Span(start, len(text) - 1, label))
        is_open = tag[0] in "BI"
    return text[:-1], spans


def write(
    reviews: Iterable[Review],
    out: BinaryIO,
    notes: Notes,
    separator: str = "\t",
    polarity: bool = True,
) -> None:
    for example in reviewed_sentences(reviews, notes):
        units = tokens(example.text, example.targets)
        tags = bio_tags(units, example.targets, polarity=polarity)
        rows = (
            f"{example.text[start:end]}{separator}{tag}\n"
            for (start, end), tag in zip(units, tags, strict=True)
        )
        out.write("".join(chain(rows, "\n")).encode())
        for _ in () if polarity else example.targets:
            notes.add("polarity left out")
