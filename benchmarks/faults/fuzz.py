"""Damaged files for each reader. Only an error that names the cause may come out.

python -m benchmarks.faults.fuzz MINUTES FINDINGS [READER ...]

Each reader gets that much processor time. The first input to show each fault is kept in the
folder FINDINGS. The variable SEED chooses other inputs.
"""

import os
import random
import signal
import sys
import time
import traceback
from pathlib import Path

from benchmarks.common import SCRATCH, heading, row
from benchmarks.faults.damage import damaged
from benchmarks.faults.specimens import readers
from core.errors import UserError

PATIENCE = 20
"""Seconds of processor time for one small file."""


class Stuck(BaseException):
    pass


def stuck(*_) -> None:
    raise Stuck


def fuzz(name: str, read, specimens: dict[str, bytes], minutes: float, findings: Path) -> None:
    rng, end = random.Random(f"{name}{os.environ.get('SEED')}"), time.process_time() + 60 * minutes
    tried, refused, faults = 0, 0, set()
    while time.process_time() < end:
        file = rng.choice(list(specimens))
        (path := SCRATCH / file).write_bytes(content := damaged(specimens[file], rng))
        tried += 1
        signal.setitimer(signal.ITIMER_PROF, PATIENCE)
        try:
            read(path)
        except UserError:
            refused += 1
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # A library's panic is no Exception.
            place = traceback.extract_tb(error.__traceback__)[-1]
            if (fault := f"{type(error).__name__}-{place.name}") not in faults:
                faults.add(fault)
                (findings / f"{name}-{fault}-{file}").write_bytes(content)
                (findings / f"{name}-{fault}.log").write_text(
                    traceback.format_exc(), errors="replace"
                )
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
    row(name, f"{tried:,}", f"{refused:,}", len(faults))


if __name__ == "__main__":
    minutes, folder, *names = sys.argv[1:]
    Path(folder).mkdir(exist_ok=True)
    signal.signal(signal.SIGPROF, stuck)
    every = readers(SCRATCH)
    heading("Reader", "Files", "Refused", "Faults")
    for name in names or every:
        fuzz(name, *every[name], float(minutes), Path(folder))
