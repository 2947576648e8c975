"""Twenty people annotating on SQLite, during an import and a retraining.

python -m benchmarks.faults.crowd DATA

As in the app, the people are threads of one process, beside the import and the real worker. Each
person answers about every two seconds, and their queue is then read again.
"""

import random
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median, quantiles

from benchmarks.common import examples, heading, many_reviews, project_of, row
from core.formats.options import Options
from db import annotations
from risros import apart, home, projects, queueing
from risros.supervisor import worker_running
from tests import helpers

PEOPLE = 20


def annotate(project, name: str, goes_on) -> dict[str, float]:
    """The seconds that each save took, by its key."""
    rng, times = random.Random(name), {}
    while goes_on():
        coming = queueing.upcoming(project, name, "useful").sentences
        queueing.hold(project, name, "annotate", [detail.id for detail in coming])
        projects.summary(project)
        time.sleep(rng.uniform(1, 3))
        key, began = f"{name} {len(times)}", time.perf_counter()
        assert not helpers.answer(project, coming[0], name, fields={"key": key})
        times[key] = time.perf_counter() - began
    return times


def main(data: Path) -> None:
    labelled, others = (examples(data / f"norec-thesis/{n}.conll") for n in ("train-400", "dev"))
    project, file = project_of(labelled, others), many_reviews(data, 200_000)

    def is_busy(kind: str) -> bool:
        return projects.current_jobs(project)[kind].open

    with worker_running(), ThreadPoolExecutor(PEOPLE + 1) as threads:
        helpers.eventually(lambda: not is_busy("predict"), 600)
        projects.start_job(project, "train")
        began, loading = (
            time.perf_counter(),
            threads.submit(apart.import_file, file, "many", Options()),
        )
        people = [
            threads.submit(annotate, project, f"person {n}", lambda: not loading.done())
            for n in range(PEOPLE)
        ]
        loading.result()
        seconds = time.perf_counter() - began
        times = {key: taken for person in people for key, taken in person.result().items()}
    with home.read() as db:
        lost = sum(not annotations.is_saved(db, key) for key in times)
    ms = [1000 * taken for taken in times.values()]
    heading("Import, s", "Saves", "Lost", "Median, ms", "95th percentile", "Slowest")
    row(seconds, len(ms), lost, median(ms), quantiles(ms, n=20)[-1], max(ms))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
