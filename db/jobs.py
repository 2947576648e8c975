"""Jobs for the worker, kept as rows so that none is lost when a process dies."""

import time
from typing import Any

import sqlalchemy as sa

from core.projects import LAB_JOBS, Job, JobState, Project
from db.tables import jobs

_OPEN = jobs.c.state.in_([JobState.QUEUED, JobState.RUNNING])


def _select(db: sa.Connection, *conditions: sa.ColumnElement[bool]) -> list[Job]:
    rows = db.execute(jobs.select().where(*conditions).order_by(jobs.c.id)).mappings()
    return [Job(**{**row, "state": JobState(row["state"])}) for row in rows]


def _like(project: Project | None, kind: str, argument: str | None) -> sa.ColumnElement[bool]:
    """A project has one job of a kind. Those of no project differ by their argument."""
    owner = jobs.c.project_id == project.id if project else jobs.c.argument == argument
    return owner & (jobs.c.kind == kind)


def add(db: sa.Connection, project: Project | None, kind: str, argument: str | None = None) -> None:
    """Queue a job in place of any like it. One that is running stops at its next report."""
    db.execute(jobs.delete().where(_like(project, kind, argument)))
    values = {"project_id": project and project.id, "kind": kind, "argument": argument}
    db.execute(jobs.insert(), values | {"state": JobState.QUEUED, "heartbeat": time.time()})


def predict_anew(db: sa.Connection, project: Project) -> None:
    """The model or its labels have changed, which also ends an update to the earlier ones."""
    add(db, project, "predict")
    cancel(db, project, "update")


def unfinished(db: sa.Connection, *, lab: bool) -> list[Job]:
    """Those for the Lab's worker, or those for the other."""
    return _select(db, _OPEN, jobs.c.kind.in_(LAB_JOBS) if lab else jobs.c.kind.not_in(LAB_JOBS))


def experiments(db: sa.Connection) -> dict[str | None, Job]:
    return {job.argument: job for job in _select(db, jobs.c.kind == "experiment")}


def current(db: sa.Connection, project: Project) -> dict[str, Job]:
    """The latest job of each kind."""
    return {job.kind: job for job in _select(db, jobs.c.project_id == project.id)}


def update(db: sa.Connection, job: Job, **values: Any) -> bool:
    """Change a job and beat its heart. False if it has been cancelled or replaced."""
    change = jobs.update().where(jobs.c.id == job.id, _OPEN)
    return bool(db.execute(change.values(heartbeat=time.time(), **values)).rowcount)


def cancel(
    db: sa.Connection, project: Project | None, kind: str, argument: str | None = None
) -> None:
    change = jobs.update().where(_like(project, kind, argument), _OPEN)
    db.execute(change.values(state=JobState.CANCELLED))
