"""Merging and splitting wrongly cut sentences, keeping everybody's labels."""

from collections.abc import Sequence

from sqlalchemy import Connection

from core.errors import UserError
from core.projects import Project
from core.reviews import Annotation, Status
from core.standing import own_answers, standing
from core.words import Bounds, trimmed
from db import annotations, jobs, reviews, sentences
from db.scope import Scope
from db.sentences import Detail
from risros import access, home
from risros.annotating import changed, detail_of


@access.annotators
def merge(project: Project, sentence: int) -> list[int]:
    """Join a sentence with the next one of its review, and return the new sentence."""
    with home.write() as db:
        scope = Scope(db, project)
        first = detail_of(db, scope, sentence)
        cuts = reviews.sentence_bounds(db, [first.review])[first.review]
        following = next((at for at, start, _ in cuts if start >= first.end), None)
        if following is None:
            raise UserError("This is the review's last sentence. Merge from the one before it.")
        second = detail_of(db, scope, following)
        return _recut(db, project, [first, second], [(first.start, second.end)])


@access.annotators
def split(project: Project, sentence: int, at: int) -> list[int]:
    """Start a new sentence at this offset in the review, and return the two parts."""
    with home.write() as db:
        whole = detail_of(db, Scope(db, project), sentence)
        parts = [trimmed(whole.text, whole.start, at), trimmed(whole.text, at, whole.end)]
        if not whole.start < at < whole.end or any(start >= end for start, end in parts):
            raise UserError("Put the cursor on the word that should start the second sentence.")
        if any(t.start < at < t.end for answer in _answers(whole) for t in answer.targets):
            raise UserError("That would cut a target in two. Shorten the target first.")
        return _recut(db, project, [whole], parts)


def _answers(detail: Detail) -> list[Annotation]:
    """Each person's own last answer, and after them any decision."""
    now = standing(detail.history).answer
    return [*own_answers(detail.history).values(), *([now] if now.decides else [])]


def _recut(
    db: Connection, project: Project, old: Sequence[Detail], bounds: list[Bounds]
) -> list[int]:
    carried = _answers(old[0]) if len(old) == 1 else _joined(old)
    notes = [detail.note for detail in old if detail.note is not None]
    new = sentences.recut(db, old, bounds)
    for sentence, (start, end) in zip(new, bounds, strict=True):
        for answer in carried:
            inside = tuple(t for t in answer.targets if start <= t.start < end)
            # What was said of a whole sentence need not hold for its halves.
            label = answer.label if len(new) == 1 else None
            part = Annotation(answer.status, inside, answer.author, answer.decides, label)
            annotations.add(db, sentence, part, "recut")
    if notes:
        annotations.set_flag(db, new[0], "", " ".join(notes))
    changed(db, project, new)
    jobs.add(db, project, "predict")
    return new


def _joined(parts: Sequence[Detail]) -> list[Annotation]:
    """Labels on only one part become a draft: kept and shown, but not yet trained on."""

    def join(answers: Sequence[Annotation], author: str, decides: bool = False) -> Annotation:
        statuses = {answer.status for answer in answers}
        status = statuses.pop() if len(statuses) == 1 else Status.UNREVIEWED
        labels = {answer.label for answer in answers}
        label = labels.pop() if len(labels) == 1 else None
        return Annotation(status, sum((a.targets for a in answers), ()), author, decides, label)

    own = [own_answers(part.history) for part in parts]
    blank = Annotation(Status.UNREVIEWED)
    authors = dict.fromkeys(author for answers in own for author in answers)
    joined = [join([answers.get(author, blank) for answers in own], author) for author in authors]
    # Where people's joined answers would not show what the parts showed, a decision does.
    before = [standing(part.history) for part in parts]
    whole = join([now.answer for now in before], before[-1].answer.author, decides=True)
    after = standing(joined)
    differs = (after.answer.status, after.answer.targets) != (whole.status, whole.targets)
    settled = not any(now.disputed for now in before)
    return [*joined, whole] if settled and (differs or after.disputed) else joined
