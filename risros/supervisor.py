"""Keeping the worker processes alive beside the server."""

import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from core.errors import UserError
from db import jobs
from risros import home


@contextmanager
def worker_running() -> Iterator[None]:
    """Start the workers, start one again whenever it dies, and end them on the way out."""
    stopping = threading.Event()
    settings = environment()

    def supervise(lab: bool) -> None:
        command = [sys.executable, "-P", "-m", "risros.worker", str(os.getpid()), *["lab"] * lab]
        while not stopping.is_set():
            if not lab or _lab_has_work():
                with subprocess.Popen(command, env=settings) as worker:
                    while worker.poll() is None and not stopping.wait(0.5):
                        pass
                    worker.terminate()
            stopping.wait(1)

    threads = [threading.Thread(target=supervise, args=[lab], daemon=True) for lab in (False, True)]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        stopping.set()
        for thread in threads:
            thread.join(5)


def _lab_has_work() -> bool:
    with suppress(UserError), home.read() as db:  # A page will name what ails the database.
        return bool(jobs.unfinished(db, lab=True))
    return False


def environment() -> dict[str, str]:
    """For a process of ours. It finds Risros even in a checkout that is not installed."""
    paths = filter(None, [str(Path(__file__).parents[1]), os.environ.get("PYTHONPATH")])
    own = {"RISROS_HOME": str(home.folder()), "PYTHONPATH": os.pathsep.join(paths)}
    # Threads that spin for long starve each other as soon as a browser wants a core too. Those that
    # never spin are slow to wake.
    return {"OMP_WAIT_POLICY": "PASSIVE", "GOMP_SPINCOUNT": "20000", **os.environ, **own}
