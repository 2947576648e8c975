"""Adding a project's reviews to the full-text index."""

from collections.abc import Iterator

from core.progress import Report
from core.projects import Job
from core.searching import indexed_words
from db import batches, jobs, search
from risros import home, projects

_CHUNK = 250


def index(job: Job, report: Report) -> Iterator[None]:
    """Each write checks that the job still stands, since undoing an import renumbers the words."""
    with home.read() as db:
        project = projects.owner(db, job)
        waiting, numbers = search.unindexed(db, project), search.numbered_words(db, project)
        total = sum(batch.added for batch in batches.every(db, project) if batch.id in waiting)
    done = 0
    for batch in waiting:
        found: dict[int, set[str]] = {0: set()}
        while found:
            with home.read() as db:
                texts = search.texts_after(db, batch, max(found), _CHUNK)
            found = {review: indexed_words(text) for review, text in texts.items()}
            with home.write() as db:
                if not jobs.update(db, job):
                    return
                if found:
                    search.add(db, project, found, numbers)
                else:
                    batches.update(db, batch, indexed=True)
            report("Indexing for search", (done := done + len(found)) / total)
        yield
