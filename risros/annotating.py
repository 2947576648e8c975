"""Saving answers, and the other ways to change a sentence's labels."""

import secrets
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlalchemy import Connection

from core.errors import UserError
from core.filters import Filter
from core.projects import Project
from core.reviews import Annotation, Status
from core.spans import Example, Polarity, Target
from core.standing import standing
from core.validation import check_targets
from db import annotations, jobs, projects, sentences, shown
from db.scope import Scope
from db.sentences import Detail
from db.shown import Edit
from risros import access, home
from risros.projects import reloaded

RETRAIN_EVERY = 20
"""New answers between retrainings as you go, or a fifth of the last version's if that is more."""


@dataclass(frozen=True)
class Answer:
    """What the editor sends. Sending one again changes nothing."""

    key: str
    sentence: int
    author: str
    status: Status
    targets: tuple[Target, ...] = ()
    origin: str = "editor"
    """`editor` where the person saw only suggestions and their own labels."""
    given: float | None = None
    drawn: bool = False
    unchanged: bool | None = None
    label: str | None = None


@access.annotators
def save(project: Project, answers: Sequence[Answer]) -> dict[str, str]:
    """Store the answers in order. Returns why, by key, for each that cannot be."""
    refused = {}
    answers = [replace(answer, author=access.author(answer.author)) for answer in answers]
    with home.write() as db:
        project = reloaded(db, project)
        scope = Scope(db, project)
        for answer in answers:
            try:
                if not annotations.is_saved(db, answer.key):
                    _store(db, project, detail_of(db, scope, answer.sentence), answer)
            except UserError as error:
                refused[answer.key] = str(error)
        changed(db, project, [answer.sentence for answer in answers if answer.key not in refused])
        _learn_as_you_go(db, project, scope)
    return refused


def _store(db: Connection, project: Project, detail: Detail, answer: Answer) -> None:
    targets = check_targets(detail.text, (detail.start, detail.end), answer.targets)
    if answer.label not in (None, *project.preferences.labels, *(e.label for e in detail.history)):
        raise UserError("That sentence label is no longer one of the project's. Choose another.")
    given = min(answer.given or time.time(), time.time())
    own = [edit for edit in detail.history if edit.author == answer.author]
    annotation = Annotation(
        answer.status,
        () if answer.status is Status.SKIPPED else targets,
        answer.author,
        _decides(detail, answer.author, in_view=answer.origin != "editor"),
        answer.label,
    )
    annotations.add(
        db,
        detail.id,
        annotation,
        answer.origin,
        key=answer.key,
        created=given,
        drawn=answer.drawn,
        unchanged=answer.unchanged,
        # One that waited in a closed tab must not replace what the person said later.
        withdrawn=any(edit.created > given and edit.origin in _BY_HAND for edit in own),
    )


_BY_HAND = ("editor", "browse", "adjudication")


def _decides(detail: Detail, author: str, in_view: bool) -> bool:
    """A change made in view of others' labels settles the sentence, as does changing a decision."""
    now = standing(detail.history).answer
    if in_view:
        return now.decides or any(edit.author != author for edit in detail.history)
    return now.decides and now.author == author


def _learn_as_you_go(db: Connection, project: Project, scope: Scope) -> None:
    last_job = jobs.current(db, project).get("train")
    if not project.preferences.learn_as_you_go or (last_job and last_job.open):
        return
    versions = projects.all_versions(db, project)
    if not versions[project.version].is_quick:
        return
    last = versions[-1]
    since = max(last.created, last_job.heartbeat if last_job else 0)
    if annotations.reviewed_since(db, scope, since) >= max(RETRAIN_EVERY, last.sentences // 5):
        jobs.add(db, project, "train")


def detail_of(db: Connection, scope: Scope, sentence: int) -> Detail:
    for detail in sentences.details(db, scope, [sentence]):
        return detail
    raise UserError("That sentence has been deleted, merged or split. Look it up in Browse.")


def changed(db: Connection, project: Project, ids: Sequence[int]) -> None:
    shown.refresh(db, ids)
    projects.touch(db, project)


@access.annotators
def flag(project: Project, sentence: int, author: str, note: str | None) -> None:
    """Flag a sentence with a note, which may be empty. None clears the flag."""
    with home.write() as db:
        detail_of(db, Scope(db, project), sentence)
        annotations.set_flag(db, sentence, access.author(author), note)
        projects.touch(db, project)


@access.viewers
def history(project: Project, sentence: int) -> tuple[Detail, list[Edit]]:
    """The sentence and its every edit, withdrawn ones too, oldest first."""
    with home.read() as db:
        detail = detail_of(db, Scope(db, project), sentence)
        return detail, annotations.history(db, sentence, withdrawn=True)


@access.annotators
def restore(project: Project, sentence: int, edit: Edit, author: str) -> None:
    """Give an earlier answer again. The history keeps what came between."""
    author = access.author(author)
    with home.write() as db:
        detail = detail_of(db, Scope(db, project), sentence)
        inside = tuple(t for t in edit.targets if detail.start <= t.start and t.end <= detail.end)
        decides = _decides(detail, author, in_view=True)
        answer = Annotation(edit.status, inside, author, decides, edit.label)
        annotations.add(db, sentence, answer, "restore")
        changed(db, project, [sentence])


@access.viewers
def count_mentions(project: Project, chosen: Filter) -> int:
    with home.read() as db:
        return len(annotations.matching_mentions(db, Scope(db, project, chosen)))


@access.annotators
def relabel(project: Project, chosen: Filter, polarity: Polarity, author: str) -> str:
    """Give every matching target this polarity. Returns the key that undoes it.

    An unreviewed sentence stays unreviewed, since nobody has looked at the rest of it.
    """
    key, author = f"relabel-{secrets.token_hex(8)}", access.author(author)
    starts = defaultdict(set)
    with home.read() as db:
        scope = Scope(db, project, chosen)
        for sentence, start in annotations.matching_mentions(db, scope):
            starts[sentence].add(start)
    ids = list(starts)
    for at in range(0, len(ids), 500):
        with home.write() as db:
            for detail in sentences.details(db, scope, ids[at : at + 500]):
                now = standing(detail.history)
                targets = tuple(
                    Target(t.start, t.end, polarity) if t.start in starts[detail.id] else t
                    for t in now.shown(detail.predicted)
                    if t.start in starts[detail.id] or t.confidence is None
                )
                implied = Example("", now.answer.targets).implied_label()
                reviewed = now.answer.status is Status.REVIEWED
                answer = replace(
                    Annotation(Status.REVIEWED if reviewed else Status.UNREVIEWED, targets, author),
                    decides=reviewed and _decides(detail, author, in_view=True),
                    # A polarity that was the sentence's through these targets goes with them.
                    label=None if now.answer.label == implied else now.answer.label,
                )
                annotations.add(db, detail.id, answer, "relabel", key=key)
            changed(db, project, ids[at : at + 500])
    return key


@access.annotators
def undo_relabel(project: Project, key: str) -> None:
    with home.write() as db:
        annotations.withdraw(db, Scope(db, project), key)
        projects.touch(db, project)
