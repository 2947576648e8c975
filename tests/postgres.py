"""A real PostgreSQL server, on a socket in a scratch folder."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import psycopg

from tests.helpers import leave_out


@contextmanager
def server():
    """Gives a function that makes an empty database and returns its URL."""
    places = [shutil.which("initdb"), *sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))]
    if not (initdb := next(filter(None, places), None)) or os.name == "nt":
        leave_out("PostgreSQL: install its server")
    user = "nobody" if os.geteuid() == 0 else None  # It refuses to run as root.
    roomy = Path("/dev/shm").is_dir() and shutil.disk_usage("/dev/shm").free > 2e9
    with TemporaryDirectory(prefix="pg", dir="/dev/shm" if roomy else None) as folder:
        if user:
            shutil.chown(folder, user)

        def run(program, *arguments):
            command = [Path(initdb).with_name(program), "-D", f"{folder}/data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        def new(numbers=count()):  # noqa: B008
            name = f"test{next(numbers)}"
            with psycopg.connect(host=folder, user="me", dbname="postgres", autocommit=True) as db:
                db.execute(f"CREATE DATABASE {name}")
            return f"postgresql://me@/{name}?host={folder}"

        run("initdb", "-U", "me", "-A", "trust", "-E", "UTF8", "--locale=C", "--no-sync")
        options = f"-k {folder} -h '' -F -c max_connections=400"
        run("pg_ctl", "start", "-o", options, "-l", f"{folder}/log")
        try:
            yield new
        finally:
            run("pg_ctl", "stop", "-m", "immediate")
