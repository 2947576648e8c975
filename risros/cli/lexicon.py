"""The command for a project's lexicon."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Option, Typer

from core.spans import Polarity
from risros.cli.shared import ProjectName, progress_bar, project_named, say, say_notes

commands = Typer()

Files = list[Path] | None


@commands.command()
def lexicon(
    project: ProjectName,
    add: Annotated[Files, Option(help="A word list with labels or scores, or a folder.")] = None,
    positive: Annotated[Files, Option(help="A plain list of positive words.")] = None,
    negative: Annotated[Files, Option(help="A plain list of negative words.")] = None,
    translator: Annotated[
        str | None, Option("--translate", help="apertium:PAIR, a model, or a file.")
    ] = None,
    prefix: Annotated[str, Option(help="What the model wants before each text.")] = "",
    expand: Annotated[Path | None, Option(help="A list of lemmas and their forms.")] = None,
    propose: Annotated[
        bool, Option("--propose", help="Print polar words from the reviews that it lacks.")
    ] = False,
) -> None:
    """Change a project's lexicon, or with no option, print it."""
    from core.lexicon.entries import State
    from core.translation.translators import Translator
    from risros import lexicons

    found = project_named(project)
    lists = ((add, None), (positive, Polarity.POSITIVE), (negative, Polarity.NEGATIVE))
    files = [(path, polarity) for paths, polarity in lists for path in paths or ()]

    def tell(added: lexicons.Added) -> None:
        say(added)
        say_notes(added.notes)

    if files:
        tell(lexicons.import_lists(found, files))
    with progress_bar() as report:
        if translator:
            tell(lexicons.translate(found, Translator(translator, prefix), report))
        if expand:
            tell(lexicons.expand(found, expand))
        if propose:
            list(lexicons.propose(found, report))
    if propose:
        proposed = lexicons.listed(found, State.PROPOSED)
        say(f"Found {len(proposed):,} words.")
        for item in proposed:
            print(f"{item.entry}\t{item.polarity}")
    elif not (files or translator or expand):
        lexicons.export(found, sys.stdout.buffer)
