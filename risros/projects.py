"""Creating, finding, changing and deleting projects."""

import os
import shutil
from dataclasses import asdict, dataclass
from hashlib import sha256
from pathlib import Path

from sqlalchemy import Connection

from core import starters
from core.errors import UserError
from core.projects import MOST_LABELS, Job, Preferences, Project, Role
from core.reviews import Status
from db import batches, jobs, members, predictions, projects, reviews
from db.scope import Scope
from risros import access, caches, home
from risros.files import replacing, safe_name

ABANDONED_AFTER = 3_600
"""Seconds of silence after which a hidden batch is taken for a dead import's."""

_STARTED_BY = dict.fromkeys(("predict", "update", "index", "group"), Role.VIEWER)
_STARTED_BY |= dict.fromkeys(("audit", "propose", "translate-lexicon"), Role.ANNOTATOR)


@dataclass(frozen=True)
class Summary:
    reviews: int
    sentences: int
    reviewed: int
    skipped: int
    predicted: int
    current: int
    """Sentences predicted by the active version."""

    @property
    def older(self) -> int:
        return self.predicted - self.current


def default_model() -> str:
    return os.environ.get("RISROS_MODEL") or starters.DEFAULT


def every() -> list[Project]:
    """Those that the person is in. To them, there are no others."""
    with home.read() as db:
        found = projects.every(db)
        if (who := access.person()) is None:
            return found
        roles = members.roles_of(db, who)
    return [project for project in found if project.id in roles]


def find(name: str) -> Project | None:
    with home.read() as db:
        found = projects.named(db, name.strip())
    return found if found and access.role_in(found) else None


def named(name: str) -> Project:
    if project := find(name):
        return project
    known = ", ".join(project.name for project in every())
    cure = f"The projects are: {known}." if known else "Import a file to create one."
    raise UserError(f"There is no project called {name}. {cure}")


def reloaded(db: Connection, project: Project) -> Project:
    """The project as it is now."""
    if found := projects.with_id(db, project.id):
        return found
    raise UserError(f"The project {project.name} has been deleted. Choose another.")


def owner(db: Connection, job: Job) -> Project:
    if found := projects.with_id(db, job.project_id or 0):
        return found
    raise UserError("The job's project has been deleted.")


def checked_name(name: str) -> str:
    if not 0 < len(name.strip()) <= 100 or not name.strip().isprintable():
        raise UserError("Give the project a name of 1 to 100 characters, on one line.")
    if access.person() and Path(name.strip()).is_absolute():  # A recipe would take it for a file.
        raise UserError("A project's name cannot be a path. Start it with a letter.")
    return name.strip()


def create(name: str) -> Project:
    with home.write() as db:
        return add(db, name)


def add(db: Connection, name: str) -> Project:
    """Whoever creates a project owns it."""
    access.require_entry()
    project = projects.create(db, unused(db, name), default_model())
    if who := access.person():
        members.put(db, project, who, Role.OWNER)
    return project


@access.owners
def rename(project: Project, name: str) -> None:
    with home.write() as db:
        if name.strip() != project.name:
            projects.update(db, project, name=unused(db, name))


def check_unused(name: str) -> None:
    with home.read() as db:
        unused(db, name)


@access.annotators
def keep(project: Project, name: str, content: bytes) -> Path:
    """Store an uploaded file for a job or a version to read. It goes when the project does."""
    path = home.uploads_of(project) / sha256(content).hexdigest()[:16] / safe_name(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as out:
        out.write(content)
    return path


def unused(db: Connection, name: str) -> str:
    if projects.named(db, name := checked_name(name)):
        raise UserError(f"There is already a project called {name}. Choose another name.")
    return name


@access.owners
def prefer(project: Project, preferences: Preferences) -> None:
    labels = preferences.labels
    if not 2 <= len({label.casefold() for label in labels}) == len(labels) <= MOST_LABELS:
        raise UserError(f"Give 2 to {MOST_LABELS} sentence labels that differ, parted by commas.")
    with home.write() as db:
        old = reloaded(db, project).preferences
        if (preferences.neutral, set(labels)) != (old.neutral, set(old.labels)):
            predictions.expire(db, Scope(db, project))
            jobs.predict_anew(db, project)
        projects.update(db, project, preferences=asdict(preferences))
        projects.touch(db, project)


@access.owners
def delete(project: Project) -> None:
    """Remove the project with its reviews, annotations and models, and experiments on it."""
    with home.write() as db:
        for batch in batches.every(db, project):
            batches.withdraw(db, batch.id)
        projects.delete(db, project)
    shutil.rmtree(home.models_of(project), ignore_errors=True)
    for uses in home.experiments().glob(f"*/{home.USES}"):
        if project.key in uses.read_text().split():
            with home.write() as db:
                jobs.cancel(db, None, "experiment", uses.parent.name)
            shutil.rmtree(uses.parent)
    caches.clear()
    home.database().delete_from_copies(project.key)
    erase_hidden()  # Last, since it is slow, and the worker finishes it after a crash.
    home.database().empty_log()


def erase_hidden() -> None:
    """Delete what undone and dead imports left, in short transactions."""
    with home.read() as db:
        hidden = batches.abandoned(db, ABANDONED_AFTER)
    for batch in hidden:
        more = True
        while more:
            with home.write() as db:
                more = batches.erase_some(db, batch)


@access.viewers
def summary(project: Project) -> Summary:
    with home.read() as db:
        return _summary(project, projects.changes(db, project))


@caches.kept(64)
def _summary(project: Project, changes: int) -> Summary:
    with home.read() as db:
        scope = Scope(db, project)
        return Summary(
            reviews.count(db, scope),
            reviews.sentence_count(db, scope),
            reviews.sentence_count(db, scope, Status.REVIEWED),
            reviews.sentence_count(db, scope, Status.SKIPPED),
            predicted=predictions.count(db, scope),
            current=predictions.count(db, scope, project.version),
        )


@access.viewers
def current_jobs(project: Project) -> dict[str, Job]:
    with home.read() as db:
        return jobs.current(db, project)


def start_job(project: Project, kind: str) -> None:
    access.require(project, _STARTED_BY.get(kind, Role.OWNER))
    with home.write() as db:
        jobs.add(db, reloaded(db, project), kind)


def cancel_job(project: Project, kind: str) -> None:
    access.require(project, _STARTED_BY.get(kind, Role.OWNER))
    with home.write() as db:
        jobs.cancel(db, project, kind)
