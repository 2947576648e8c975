"""Importing a file into a project, all or nothing, and undoing that."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import islice
from pathlib import Path

from sqlalchemy import Connection

from core.errors import UserError
from core.formats import registry
from core.formats.columns import guess
from core.formats.entries import Notes
from core.formats.options import Options
from core.projects import MOST_LABELS, Batch, Preferences, Project, Role
from core.reviews import Annotation, Cell, Review, Sentence
from core.spans import OVERALL, Example
from db import annotations, batches, jobs, projects, reviews, search
from db.scope import Scope
from risros import access, home
from risros.duplicates import Twins, identified
from risros.projects import add, checked_name, erase_hidden


@dataclass(frozen=True)
class Imported:
    project: Project
    added: int
    labelled: int
    notes: Notes

    def __str__(self) -> str:
        labels = f" and {self.labelled:,} annotated sentence{'s' * (self.labelled != 1)}"
        return (
            f"Added {self.added:,} review{'s' * (self.added != 1)}{labels * bool(self.labelled)}."
        )


def import_file(
    path: Path,
    project_name: str,
    options: Options | None = None,
    *,
    name: str | None = None,
    as_test: bool = False,
    progress: Callable[[int], None] | None = None,
) -> Imported:
    """Add what is new in the file, creating the project if need be. `progress` counts reviews."""
    name, notes, options = name or path.name, Notes(), options or Options()
    rows = registry.read(path, notes, options, name)
    return import_reviews(
        rows, project_name, name, notes, title=options.title, as_test=as_test, progress=progress
    )


def import_reviews(
    rows: Iterator[tuple[int, Review]],
    project_name: str,
    name: str,
    notes: Notes,
    *,
    origin: str = "import",
    title: str | None = None,
    as_test: bool = False,
    progress: Callable[[int], None] | None = None,
) -> Imported:
    """`title` is the column of titles, which is guessed if None."""
    run = _Import(checked_name(project_name), name, as_test, origin, notes)
    try:
        for seen, chunk in _chunks(rows, notes):
            run.add(chunk)
            if progress:
                progress(seen)
        return run.publish(title)
    except BaseException:
        with home.write() as db:
            batches.withdraw(db, run.batch)
        raise
    finally:
        erase_hidden()


_CHUNK = 500
"""Reviews in one transaction, for which a save may have to wait."""

Placed = tuple[str, Review]
"""A review and where in the input it is."""


def _chunks(rows: Iterator[tuple[int, Review]], notes: Notes) -> Iterator[tuple[int, list[Placed]]]:
    seen = 0
    while chunk := [(notes.place(row), review) for row, review in islice(rows, _CHUNK)]:
        yield (seen := seen + len(chunk)), chunk


class _Import:
    def __init__(
        self, project_name: str, name: str, as_test: bool, origin: str, notes: Notes
    ) -> None:
        self._project_name, self._origin, self._notes = project_name, origin, notes
        self._labels: set[str] = set()
        with home.write() as db:
            project = self._existing(db)
            self.batch = batches.begin(db, name, as_test)
            self._twins = Twins(Scope(db, project) if project else None)
        self._header: dict[str, None] = {}
        self._added = self._labelled = 0
        self._sample: list[dict[str, Cell]] = []
        self._for_old_reviews: list[tuple[int, Annotation]] = []

    def add(self, chunk: Sequence[Placed]) -> None:
        marked = [identified(review) for _, review in chunk]
        with home.read() as db:
            twins = self._twins.find(db, marked)
            old = {twin: placed for twin, placed in zip(twins, chunk, strict=True) if twin}
            self._carry_labels(db, old)
        new = [item for item, twin in zip(marked, twins, strict=True) if not twin]
        for review, _, _ in new:
            if not review.columns.keys() <= self._header.keys():
                self._header |= dict.fromkeys(review.columns)
            for sentence in review.sentences:
                if sentence.annotations:
                    self._labelled += 1
                    self._labels.update(a.label for a in sentence.annotations if a.label)
        self._added += len(new)
        self._sample = self._sample or [review.columns for review, _, _ in new]
        with home.write() as db:
            batches.update(db, self.batch, columns=list(self._header))
            if new:
                batches.add(db, self.batch, new, list(self._header), self._origin)

    def _carry_labels(self, db: Connection, old: dict[int, Placed]) -> None:
        """A review that the project has may still bring annotations that it lacks."""
        for place, _ in old.values():
            self._notes.add("review already in the project", place)
        labelled = [at for at, (_, r) in old.items() if any(s.annotations for s in r.sentences)]
        bounds = reviews.sentence_bounds(db, labelled)
        history = annotations.of_sentences(db, [s[0] for at in labelled for s in bounds[at]])
        for at in labelled:
            place, review = old[at]
            stored = {(start, end): sentence for sentence, start, end in bounds[at]}
            for sentence in review.sentences:
                if own := stored.get((sentence.start, sentence.end)):
                    self._for_old_reviews += [(own, a) for a in _unknown(sentence, history[own])]
                elif sentence.annotations:
                    self._notes.add("labels of a sentence cut otherwise here, left out", place)

    def publish(self, title: str | None) -> Imported:
        layout = guess(self._sample, text="")
        title = (layout.title if title is None and layout else title) or None
        groups = layout.groups if layout else ()
        with home.write() as db:
            project = self._existing(db) or self._create(db)
            labelled = self._labelled + len({at for at, _ in self._for_old_reviews})
            if self._added or labelled:
                batches.annotate(db, self.batch, self._for_old_reviews, self._origin)
                counts = {
                    "added": self._added,
                    "labelled": labelled,
                    "title": title,
                    "groups": groups,
                }
                notes = self._notes.lines(Notes.ROWS_KEPT)
                batches.update(db, self.batch, project_id=project.id, notes=notes, **counts)
                projects.touch(db, project)
                jobs.add(db, project, "predict")
                search.index_if_due(db, project)
            else:
                batches.withdraw(db, self.batch)
        return Imported(project, self._added, labelled, self._notes)

    def _existing(self, db: Connection) -> Project | None:
        access.require_entry()
        project = projects.named(db, self._project_name)
        if project and not access.may(project, Role.OWNER):
            raise UserError(f"Only its owners may load into {project.name}. Choose a new name.")
        return project

    def _create(self, db: Connection) -> Project:
        """A file with sentence labels of its own gives them to its new project."""
        project = add(db, self._project_name)
        if not self._labels <= set(OVERALL) and 2 <= len(self._labels) <= MOST_LABELS:
            project = replace(project, preferences=Preferences(labels=(*sorted(self._labels),)))
            projects.update(db, project, preferences=asdict(project.preferences))
        return project


def _unknown(sentence: Sentence, history: Sequence[Annotation]) -> list[Annotation]:
    """Those of the file's answers never given before. An old one must not undo a correction."""
    known = {
        (old.status, old.targets, author, label)
        for old in history
        for author in (old.author, "")
        for label in (old.label, None, old.label or Example("", old.targets).implied_label())
    }
    return [
        a for a in sentence.annotations if (a.status, a.targets, a.author, a.label) not in known
    ]


@access.viewers
def imports(project: Project) -> list[Batch]:
    with home.read() as db:
        return batches.every(db, project)


def later_work(batch: Batch) -> int:
    """How many sentences of the import have been annotated since."""
    with home.read() as db:
        return batches.later_work(db, batch.id)


@access.owners
def undo(project: Project, batch: Batch, *, discard_work: bool = False) -> None:
    """Remove what an import added."""
    with home.write() as db:
        if (work := batches.later_work(db, batch.id)) and not discard_work:
            raise UserError(
                f"{work:,} sentences of {batch.name} have been annotated since it was imported. "
                "Export them first, then add --discard-annotations."
            )
        batches.withdraw(db, batch.id)
        search.reset(db, project)
        projects.touch(db, project)
    erase_hidden()


@access.owners
def delete_review(project: Project, review: int) -> None:
    with home.write() as db:
        reviews.delete(db, Scope(db, project), review)
        projects.touch(db, project)
