"""A full disk, a damaged model, an unreachable hub and a newer database, through the commands.

python -m benchmarks.faults.troubles SMALL_DISK

SMALL_DISK is an empty file system of about 20 MB, which gets filled, such as one made with
`mount -t tmpfs -o size=20m none SMALL_DISK`.
"""

import os
import shutil
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from benchmarks.common import RISROS, SCRATCH, heading, row
from tests import helpers, tiny


def risros(*arguments: object) -> subprocess.CompletedProcess:
    return subprocess.run([*RISROS, *map(str, arguments)], capture_output=True, text=True)


@contextmanager
def full(home: Path, room: int):
    ballast = home.parent / "ballast"
    assert shutil.disk_usage(home).total < 1e8, "That disk is not small"
    with suppress(OSError):
        ballast.write_bytes(bytes(shutil.disk_usage(home).free - room))
    yield
    ballast.unlink()


@contextmanager
def damaged(home: Path, damage):
    [file] = home.glob("models/*/*.safetensors")
    file.write_bytes(damage(whole := file.read_bytes()))
    yield
    file.write_bytes(whole)


@contextmanager
def no_hub():
    """At a port of our own, where nothing listens."""
    before = dict(os.environ)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        os.environ["HF_ENDPOINT"] = f"http://127.0.0.1:{closed.getsockname()[1]}"
        os.environ["HF_HUB_CACHE"] = str(SCRATCH / "empty")
        yield
    os.environ.clear()
    os.environ.update(before)


@contextmanager
def newer(home: Path):
    with closing(sqlite3.connect(home / "risros.db", isolation_level=None)) as raw:
        [now] = raw.execute("SELECT version_num FROM alembic_version").fetchone()
        raw.execute("UPDATE alembic_version SET version_num = '9999'")
        yield
        raw.execute("UPDATE alembic_version SET version_num = ?", [now])


def main(disk: Path) -> None:
    starter = tiny.save_starter(tiny.save_encoder(SCRATCH / "encoder"), SCRATCH / "starter")
    os.environ |= {"RISROS_HOME": str(home := disk / "home"), "RISROS_MODEL": str(starter)}
    (few := SCRATCH / "few.jsonl").write_text(helpers.jsonl(tiny.examples(40, 1)))
    (many := SCRATCH / "many.txt").write_text("".join(f"Room {n} is ok.\n" for n in range(50_000)))
    risros("import", few, "-p", "p").check_returncode()
    risros("train", "-p", "p").check_returncode()
    risros("versions", "-p", "p", "--activate", 1).check_returncode()

    def state() -> str:
        return risros("export", "-p", "p").stdout + risros("versions", "-p", "p").stdout

    def flipped(whole: bytes) -> bytes:
        return whole[:-2_000] + bytes(byte ^ 1 for byte in whole[-2_000:])

    before, predict = state(), ("predict", few, "-p", "p")
    heading("Trouble", "Message", "Project unchanged")
    for name, trouble, command in (
        ("A full disk, importing", full(home, 500_000), ("import", many, "-p", "p")),
        ("A full disk, retraining", full(home, 40_000), ("train", "-p", "p")),
        ("A full disk, backing up", full(home, 40_000), ("backup", "-p", "p", "-o", disk / "b")),
        ("A model cut short", damaged(home, lambda whole: whole[:-999]), predict),
        ("A model with changed bytes", damaged(home, flipped), predict),
        ("An unreachable hub", no_hub(), ("train", "-p", "p", "-m", "m-bert")),
        ("A newer database", newer(home), predict),
    ):
        with trouble:
            done = risros(*command)
        clear = done.returncode and "Traceback" not in done.stderr
        row(
            name,
            done.stderr.splitlines()[-1] if clear else f"NONE {done.stderr[-300:]}",
            state() == before,
        )
    shutil.rmtree(home)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
