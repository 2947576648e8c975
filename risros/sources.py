"""Labelled sentences and lexicons, from a project by name or from a file."""

from dataclasses import replace
from pathlib import Path

from core.errors import UserError
from core.formats import archives, graded, registry
from core.formats.entries import Notes
from core.formats.options import Options
from core.lexicon import reading
from core.projects import Project
from core.spans import Example, Polarity
from db import annotations, lexicons
from db.annotations import Labelled
from db.scope import Scope
from risros import access, confining, home, projects


@access.viewers
def labelled(project: Project) -> list[Labelled]:
    """The reviewed sentences, without labels of kinds that the project has switched off."""
    with home.read() as db:
        found = annotations.labelled(db, Scope(db, project))
    preferences = project.preferences

    def allowed(example: Example) -> Example:
        example = example if preferences.neutral else example.without_neutral()
        return example if example.label in preferences.labels else replace(example, label=None)

    return [replace(item, example=allowed(item.example)) for item in found]


def examples(source: str | Path) -> list[Example]:
    """Without what a project imported as its test set. A Path is an upload's, and not typed."""
    if project := _project(source):
        found = [item.example for item in labelled(project) if not item.is_test]
    else:
        found = _of_file(_path(source))
    if not found:
        raise UserError(f"{source} has no reviewed sentences. Annotate some, or choose another.")
    return found


@access.viewers
def test_set(project: Project) -> list[Example]:
    return [item.example for item in labelled(project) if item.is_test]


def _of_file(path: Path) -> list[Example]:
    notes, found = Notes(), []
    for file in archives.files(path, path.name, notes):
        with file.blamed():
            is_table = registry.reader_of(file) is registry.TABLE
        if is_table:
            found += graded.read(file, notes)
        else:
            reviews = registry.read(file.path, notes, Options(date="", rating=""), file.name)
            found += [example for _, review in reviews for example in review.examples()]
    return found


def lexicon(source: str | Path) -> dict[str, Polarity]:
    if not (project := _project(source)):
        return reading.read(_path(source), Notes())
    with home.read() as db:
        if found := lexicons.entries(db, project):
            return found
    raise UserError(f"{source} has no lexicon. Import a word list on its Lexicon page.")


def lasting(source: str) -> str:
    """The name as it will work from any folder."""
    is_path = source and not projects.find(source) and Path(source).exists()
    return str(Path(source).resolve()) if is_path else source


def _project(source: str | Path) -> Project | None:
    return projects.find(source) if isinstance(source, str) else None


def _path(source: str | Path) -> Path:
    if isinstance(source, str) and access.person() is not None:
        raise confining.refusal(source)
    if not source or not Path(source).exists():
        raise UserError(f"There is no project or file called '{source}'. Check the name.")
    return Path(source)
