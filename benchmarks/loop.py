"""From pressing Retrain to a new suggestion in the editor, and the memory that it all takes.

python -m benchmarks.loop DATA

It starts the app and drives it in Chromium, with 100 labelled and 1,500 unlabelled sentences.
Memory is Linux's proportional set size, which counts a page that the two share once. Reading it
stalls them, so it is read during a second retraining, which is not timed.
"""

import sys
import threading
import time
from pathlib import Path

from benchmarks.app import URL, running, until
from benchmarks.common import examples, heading, project_of, row
from risros import projects, queueing


def gigabytes(server) -> float:
    return sum(p.memory_full_info().pss for p in (server, *server.children())) / 1e9


def main(data: Path) -> None:
    labelled, others = (examples(data / f"norec-thesis/{n}.conll") for n in ("train-100", "dev"))
    project = project_of(labelled, others[:1_500])
    timing = threading.Event()
    with running(lambda server: 0 if timing.is_set() else gigabytes(server)) as (page, peaks):
        until(lambda: not projects.current_jobs(project)["predict"].open)
        page.goto(URL)  # Trying a sentence loads a model into the app, beside the worker's.
        page.get_by_role("button", name="Highlight").click()
        page.locator("article mark").first.wait_for(timeout=90_000)
        page.get_by_role("link", name="Annotate").click()
        page.get_by_role("application").wait_for()
        page.get_by_role("link", name="Train").click()
        timing.set()
        page.get_by_role("button", name="Retrain", exact=True).click()
        began = time.perf_counter()
        page.get_by_role("link", name="Annotate").click()
        until(lambda: projects.named(project.name).version == 1)  # Asking the page would cost more.
        page.get_by_text("Version 1", exact=True).wait_for(timeout=90_000)
        project = projects.named(project.name)
        until(lambda: queueing.upcoming(project, "me", "useful").sentences[0].version == 1)
        seconds = time.perf_counter() - began
        timing.clear()
        projects.start_job(project, "train")
        page.get_by_role("link", name="Insights").click()
        until(lambda: (job := projects.current_jobs(project).get("group")) and not job.open)
    heading("Retrain to a new suggestion, s", "Peak memory of app and worker, GB")
    row(seconds, max(peaks))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
