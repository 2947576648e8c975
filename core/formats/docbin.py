"""spaCy's DocBin, with targets as entities."""

import zlib
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import BinaryIO

from core import limits
from core.formats.entries import Entry, Labelling, Notes, Span
from core.formats.options import Options
from core.formats.source import Source
from core.formats.writing import reviewed_sentences, tokens
from core.reviews import Review


def recognises(source: Source) -> bool:
    return source.suffix == ".spacy" or source.magic.startswith(b"\x78\x9c")


def read(source: Source, notes: Notes, options: Options) -> Iterator[Entry]:
    from core.spacy_alone import spacy

    _check_size(source)
    docs = spacy.tokens.DocBin().from_disk(source.path).get_docs(spacy.Vocab())
    for row, doc in enumerate(docs, 1):
        spans = [*doc.ents, *(span for group in doc.spans.values() for span in group)]
        entry = Entry(row, doc.text)
        if spans or doc.has_annotation("ENT_IOB"):
            found = [Span(span.start_char, span.end_char, span.label_) for span in spans]
            entry.labellings = [Labelling(found)]
        if doc.has_annotation("SENT_START", require_complete=True):
            entry.sentences = [(sentence.start_char, sentence.end_char) for sentence in doc.sents]
        yield entry


def _check_size(source: Source) -> None:
    unpacker, size = zlib.decompressobj(), 0
    with source.path.open("rb") as file:
        while block := file.read(1 << 14):
            if (size := size + len(unpacker.decompress(block))) > limits.WORKBOOK_BYTES:
                raise source.error(f"unpacks to over {limits.WORKBOOK_BYTES // 10**6} MB. Split it")


def write(reviews: Iterable[Review], out: BinaryIO, notes: Notes) -> None:
    from core.spacy_alone import spacy

    docs, vocab = spacy.tokens.DocBin(attrs=["ENT_IOB", "ENT_TYPE", "SENT_START"]), spacy.Vocab()
    for example in reviewed_sentences(reviews, notes):
        text = example.text
        words, spaces = [], []
        for (start, end), (after, _) in pairwise([*tokens(text, example.targets), (len(text), 0)]):
            words.append(text[start:end])
            spaces.append(text[end:after] == " ")
            if text[end:after] not in ("", " "):
                words.append(text[end:after])
                spaces.append(False)
        doc = spacy.tokens.Doc(vocab, words, spaces, sent_starts=[not n for n in range(len(words))])
        spans = [doc.char_span(t.start, t.end, t.polarity.value) for t in example.targets]
        doc.set_ents([span for span in spans if span is not None])
        docs.add(doc)
    out.write(docs.to_bytes())
