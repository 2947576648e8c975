"""Commands that move reviews and annotations in and out."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Option, Typer

from core.errors import UserError
from risros.cli.shared import (
    Drop,
    File,
    Keep,
    LabelMap,
    ProjectName,
    Ray,
    Sheet,
    TextColumn,
    progress_bar,
    project_named,
    reading,
    say,
    say_notes,
)
from risros.files import replacing

commands = Typer()


@commands.command("import")
def import_(
    file: File,
    project: ProjectName,
    text: TextColumn = None,
    title: Annotated[str | None, Option(help="The column with titles, or '' for none.")] = None,
    date: Annotated[str | None, Option(help="The column with dates, or '' for none.")] = None,
    rating: Annotated[str | None, Option(help="The column with ratings, or '' for none.")] = None,
    keep: Keep = None,
    drop: Drop = None,
    sheet: Sheet = None,
    day_first: Annotated[
        bool | None, Option("--day-first/--month-first", help="How to read 03/04/2026.")
    ] = None,
    label: LabelMap = None,
    empty_is_reviewed: Annotated[
        bool, Option("--empty-is-reviewed", help="doccano: no labels means no targets.")
    ] = False,
    test: Annotated[bool, Option("--test", help="Only measure on it, never train.")] = False,
) -> None:
    """Load reviews or annotations, creating the project if needed."""
    from risros.importing import import_file

    options = replace(
        reading(text, sheet, keep, drop, label), title=title, date=date, rating=rating
    )
    options = replace(options, day_first=day_first, empty_is_reviewed=empty_is_reviewed)
    with progress_bar() as report:
        result = import_file(
            file, project, options, as_test=test, progress=lambda n: report(f"Read {n:,}", None)
        )
    say(result)
    say_notes(result.notes)


@commands.command("undo-import")
def undo_import(
    project: ProjectName,
    discard_annotations: Annotated[
        bool, Option("--discard-annotations", help="Even if its sentences were annotated since.")
    ] = False,
) -> None:
    """Remove what the project's latest import added."""
    from risros import importing

    found = project_named(project)
    if not (done := importing.imports(found)):
        raise UserError(f"{project} has no import to undo.")
    importing.undo(found, done[-1], discard_work=discard_annotations)
    say(f"Removed {done[-1].name}.")


@commands.command()
def export(
    project: ProjectName,
    form: Annotated[
        str | None,
        Option("--format", "-f", help="By default jsonl, or what the output's suffix suggests."),
    ] = None,
    output: Annotated[Path | None, Option("--output", "-o", help="Else standard output.")] = None,
) -> None:
    """Write the project's reviews and targets, without waiting for predictions."""
    from contextlib import nullcontext

    from risros import exporting

    found, form = project_named(project), form or exporting.format_for(output)
    if not output and form in ("xlsx", "parquet", "spacy") and sys.stdout.isatty():
        raise UserError(f"The {form} format is not text. Name a file with -o.")
    destination = replacing(output) if output else nullcontext(sys.stdout.buffer)
    with destination as out, progress_bar() as report:
        notes = exporting.export(found, form, out, report=report)
    say_notes(notes)


@commands.command()
def report(
    project: ProjectName,
    output: Annotated[Path, Option("--output", "-o", help="An .html or .xlsx file.")],
    ray: Ray = None,
) -> None:
    """Write the Insights report, predicting first what is missing."""
    from core.filters import Filter
    from risros import reporting
    from risros.cluster import connected

    found = project_named(project)
    with replacing(output) as out, progress_bar() as progress:
        with connected(ray) as cluster:
            reporting.bring_up_to_date(found, progress, cluster)
        progress("Writing", None)
        reporting.write(found, Filter(), out, workbook=output.suffix.lower() == ".xlsx")
    say(f"Wrote {output}.")
