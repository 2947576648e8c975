"""Who is acting, and what they may do. Whatever takes a project asks here first."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Concatenate

from core.errors import UserError
from core.projects import Project, Role
from db import members
from risros import home

Person = str | None
"""An email address. None is the operator, who has the data folder and so may do everything."""

type _ProjectFunction[**P, R] = Callable[Concatenate[Project, P], R]

NOBODY = ""

_ACTING: ContextVar[Person] = ContextVar("person")


def _operator() -> Person:
    return None


identify: Callable[[], Person] = _operator
"""A server with sign-in puts its own here."""


def person() -> Person:
    try:
        return _ACTING.get()
    except LookupError:
        return identify()


@contextmanager
def acting_as(who: Person) -> Iterator[None]:
    before = _ACTING.set(who)
    try:
        yield
    finally:
        _ACTING.reset(before)


def author(given: str) -> str:
    """Someone who has signed in answers under their address, whatever name they give."""
    return person() or given


def role_in(project: Project) -> Role | None:
    if (who := person()) is None:
        return Role.OWNER
    with home.read() as db:
        return members.roles_of(db, who).get(project.id)


def may(project: Project, role: Role) -> bool:
    own = role_in(project)
    return own is not None and own.includes(role)


def require(project: Project, role: Role) -> None:
    if not may(project, role):
        raise UserError(
            f"This is for the {role}s of {project.name}. Ask an owner to make you one in Settings."
        )


def require_entry() -> None:
    if person() == NOBODY:
        raise UserError("You are not signed in. Reload the page and sign in.")


def needs[**P, R](role: Role) -> Callable[[_ProjectFunction[P, R]], _ProjectFunction[P, R]]:
    """For a function whose first argument is a project."""

    def guard(function: _ProjectFunction[P, R]) -> _ProjectFunction[P, R]:
        @wraps(function)
        def guarded(project: Project, /, *arguments: P.args, **named: P.kwargs) -> R:
            require(project, role)
            return function(project, *arguments, **named)

        return guarded

    return guard


viewers, annotators, owners = needs(Role.VIEWER), needs(Role.ANNOTATOR), needs(Role.OWNER)
