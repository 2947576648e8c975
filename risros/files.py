"""Naming and writing files safely."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from core.errors import UserError


def safe_name(name: str) -> str:
    """An uploaded file's name as one that stays in its folder, on any system."""
    return re.sub(r"[^\w. +-]", "_", name)[-60:].strip(". ") or "upload"


@contextmanager
def disk_errors() -> Iterator[None]:
    """For work that writes files of its own."""
    try:
        yield
    except OSError as error:
        place = f" at {error.filename}" if error.filename else ""
        raise UserError(
            f"{error.strerror or type(error).__name__}{place}. "
            "Check the path, the permissions and the free disk space, then try again."
        ) from error


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is whole."""
    special = path.exists() and not path.is_file()  # Such as /dev/stdout.
    partial = path if special else path.with_name(f"{path.name}.partial")
    try:
        with partial.open("wb") as out:
            yield out
        if not special:
            partial.replace(path)
    except OSError as error:
        raise UserError(
            f"Cannot write {path}: {error.strerror}. Free some space, or choose another place."
        ) from error
    finally:
        if not special:
            partial.unlink(missing_ok=True)
