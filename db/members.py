"""People's roles in projects."""

import sqlalchemy as sa

from core.projects import Project, Role
from db.tables import members


def every(db: sa.Connection, project: Project) -> dict[str, Role]:
    query = sa.select(members.c.email, members.c.role).filter_by(project_id=project.id)
    return {email: Role(role) for email, role in db.execute(query.order_by(members.c.email))}


def roles_of(db: sa.Connection, email: str) -> dict[int, Role]:
    """By project id."""
    query = sa.select(members.c.project_id, members.c.role).filter_by(email=email)
    return {project: Role(role) for project, role in db.execute(query)}


def put(db: sa.Connection, project: Project, email: str, role: Role | None) -> None:
    key = {"project_id": project.id, "email": email}
    db.execute(members.delete().filter_by(**key))
    if role:
        db.execute(members.insert(), key | {"role": role})
