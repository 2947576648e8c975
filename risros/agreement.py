"""Agreement between a project's annotators."""

from collections import defaultdict
from itertools import combinations

from core.agreement import Agreement, compare
from core.projects import Project
from core.reviews import Status
from core.spans import Example, shifted
from core.standing import own_answers
from db import annotations, predictions
from db.scope import Scope
from risros import access, home


@access.viewers
def pairs(project: Project) -> list[Agreement]:
    """Each two people, on the sentences that both reviewed without seeing the other's labels."""
    with home.read() as db:
        answers = {
            sentence: [a for a in own_answers(history).values() if a.status is Status.REVIEWED]
            for sentence, history in annotations.of_project(db, Scope(db, project)).items()
        }
        shared = predictions.wanted(db, [at for at, given in answers.items() if len(given) > 1])
    sides = defaultdict(list)
    for sentence in shared:
        for both in combinations(sorted(answers[sentence.id], key=lambda a: a.author), 2):
            labelled = [Example(sentence.text, shifted(a.targets, -sentence.start)) for a in both]
            sides[both[0].author, both[1].author].append(labelled)
    return [compare(authors, *zip(*sides[authors], strict=True)) for authors in sorted(sides)]
