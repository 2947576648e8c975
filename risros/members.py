"""Who has which role in a project."""

import re

from core.errors import UserError
from core.projects import Project, Role
from db import members
from risros import access, home, projects


@access.viewers
def every(project: Project) -> dict[str, Role]:
    with home.read() as db:
        return members.every(db, project)


@access.owners
def give(project: Project, email: str, role: Role | None) -> None:
    """With no role, take the person out of the project. Their annotations stay."""
    email = email.strip().lower()
    if not re.fullmatch(r"[^@\s,]{1,64}@[^@\s,]{1,255}", email):
        raise UserError("Give the email address that the person signs in with, one at a time.")
    with home.write() as db:
        members.put(db, projects.reloaded(db, project), email, role)
        if access.person() and Role.OWNER not in members.every(db, project).values():
            raise UserError("A project needs an owner. Make someone else one first.")
