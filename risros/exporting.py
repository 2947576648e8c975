"""Writing a project's reviews in any format."""

from functools import partial
from pathlib import Path
from typing import BinaryIO

from core.errors import UserError
from core.filters import Filter
from core.formats.entries import Notes
from core.formats.registry import WRITERS
from core.progress import Report, silent
from core.projects import Project
from db import predictions, reviews
from db.scope import Scope
from risros import access, home, models, projects, sample


@access.viewers
def export(
    project: Project,
    form: str,
    out: BinaryIO,
    chosen: Filter | None = None,
    report: Report = silent,
) -> Notes:
    """Write the matching reviews as they stand, and say what the file lacks."""
    if form not in WRITERS:
        raise UserError(f"Unknown format {form}. Use {', '.join(WRITERS)}.")
    notes = Notes()
    with home.read() as db:
        scope = Scope(db, project, chosen)
        if missing := predictions.missing(db, scope):
            notes.counts["sentence whose prediction is still missing"] = missing
        if older := projects.summary(project).older:
            notes.counts["prediction in the project that an older version made"] = older
        WRITERS[form].write(
            reviews.stream(db, scope, partial(report, "Writing")), out, notes, scope.columns
        )
    return notes


def export_transformers(
    model: str, project: Project | None, folder: Path, report: Report = silent
) -> None:
    """Write a model as a token-classification folder, best on text like the project's."""
    from core.tagger.export import save_transformers

    tagger = models.adapter_tagger(model, report)
    report("Exporting", 0)
    save_transformers(tagger, sample.typical_sentences(project, 400), folder)


def format_for(path: Path | None) -> str:
    """The first format with the file's suffix, else JSON Lines."""
    suffix = path.suffix.lower() if path else ""
    return next((name for name, writer in WRITERS.items() if writer.suffix == suffix), "jsonl")
