"""Choosing each annotator's next sentences."""

from dataclasses import dataclass
from itertools import islice, pairwise
from statistics import median

from sqlalchemy import Connection

from core import selection
from core.filters import Filter, term_of
from core.projects import JobState, Project
from db import annotations, jobs, predictions, sentences
from db.queues import Queues
from db.scope import Scope
from db.sentences import Detail
from risros import access, home
from risros.projects import reloaded

PREFETCHED = 50

QUEUES = {
    "useful": "Most useful first",
    "random": "Random",
    "order": "In order",
    "filter": "Browse filter",
    "skipped": "Skipped",
    "flagged": "Flagged",
    "suspect": "Likely mistakes",
}
SECOND_LOOKS = ("filter", "skipped", "flagged", "suspect", "disputed")
"""Queues that show labels as they stand, whoever gave them."""


@dataclass(frozen=True)
class Upcoming:
    sentences: list[Detail]
    drawn: set[int]
    """Those that were drawn at random."""
    earlier: list[Detail]
    """The person's last answers, newest first, to go back to."""
    waiting: bool
    """Whether more are being predicted."""


@dataclass(frozen=True)
class Pace:
    answered: int
    per_minute: float | None
    unchanged: float | None
    """The share of the last 50 suggestions that were accepted as they were."""


@access.annotators
def upcoming(
    project: Project, author: str, queue: str, chosen: Filter | None = None, since: float = 0
) -> Upcoming:
    """A second look leaves out what the person has answered after `since`."""
    with home.read() as db:
        scope = Scope(db, project, chosen)
        queues = Queues(db, scope, project, author, PREFETCHED)
        job = jobs.current(db, project).get("predict")
        # Offering a sentence before its suggestions would invite accepting it as empty.
        waiting = bool(job and job.open)
        waiting &= not project.preferences.blind and queue not in SECOND_LOOKS
        if queue in SECOND_LOOKS:
            picks = [(at, False) for at in _second_look(queues, queue, since)]
        else:
            done = annotations.answered_by(db, scope, author)
            picks = [(at, False) for at in queues.shared()]
            picks += _first_look(db, scope, queues, queue, done, waiting)
        drawn = dict(islice(picks, PREFETCHED))
        return Upcoming(
            sentences.details(db, scope, list(drawn)),
            {at for at, is_drawn in drawn.items() if is_drawn},
            sentences.details(db, scope, queues.latest()),
            waiting,
        )


def _second_look(queues: Queues, queue: str, since: float) -> list[int]:
    timed = {"filter": queues.filtered, "skipped": queues.skipped, "flagged": queues.flagged}
    if queue in timed:
        return timed[queue](since)
    return queues.suspect() if queue == "suspect" else queues.disputed()


def _first_look(
    db: Connection, scope: Scope, queues: Queues, queue: str, done: int, predicted: bool
) -> list[tuple[int, bool]]:
    if queue == "order":
        return [(at, False) for at in queues.in_order(predicted=predicted)]
    drawn = queues.shuffled(predicted=predicted)
    if queue == "random":
        return list(selection.mixed(drawn, drawn, done))
    doubts = dict(queues.doubtful(times=3))
    details = sentences.details(db, scope, list(doubts))
    distinct = {detail.text[detail.start : detail.end]: detail for detail in reversed(details)}
    candidates = [
        selection.Candidate(
            detail.id,
            doubts[detail.id],
            frozenset(
                {detail.review, *(term_of(detail.text[t.start : t.end]) for t in detail.predicted)}
            ),
        )
        for detail in distinct.values()
    ]
    return list(selection.mixed(selection.varied(candidates, PREFETCHED), drawn, done))


@access.viewers
def hold(project: Project, author: str, page: str, ids: list[int]) -> None:
    """Have these sentences predicted first and, on the Annotate page, kept from other people."""
    with home.write() as db:
        predictions.show(db, project := reloaded(db, project), author, page, ids)
        job = jobs.current(db, project).get("predict")
        if job and job.state is JobState.DONE and predictions.outdated(db, project, ids):
            jobs.add(db, project, "predict")


@access.viewers
def pace(project: Project, author: str) -> Pace:
    with home.read() as db:
        scope = Scope(db, project)
        recent = annotations.recent(db, scope, author, 50)
        answered = annotations.answered_by(db, scope, author)
    gaps = [gap for (a, _), (b, _) in pairwise(recent) if 0 < (gap := a - b) < 300]
    judged = [unchanged for _, unchanged in recent if unchanged is not None]
    return Pace(
        answered,
        60 / median(gaps) if len(gaps) >= 4 else None,
        sum(judged) / len(judged) if len(judged) >= 5 else None,
    )
