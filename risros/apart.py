"""Importing a large file in a process of its own, so that the server stays quick."""

import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import redirect_stdout, suppress
from pathlib import Path
from typing import Any

from core.errors import UserError
from core.formats.options import Options
from risros import access, importing, supervisor
from risros.files import disk_errors
from risros.importing import Imported

LARGE = 3_000_000
"""Bytes. A smaller file is imported before a process could start."""


def import_file(
    path: Path,
    project_name: str,
    options: Options,
    *,
    progress: Callable[[int], None] = lambda seen: None,
    **how: Any,
) -> Imported:
    """As `importing.import_file`. If `progress` raises, the import is undone."""
    if path.stat().st_size < LARGE:
        return importing.import_file(path, project_name, options, progress=progress, **how)
    command, pipe = [sys.executable, "-P", "-m", __name__], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, env=supervisor.environment()) as child:
        assert child.stdin and child.stdout
        with child.stdin:
            pickle.dump((access.person(), (path, project_name, options), how), child.stdin)
        with suppress(EOFError):
            while isinstance(said := pickle.load(child.stdout), int):
                progress(said)
            if isinstance(said, Imported):
                return said
            raise UserError(said)
    raise UserError("The import was stopped before its end. Free some memory, and try again.")


def _main() -> None:
    def say(what: object, out: Any = sys.stdout.buffer) -> None:
        out.write(pickle.dumps(what))
        out.flush()

    person, arguments, how = pickle.load(sys.stdin.buffer)
    with suppress(BrokenPipeError), redirect_stdout(sys.stderr), access.acting_as(person):
        try:
            with disk_errors():
                done = importing.import_file(*arguments, progress=say, **how)
            say(done)
        except UserError as error:
            say(str(error))


if __name__ == "__main__":
    _main()
