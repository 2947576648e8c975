"""Every format that Risros reads or writes. A new one is a module and a line here."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import BinaryIO

from core.errors import UserError
from core.formats import (
    archives,
    conll,
    docbin,
    doccano,
    hashed,
    labelstudio,
    native,
    norec,
    prodigy,
    results,
    reviewtable,
    semeval,
    setfit,
    tables,
)
from core.formats.assemble import assemble, assign_languages
from core.formats.dating import dated
from core.formats.entries import Entry, Notes
from core.formats.labels import Labels, UnknownLabels
from core.formats.options import Options
from core.formats.source import Source
from core.reviews import Review


@dataclass(frozen=True)
class Reader:
    title: str
    recognises: Callable[[Source], bool]
    read: Callable[..., Iterator[Entry]]
    """Takes a source, notes and options."""
    binary: bool = False
    """Whether it may be shown a workbook or Parquet, which have no text to look at."""


TABLE = Reader("table", lambda source: True, reviewtable.read, binary=True)
READERS = (
    Reader("spaCy DocBin", docbin.recognises, docbin.read),
    Reader("Risros JSON Lines", native.recognises, native.read),
    Reader("NoReC_fine JSON", norec.recognises, norec.read),
    Reader("Label Studio", labelstudio.recognises, labelstudio.read),
    Reader("Prodigy", prodigy.recognises, prodigy.read),
    Reader("doccano", doccano.recognises, doccano.read),
    Reader("SemEval XML", semeval.recognises, semeval.read),
    Reader("#### lines", hashed.recognises, hashed.read),
    Reader("CoNLL", conll.recognises, conll.read),
    Reader("SetFit ABSA", setfit.recognises, setfit.read, binary=True),
    TABLE,
)

Write = Callable[[Iterable[Review], BinaryIO, Notes, Sequence[str]], None]


@dataclass(frozen=True)
class Writer:
    title: str
    suffix: str
    write: Write
    """Its last argument names every column that the reviews have."""


def _free(write: Callable[[Iterable[Review], BinaryIO, Notes], None]) -> Write:
    """A writer that need not know the columns beforehand."""
    return lambda reviews, out, notes, columns: write(reviews, out, notes)


WRITERS = {
    "jsonl": Writer("Risros JSON Lines", ".jsonl", _free(native.write)),
    "xlsx": Writer("Excel, a row for each target", ".xlsx", results.write_xlsx),
    "csv": Writer("CSV, a row for each target", ".csv", results.write_csv),
    "parquet": Writer("Parquet, a row for each target", ".parquet", results.write_parquet),
    "conll": Writer("CoNLL with tabs", ".conll", _free(conll.write)),
    "conll-spaces": Writer(
        "CoNLL with spaces", ".conll", _free(partial(conll.write, separator=" "))
    ),
    "conll-boundaries": Writer(
        "CoNLL without polarity", ".conll", _free(partial(conll.write, polarity=False))
    ),
    "norec": Writer("NoReC_fine JSON", ".json", _free(norec.write)),
    "semeval14": Writer("SemEval-2014 XML", ".xml", _free(semeval.write_2014)),
    "semeval16": Writer("SemEval-2016 XML", ".xml", _free(semeval.write_2016)),
    "doccano": Writer("doccano", ".jsonl", _free(doccano.write)),
    "label-studio": Writer("Label Studio", ".json", _free(labelstudio.write)),
    "prodigy": Writer("Prodigy", ".jsonl", _free(prodigy.write)),
    "spacy": Writer("spaCy DocBin", ".spacy", _free(docbin.write)),
    "setfit": Writer("SetFit ABSA", ".jsonl", _free(setfit.write)),
}


def reader_of(source: Source) -> Reader:
    binary = archives.is_workbook(source) or tables.is_parquet(source)
    return next(r for r in READERS if (r.binary or not binary) and r.recognises(source))


def read(
    path: Path, notes: Notes, options: Options | None = None, name: str | None = None
) -> Iterator[tuple[int, Review]]:
    """Each review in a file, folder or archive, with its row.

    A fault can come to light after many reviews, so use none for good until the end is reached.
    """
    options, name = options or Options(), name or path.name
    labels = Labels(options.labels, notes)
    found = False
    for source in archives.files(path, name, notes):
        with source.blamed():
            reader, notes.last_row = reader_of(source), 0
            try:
                entries = dated(partial(reader.read, source, options=options), notes, options)
                for entry in assign_languages(entries, notes):
                    if options.text_only:
                        entry.labellings = []
                    if review := assemble(entry, labels, notes):
                        found = True
                        yield entry.row, review
            except UnicodeError:
                raise
            except (LookupError, OverflowError, TypeError, ValueError, AttributeError) as error:
                lack = f"lacks {error}" if isinstance(error, KeyError) else "has a wrong value"
                place = (
                    f"at or just after row {notes.last_row}"
                    if notes.last_row
                    else "in its first row"
                )
                raise source.error(
                    f"looks like {reader.title} but {lack} {place}. Fix it"
                ) from error
    if labels.unknown:
        raise UnknownLabels(labels.unknown)
    if not found:
        why = "".join(f" {line}." for line in notes.lines())
        raise UserError(f"{name} holds no reviews.{why} Choose a file with reviews in it.")
