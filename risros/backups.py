"""A whole project as one file: a zip of an SQLite database that holds only it, and its models.

So an old backup opens by the same migrations as an old database.
"""

import errno
import shutil
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from alembic.util import CommandError
from sqlalchemy import Connection
from sqlalchemy.exc import SQLAlchemyError

from core.errors import UserError
from core.formats.source import BADLY_PACKED
from core.progress import Report, silent
from core.projects import Project
from db import copying, jobs, sqlite
from db import projects as stored
from db.database import Database
from risros import access, home, projects

_DATABASE, _MODELS = "project.db", "models"


@access.owners
def backup(project: Project, out: BinaryIO, report: Report = silent) -> None:
    """The project as it is at this moment, whatever is saved meanwhile."""
    with (
        _scratch() as folder,
        zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        with _opened(folder / _DATABASE) as alone, home.read() as db:
            sqlite.hasten(alone.engine)
            project = projects.reloaded(db, project)
            adopt = partial(_adopt, project, project.name)
            copying.copy(db, project, alone, adopt, partial(report, "Copying"))
        report("Packing", 1)
        archive.write(folder / _DATABASE, _DATABASE)
        for file in sorted((models := home.models_of(project)).rglob("*")):
            if file.is_file() and file.suffix != ".partial":
                archive.write(file, f"{_MODELS}/{file.relative_to(models).as_posix()}")


def restore(file: Path, name: str | None = None, report: Report = silent) -> Project:
    """Add the backup as a new project, whole or not at all."""
    with _scratch() as folder:
        try:
            _unpack(file, folder)
            with _opened(folder / _DATABASE) as alone, alone.read() as db:
                [old] = stored.every(db)
                _check_files(db, old)
                projects.check_unused(name := name or old.name)

                def adopt(target: Connection) -> Project:
                    new = _adopt(old, projects.unused(target, name), target)
                    jobs.add(target, new, "predict")
                    if (folder / _MODELS).is_dir():
                        home.models_of(new).parent.mkdir(exist_ok=True)
                        (folder / _MODELS).rename(home.models_of(new))
                    return new

                return copying.copy(db, old, home.database(), adopt, partial(report, "Copying"))
        except (
            *BADLY_PACKED,
            SQLAlchemyError,
            CommandError,
            AttributeError,
            LookupError,
            TypeError,
            ValueError,
        ) as error:
            raise UserError(
                f"{file.name} is damaged or not a Risros backup. Make it again with risros backup."
            ) from error
        finally:
            projects.erase_hidden()


def _adopt(old: Project, name: str, db: Connection) -> Project:
    new = stored.create(db, name, "")
    stored.update(db, new, preferences=asdict(old.preferences), version=old.version)
    return replace(new, preferences=old.preferences, version=old.version)


def _unpack(file: Path, folder: Path) -> None:
    with zipfile.ZipFile(file) as archive:
        models = [m for m in archive.infolist() if m.filename.startswith(f"{_MODELS}/")]
        members = [archive.getinfo(_DATABASE), *models]
        if any(member.flag_bits & 1 for member in members):
            raise ValueError("encrypted")
        # Once unpacked, and once more in the database.
        if (size := 2 * sum(m.file_size for m in members)) > shutil.disk_usage(folder).free:
            raise UserError(f"{file.name} needs {size / 1e9:.1f} GB of free disk. Free some space.")
        try:
            archive.extractall(folder, members)  # It keeps every name inside the folder.
        except OSError as error:
            if error.errno in (None, errno.EINVAL):  # Not the disk's fault, but the zip's.
                raise ValueError("unpacking") from error
            raise


def _check_files(db: Connection, project: Project) -> None:
    """A version's file is a name in the project's folder, and must not lead out of it."""
    versions = stored.all_versions(db, project)
    if versions[project.version].number != project.version or any(
        version.file and Path(version.file).name != version.file for version in versions
    ):
        raise ValueError("versions")


@contextmanager
def _scratch() -> Iterator[Path]:
    """In the home folder, which is private and on the same disk as the models."""
    with TemporaryDirectory(prefix="backup-", dir=home.folder()) as folder:
        yield Path(folder)


@contextmanager
def _opened(path: Path) -> Iterator[Database]:
    database = Database(path)
    try:
        yield database
    finally:
        database.engine.dispose()  # The last connection to close folds the log into the file.
