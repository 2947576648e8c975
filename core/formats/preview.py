"""A look at a file before it is imported."""

from collections import Counter
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path

from core.errors import UserError
from core.formats import archives, registry, reviewtable, tables, workbook
from core.formats.columns import SAMPLE, Layout, guess
from core.formats.entries import Notes
from core.formats.labels import UnknownLabels
from core.formats.options import Options
from core.formats.values import AmbiguousDates
from core.reviews import Review

SHOWN = 8


@dataclass(frozen=True)
class Shape:
    """What kind of file it is and, for a table, how it would be read."""

    kind: str
    sheets: list[str] = field(default_factory=list)
    sheet: str | None = None
    columns: list[str] = field(default_factory=list)
    layout: Layout | None = None


@dataclass(frozen=True)
class Trial:
    """The first reviews as they would be stored, and what has to be asked first."""

    reviews: list[Review]
    unknown_labels: Counter[str] = field(default_factory=Counter)
    date_question: str | None = None


def shape(path: Path, name: str, options: Options) -> Shape:
    """Of a folder or an archive, the first file's."""
    notes = Notes()
    for source in archives.files(path, name, notes):
        with source.blamed():
            reader = registry.reader_of(source)
            if reader is not registry.TABLE:
                return Shape(reader.title)
            sheets = workbook.sheets(source) if archives.is_workbook(source) else []
            sheet = options.sheet or reviewtable.best_sheet(source)
            rows = [row for _, row in islice(tables.rows(source, notes, sheet), SAMPLE)]
            columns = list(dict.fromkeys(column for row in rows for column in row))
            layout = guess(rows, questions=notes.questions)
            return Shape(reader.title, sheets, sheet, columns, layout)
    raise UserError(f"{name} holds no file that Risros reads. Pack CSV, XLSX, JSON or text files.")


def trial(path: Path, name: str, options: Options, whole: bool) -> Trial:
    """Read the start of the file, or with `whole` all of it, to find every label."""
    reviews: list[Review] = []
    try:
        for _, review in islice(
            registry.read(path, Notes(), options, name), None if whole else 200
        ):
            if len(reviews) < SHOWN:
                reviews.append(review)
    except UnknownLabels as error:
        return Trial(reviews, unknown_labels=error.counts)
    except AmbiguousDates as error:
        undated = trial(path, name, replace(options, date=""), whole)
        return replace(undated, date_question=error.question)
    return Trial(reviews)
