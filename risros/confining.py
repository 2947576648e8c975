"""Keeping people who have signed in from making the server read its own files."""

import os
import re
from collections.abc import Collection, Iterable
from pathlib import Path

from core import starters
from core.errors import UserError
from core.projects import Project
from core.systems import MODULES
from risros import access, home

_PLAIN = re.compile(r"\w[\w.+ -]{0,99}(/\w[\w.-]{0,99})?")
"""A setting's value, or a Hugging Face model's name."""


def check(
    names: Iterable[str], project: Project | None = None, set_up: Collection[str] = ()
) -> None:
    """Refuse any that could be a path, but for the project's uploads and what is `set_up`."""
    if access.person() is None:
        return
    for name in names:
        if name in (*starters.ENCODERS, *MODULES, *set_up) or _is_uploaded(name, project):
            continue
        if not _PLAIN.fullmatch(name) or os.path.lexists(name):
            raise refusal(name)


def refusal(name: str) -> UserError:
    """The same whether or not there is such a file."""
    return UserError(
        f"'{name}' is none of your projects or uploads, and this server reads no typed paths. "
        "Upload the file, or name a model on Hugging Face."
    )


def _is_uploaded(name: str, project: Project | None) -> bool:
    path = Path(name)
    return bool(
        project and ".." not in path.parts and path.is_relative_to(home.uploads_of(project))
    )
