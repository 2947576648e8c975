"""Keeping a project's predictions up to date with its active version."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import batched, islice

from core.progress import Report, silent
from core.projects import Project
from db import predictions, projects
from db.predictions import Wanted
from db.scope import Scope
from risros import access, home, models
from risros.cluster import Cluster
from risros.predicting import CHUNK, in_bulk, predict_texts
from risros.projects import summary

SLICE = 256
"""Sentences predicted together in a job that must let others go ahead."""
REFRESHED = 20_000
"""A new version predicts this many sentences again unasked, and whatever is looked at."""
_PAGE = 20_000
FIRST_SLICE = 24
"""Those on screen that are predicted between looks at what else is wanted."""


@access.viewers
def refresh(project: Project, report: Report, everything: bool = False) -> Iterator[None]:
    """Predict what is on screen first, and then what is owed, pausing after each slice."""
    before, done = summary(project), 0
    total = before.sentences - before.predicted
    total += before.older if everything else min(before.older, max(REFRESHED - before.current, 0))
    owed = _owed(project, everything)
    while True:
        if not (ids := outdated_on_screen(project)[:FIRST_SLICE]):
            ids = list(islice(owed, SLICE if done else FIRST_SLICE * 2))
            done += len(ids)
        if not ids:
            return
        predict_sentences(project, [ids], report)
        report("Predicting", min(done / (total or 1), 1))
        yield


def _owed(project: Project, everything: bool) -> Iterator[int]:
    """Sentences without a prediction, then those with an older version's."""
    yield from _lacking(project, None)
    if everything:
        yield from _lacking(project, project.version)
        return
    with home.read() as db:
        scope = Scope(db, project)
        room = max(REFRESHED - predictions.count(db, scope, project.version), 0)
        ids = predictions.most_doubtful_older(db, scope, project, room)
    yield from ids


def _lacking(project: Project, version: int | None) -> Iterator[int]:
    ids = [0]
    while ids:
        with home.read() as db:
            ids = predictions.lacking(db, Scope(db, project), ids[-1], _PAGE, version)
        yield from ids


@access.viewers
def outdated_on_screen(project: Project) -> list[int]:
    """What someone sees or is about to, and the active version has not predicted. Soonest first."""
    with home.read() as db:
        seen = predictions.on_screen(db, project)
        stale = predictions.outdated(db, project, seen)
    return [sentence for sentence in seen if sentence in stale]


@access.viewers
def predict_sentences(
    project: Project,
    chunks: Iterable[Sequence[int]],
    report: Report = silent,
    cluster: Cluster | None = None,
) -> None:
    """Predict those of them that the active version has not, and store each chunk."""

    def wanted(ids: Sequence[int]) -> list[Wanted]:
        with home.read() as db:
            return predictions.wanted(db, list(predictions.outdated(db, project, ids)))

    def texts(chunk: list[Wanted]) -> list[str]:
        return [sentence.text for sentence in chunk]

    preferences, model = project.preferences, models.model_of(project)
    predict = partial(predict_texts, neutral=preferences.neutral, labels=preferences.labels)
    for chunk, found in in_bulk(
        filter(None, map(wanted, chunks)), texts, predict, model, report, cluster
    ):
        for at in range(0, len(chunk), SLICE):
            with home.write() as db:
                part = zip(chunk[at : at + SLICE], found[at : at + SLICE], strict=True)
                predictions.save(db, project.version, list(part))
                projects.touch(db, project)


@access.viewers
def predict_project(
    project: Project, report: Report = silent, cluster: Cluster | None = None
) -> None:
    """Bring every prediction up to date."""
    before, owed = summary(project), _lacking(project, project.version)

    def chunks() -> Iterator[list[int]]:
        done = 0
        for ids in map(list, batched(owed, CHUNK, strict=False)):
            report("Predicting", done / max(before.sentences - before.current, done + 1))
            done += len(ids)
            yield ids

    predict_sentences(project, chunks(), report, cluster)
