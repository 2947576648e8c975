"""Commands that move a whole project."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from risros.cli.shared import Output, ProjectName, progress_bar, project_named, say
from risros.files import replacing

commands = Typer()


@commands.command()
def backup(project: ProjectName, output: Output) -> None:
    """Write a project with its history and models to one file. The app may be running."""
    from risros import backups

    found = project_named(project)
    with replacing(output) as out, progress_bar() as report:
        backups.backup(found, out, report)
    say(f"Wrote {output}.")


@commands.command()
def restore(
    file: Annotated[Path, Argument(help="A file that risros backup wrote.")],
    project: Annotated[str | None, Option("--project", "-p", help="Another name for it.")] = None,
) -> None:
    """Add a backup as a new project."""
    from risros import backups

    with progress_bar() as report:
        restored = backups.restore(file, project, report)
    say(f"Restored {restored.name}.")
