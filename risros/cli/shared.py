"""Options and output that several commands have."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from core.errors import UserError
from core.formats.entries import Notes
from core.formats.options import Options, meanings

if TYPE_CHECKING:
    from core.projects import Project

File = Annotated[Path, Argument(help="A file, folder, zip or gzip.", show_default=False)]
ProjectName = Annotated[str, Option("--project", "-p", help="The project's name.")]
OfProject = Annotated[str | None, Option("--project", "-p", help="Use this project's version.")]
Model = Annotated[str | None, Option("--model", "-m", help="xlm-r, m-bert, or a model's folder.")]
Output = Annotated[Path, Option("--output", "-o", help="Where to write.")]
TextColumn = Annotated[str | None, Option("--text", help="The column with the reviews.")]
Sheet = Annotated[str | None, Option(help="The workbook's sheet.")]
Keep = Annotated[list[str] | None, Option(help="Keep this column though it looks personal.")]
Drop = Annotated[list[str] | None, Option(help="Leave out this column.")]
Ray = Annotated[str | None, Option("--ray", help="Work on this Ray cluster.", metavar="ADDRESS")]
LabelMap = Annotated[
    list[str] | None,
    Option("--label", help="LABEL=positive, negative, neutral or drop.", metavar="LABEL=MEANING"),
]


def say(message: object) -> None:
    print(message, file=sys.stderr)


def say_notes(notes: Notes) -> None:
    for line in notes.lines():
        say(f"  {line}")


def reading(
    text: str | None = None,
    sheet: str | None = None,
    keep: list[str] | None = None,
    drop: list[str] | None = None,
    labels: list[str] | None = None,
) -> Options:
    kept, dropped = tuple(keep or ()), tuple(drop or ())
    return Options(text, keep=kept, drop=dropped, sheet=sheet, labels=meanings(labels or ()))


def project_named(name: str) -> Project:
    from risros import projects

    return projects.named(name)


def chosen_model(project: str | None, model: str | None) -> tuple[str, bool]:
    """The model to use, and whether it may find neutral targets."""
    from risros import models, projects

    if project and model:
        raise UserError("Give --project or --model, not both.")
    if project:
        found = projects.named(project)
        return models.model_of(found), found.preferences.neutral
    return model or projects.default_model(), True


@contextmanager
def progress_bar() -> Iterator[Callable[[str, float | None], None]]:
    """A bar on a terminal. Elsewhere, a line at each new stage."""
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    quiet = not console.is_terminal
    stages = set()
    with Progress(console=console, transient=True, redirect_stdout=False, disable=quiet) as bar:
        task = bar.add_task("Starting", total=None)

        def report(stage: str, done: float | None) -> None:
            bar.update(task, description=stage, completed=done, total=None if done is None else 1)
            if quiet and done is not None and stage not in stages:
                stages.add(stage)
                say(f"{stage}…")

        yield report
