"""Short ways to do what many tests do."""

import io
import json
import os
import secrets
import time
from pathlib import Path

import pytest
import sqlalchemy as sa

from core.filters import Filter
from core.formats import registry
from core.formats.entries import Notes
from core.formats.options import Options
from core.reviews import Status
from core.spans import Polarity, Target
from db.tables import versions
from risros import annotating, browsing, exporting, home, projects
from risros.worker import Worker

INPUTS = Path(__file__).parent / "inputs"


def leave_out(why):
    """Skip a test that this machine cannot run, unless everything has to run."""
    (pytest.fail if os.environ.get("RISROS_TEST_EVERYTHING") else pytest.skip)(why)


def read(path, **options):
    notes = Notes()
    return [review for _, review in registry.read(path, notes, Options(**options))], notes


def marked(review):
    return [(review.text[t.start : t.end], t.polarity) for t in review.targets]


def noted(notes, words):
    """The rows of the notes that contain these words."""
    return [row for reason in notes.counts if words in reason for row in notes.rows[reason] or [""]]


def exported(project, chosen=None):
    out = io.BytesIO()
    exporting.export(projects.named(project.name), "jsonl", out, chosen)
    return [json.loads(line) for line in out.getvalue().splitlines()]


def targets_of(line):
    return [(target["text"], target["polarity"]) for target in line["targets"]]


def details(project):
    """Every sentence of a small project."""
    pages = range(browsing.count(project, Filter()) // browsing.PAGE + 1)
    ids = [at for page in pages for at in browsing.page_ids(project, Filter(), page)]
    return [detail for listed in browsing.listed(project, ids) for detail in listed.sentences]


def answer(project, detail, author="me", status=Status.REVIEWED, fields=None, **targets):
    """`answer(project, detail, room="negative")` saves, and returns any refusal."""
    spans = [
        Target(at := detail.text.index(word, detail.start), at + len(word), Polarity(polarity))
        for word, polarity in targets.items()
    ]
    fields = {"key": secrets.token_hex(8)} | (fields or {})
    given = annotating.Answer(
        sentence=detail.id, author=author, status=status, targets=tuple(spans), **fields
    )
    return annotating.save(projects.named(project.name), [given])


def work():
    """Run every queued job."""
    for worker in (Worker(lab=True), Worker()):
        while worker.step():
            pass


def jsonl(examples):
    """Labelled sentences as lines to import."""
    lines = (
        {
            "text": e.text,
            "reviewed": True,
            "targets": [
                {"start": t.start, "end": t.end, "polarity": t.polarity} for t in e.targets
            ],
        }
        for e in examples
    )
    return "\n".join(map(json.dumps, lines))


def eventually(condition, seconds=60, pause=time.sleep):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "It did not come true in time"
        pause(0.1)
    return result


def annotations_seen(project, number):
    query = sa.select(versions.c.annotations).filter_by(project_id=project.id, number=number)
    with home.read() as db:
        return db.scalar(query)
