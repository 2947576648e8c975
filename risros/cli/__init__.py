"""The command line. Results go to standard output, all else to standard error.

Commands import what they need when they run, so that `--help` is instant.
"""

import os
import sys

import typer

from core.errors import UserError
from risros.cli import data, lab, lexicon, model, server, storage
from risros.files import disk_errors

app = typer.Typer(
    help="See what reviews praise and criticise, correct it, and retrain in seconds.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for commands in (
    server.commands,
    model.commands,
    data.commands,
    storage.commands,
    lexicon.commands,
    lab.commands,
):
    app.add_typer(commands)


def main() -> None:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    try:
        with disk_errors():
            app(prog_name="risros")
    except UserError as error:
        sys.exit(f"Error: {error}")
