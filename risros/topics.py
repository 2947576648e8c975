"""Grouping a project's targets into topics, and reshaping those by hand."""

import os
from collections.abc import Iterable, Sequence
from functools import cache, partial

from sqlalchemy import Connection

from core.errors import UserError
from core.insights import grouping
from core.insights.grouping import Topic
from core.progress import Report, silent
from core.projects import Project
from core.tagger.checkpoint import DOWNLOADING, fetch
from db import jobs, projects, reviews, topics
from db.scope import Scope
from risros import access, home


@access.viewers
def every(project: Project) -> tuple[list[Topic], dict[str, int]]:
    """The topics, most mentioned first, and the terms that are in none yet."""
    with home.read() as db:
        return _load(db, project)


def _load(db: Connection, project: Project) -> tuple[list[Topic], dict[str, int]]:
    return topics.load(db, project, reviews.commonest_terms(db, Scope(db, project)))


@access.viewers
def group(project: Project, report: Report = silent) -> None:
    """Put each new term in a topic. Terms that have one stay where they are."""
    existing, new = every(project)
    with home.read() as db:
        languages = reviews.term_languages(db, Scope(db, project))
    assigned = grouping.group(new, existing, partial(_embed, report=report), languages)
    with home.write() as db:
        if projects.with_id(db, project.id) is None:
            return
        existing, new = topics.load(db, project, new)  # A user may have been quicker.
        alive = {topic.id for topic in existing}
        fresh = cache(lambda provisional: topics.create(db, project))
        kept = {
            term: topic if topic is None or topic > 0 else fresh(topic)
            for term, topic in assigned.items()
            if term in new and (topic is None or topic < 0 or topic in alive)
        }
        topics.assign(db, project, kept)
        projects.touch(db, project)


def _embed(terms: Sequence[str], report: Report) -> grouping.Vector:
    from core.insights import meaning
    from core.tagger.backbone import load_backbone

    name = os.environ.get("RISROS_TOPIC_MODEL") or meaning.ENCODER
    checkpoint = fetch(name, None, partial(report, DOWNLOADING))
    report("Grouping topics", 0)
    return meaning.embed(load_backbone(checkpoint), terms)


def _pin(db: Connection, project: Project, topic: Topic, **values: object) -> None:
    if not topics.update(db, project, topic.id, **values):
        raise UserError(f"The topic {topic.name} has been merged or regrouped. Choose it again.")
    projects.touch(db, project)


@access.annotators
def merge(project: Project, chosen: Sequence[Topic]) -> None:
    """Into the first."""
    with home.write() as db:
        _pin(db, project, chosen[0])
        others = {topic.id for topic in chosen[1:]}
        now = [topic for topic in topics.load(db, project, {})[0] if topic.id in others]
        topics.assign(db, project, {term: chosen[0].id for topic in now for term in topic.terms})
        topics.delete(db, project, others)


@access.annotators
def split(project: Project, topic: Topic, terms: Iterable[str]) -> None:
    """Move these terms to a topic of their own."""
    with home.write() as db:
        _pin(db, project, topic)
        topics.assign(db, project, dict.fromkeys(terms, topics.create(db, project, pinned=True)))


@access.annotators
def rename(project: Project, topic: Topic, name: str) -> None:
    """An empty name goes back to the commonest wording."""
    with home.write() as db:
        _pin(db, project, topic, name=name.strip() or None)


@access.annotators
def hide(project: Project, chosen: Sequence[Topic], hidden: bool) -> None:
    with home.write() as db:
        for topic in chosen:
            _pin(db, project, topic, hidden=hidden)


@access.annotators
def start_from(project: Project, names: Iterable[str]) -> None:
    """Add the user's own topics, and regroup every term that no user has placed."""
    with home.write() as db:
        existing, _ = _load(db, project)
        topics.delete(db, project, [topic.id for topic in existing if not topic.pinned])
        taken = {topic.name.lower() for topic in existing if topic.pinned}
        for name in dict.fromkeys(filter(None, map(str.strip, names))):
            if name.lower() not in taken:
                topics.create(db, project, name=name, pinned=True)
        projects.touch(db, project)
        jobs.add(db, project, "group")
