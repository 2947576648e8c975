"""A million sentences in one project, on SQLite or on the empty database at RISROS_DATABASE_URL.

python -m benchmarks.scale DATA 200000
python -m benchmarks.scale DATA 1000000 import-only

Each time is the median of three, after a change to the project, so that no cache answers.
"""

import sys
import time
from pathlib import Path
from statistics import median

import psutil

from benchmarks.common import RISROS, heading, many_reviews, predict_copies, row, timed
from core.filters import Filter
from core.progress import silent
from core.spans import Polarity
from risros import browsing, home, projects, queueing, refreshing, retraining
from risros.worker import Worker
from tests import helpers


def browse(project, chosen: Filter) -> None:
    browsing.listed(project, ids := browsing.page_ids(project, chosen, 0))
    browsing.matching_sentences(project, chosen, ids)


def milliseconds(project, work, *arguments) -> int:
    times = []
    for detail in queueing.upcoming(project, "me", "order").sentences[:3]:
        helpers.answer(project, detail)
        began = time.perf_counter()
        work(project, *arguments)
        times.append(1000 * (time.perf_counter() - began))
    return round(median(times))


def answers(project) -> None:
    searches = ("armrest", "seat", "leg room", "the seat", "x77777", "房间", "房间很", "größe", "e")
    filters = {
        "Browse": Filter(),
        "Browse, negative": Filter(polarities=(Polarity.NEGATIVE,)),
        "Browse, a target": Filter(terms=("legroom",)),
        "Browse, unreviewed": Filter(states=("unreviewed",)),
        "Browse, a column": Filter(columns=(("cabin_flown", ("Premium Economy",)),)),
    } | {f"Search for {search}": Filter(search=search) for search in searches}
    heading("Work", "Reviews", "The page, ms", "Then the count")
    for name, chosen in filters.items():
        times = (milliseconds(project, work, chosen) for work in (browse, browsing.count))
        row(name, f"{browsing.count(project, chosen):,}", *times)
    for queue in ("useful", "random", "order"):
        row(f"Next batch, {queue}", "", milliseconds(project, queueing.upcoming, "me", queue), "")
    row("Progress under the editor", "", milliseconds(project, projects.summary), "")


def after_retraining(project) -> None:
    retraining.use_starter(project, "m-bert")
    project, memory = projects.named(project.name), []
    for step, _ in zip(range(41), refreshing.refresh(project, silent, True), strict=False):
        memory += [psutil.Process().memory_info().rss // 10**6] * (step % 10 == 0)
    row("MB while predicting, every 2,500 sentences", "", memory)


def main(data: Path, count: int, import_only: bool = False) -> None:
    heading(f"{count:,} reviews", "Seconds", "Peak MB")
    row("Import", *timed(*RISROS, "import", many_reviews(data, count), "-p", "many"))
    if import_only:
        return
    project, began, worker = projects.named("many"), time.perf_counter(), Worker(lab=True)
    while worker.step():
        pass
    row("Indexing, in the background", time.perf_counter() - began, "")
    predict_copies(project)
    if home.database().engine.name == "postgresql":  # As autovacuum does within minutes.
        with home.database().engine.connect().execution_options(isolation_level="AUTOCOMMIT") as db:
            db.exec_driver_sql("VACUUM ANALYZE")
    answers(project)
    after_retraining(project)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]), "import-only" in sys.argv)
