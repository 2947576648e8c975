"""Translating labelled sentences into a new project, and seeing both sides together."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from core.errors import UserError
from core.filters import Filter
from core.formats.entries import Notes
from core.languages import detect_languages
from core.progress import Report
from core.projects import Job, JobState, Project
from core.reviews import Annotation, Review, Sentence, Status
from core.spans import Example, Polarity, Target
from core.translation.translators import Translator
from db import jobs
from risros import access, browsing, confining, home, importing, members, projects, sources

ORIGINAL, ORIGINAL_TARGETS = "original", "original targets"


@dataclass(frozen=True)
class Translated:
    sentences: int
    targets: int
    survived: int
    notes: Notes

    def __str__(self) -> str:
        share = f" ({self.survived / self.targets:.1%})" if self.targets else ""
        return (
            f"Translated {self.sentences:,} sentences. "
            f"{self.survived:,} of {self.targets:,} targets were carried over{share}."
        )


def texts(source: str) -> str:
    """A line for each sentence, for translating elsewhere."""
    return "".join(" ".join(e.text.split()) + "\n" for e in _originals(source))


def _originals(source: str) -> list[Example]:
    found = [example for example in sources.examples(source) if example.tagged]
    if not found:
        raise UserError(f"{source} has no targets to carry over. Choose an annotated file.")
    return found


def translate(source: str, name: str, translator: Translator, report: Report) -> Translated:
    from core.systems.adapted import starting_point
    from core.translation.projecting import project

    projects.check_unused(name)
    originals, notes = _originals(source), Notes()
    translations = translator([example.text for example in originals], report)
    if not any(translations):
        raise UserError(f"{translator} gave no translations. Choose another translator.")
    backbone, _ = starting_point(projects.default_model(), report)
    carried = list(project(backbone, originals, translations, partial(report, "Aligning words")))
    rows = _reviews(originals, carried, notes)
    done = importing.import_reviews(
        rows, name, f"Translated by {translator}", notes, origin="projection"
    )
    if original := projects.find(source):
        for email, role in members.every(original).items():
            members.give(done.project, email, role)
    given, survived = (sum(len(e.targets) for e in side) for side in (originals, carried))
    return Translated(done.added, given, survived, notes)


def _reviews(
    originals: Sequence[Example], carried: Sequence[Example], notes: Notes
) -> Iterator[tuple[int, Review]]:
    """A sentence that lost a target is a draft, since it would teach the model to miss that one."""
    languages = detect_languages(example.text for example in carried)
    rows = zip(originals, carried, languages, strict=True)
    for row, (original, example, language) in enumerate(rows, 1):
        if not example.text:
            notes.add("sentence without a translation, left out", row)
            continue
        status = Status.REVIEWED
        if len(example.targets) < len(original.targets):
            notes.add("sentence that lost a target, left for review", row)
            status = Status.UNREVIEWED
        answer = Annotation(status, example.targets, label=example.label)
        sentence = Sentence(0, len(example.text), status, example.targets, (answer,))
        spans = json.dumps([[t.start, t.end, t.polarity] for t in original.targets])
        columns = {ORIGINAL: original.text, ORIGINAL_TARGETS: spans}
        yield row, Review(example.text, (sentence,), {**columns}, language=language)


@access.owners
def start(project: Project, name: str, translator: Translator) -> None:
    """Have the Lab's worker translate it."""
    confining.check(translator.names, project)
    with home.write() as db:
        argument = json.dumps([projects.unused(db, name), translator.written()])
        jobs.add(db, projects.reloaded(db, project), "translate", argument)


def made_by(job: Job) -> Project | None:
    return projects.find(json.loads(job.argument or "")[0]) if job.state is JobState.DONE else None


@access.viewers
def is_translation(project: Project) -> bool:
    return ORIGINAL_TARGETS in browsing.columns(project)


@access.viewers
def both_sides(project: Project, chosen: Filter, page: int) -> list[tuple[Review, Review]]:
    """A page of translations, each after its original."""
    pairs = []
    for listed in browsing.listed(project, browsing.page_ids(project, chosen, page)):
        cells = listed.review.columns
        text, spans = str(cells.get(ORIGINAL) or ""), str(cells.get(ORIGINAL_TARGETS) or "[]")
        targets = tuple(Target(start, end, Polarity(p)) for start, end, p in json.loads(spans))
        pairs.append((Review(text, (Sentence(0, len(text), targets=targets),)), listed.review))
    return pairs
