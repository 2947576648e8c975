"""A project's lexicon: importing, editing, growing and exporting it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import BinaryIO

from core.errors import UserError
from core.filters import Filter
from core.formats.entries import Notes
from core.formats.pairs import word_pairs
from core.lexicon import growing, reading
from core.lexicon.entries import LONGEST, Entries, Listed, Matcher, State, agreed, normal
from core.progress import Report
from core.projects import Project
from core.reviews import Review, Sentence
from core.spans import OVERALL, Polarity
from core.translation.translators import Translator
from db import jobs, lexicons, reviews
from db import projects as stored
from db.scope import Scope
from risros import access, caches, confining, home, models, projects, refreshing

MOST_REVIEWS = 5_000
"""Proposals come from this many reviews, spread over the project."""


@dataclass(frozen=True)
class Added:
    count: int
    notes: Notes

    def __str__(self) -> str:
        return f"Added {self.count:,} {'entry' if self.count == 1 else 'entries'}."


@access.viewers
def listed(project: Project, state: State = State.KEPT) -> list[Listed]:
    with home.read() as db:
        return lexicons.listed(db, project, state)


@access.viewers
def entries(project: Project) -> dict[str, Polarity]:
    with home.read() as db:
        return lexicons.entries(db, project)


@access.viewers
def matcher(project: Project) -> Matcher:
    """Finds the words to underline: none, if the project has that switched off."""
    if not project.preferences.underline:
        return Matcher({})
    with home.read() as db:
        return _matcher(project, lexicons.stamp(db, project))


@caches.kept(2)
def _matcher(project: Project, stamp: object) -> Matcher:
    return Matcher(entries(project))


@access.annotators
def import_lists(project: Project, files: Sequence[tuple[Path, Polarity | None]]) -> Added:
    """All or none. Each file comes with the polarity of its words, if it is a plain list."""
    notes = Notes()
    lists = [(path.name, reading.read(path, notes, polarity)) for path, polarity in files]
    found, both = agreed(item for _, listed in lists for item in listed.items())
    for entry in both:
        notes.add(reading.BOTH, entry)
    return _add(project, found, {entry: name for name, listed in lists for entry in listed}, notes)


def _add(project: Project, new: Entries, sources: Mapping[str, str], notes: Notes) -> Added:
    """An entry that is there stays as it is, since someone may have corrected it."""
    with home.write() as db:
        old = lexicons.entries(db, projects.reloaded(db, project))
        for entry in (entry for entry in new if old.get(entry, new[entry]) is not new[entry]):
            notes.add("entry that the lexicon has with the other polarity, which stays", entry)
        fresh = [Listed(entry, p, sources[entry]) for entry, p in new.items() if entry not in old]
        lexicons.put(db, project, fresh)
        stored.touch(db, project)
    return Added(len(fresh), notes)


@access.annotators
def edit(project: Project, put: Iterable[Listed] = (), remove: Iterable[str] = ()) -> None:
    """Remove and then store entries, all or none."""
    items = [replace(item, entry=normal(item.entry)) for item in put]
    if not all(0 < len(item.entry) <= LONGEST for item in items):
        raise UserError(f"An entry is a word or phrase of up to {LONGEST} characters. Type one.")
    with home.write() as db:
        lexicons.remove(db, project, list(remove))
        lexicons.put(db, projects.reloaded(db, project), items)
        stored.touch(db, project)


@access.viewers
def export(project: Project, out: BinaryIO) -> None:
    out.write("".join(f"{item.entry}\t{item.polarity}\n" for item in listed(project)).encode())


@access.annotators
def expand(project: Project, path: Path) -> Added:
    """Add the entries' inflected forms, from a list of lemmas and forms."""
    forms = growing.inflected(_some(project), word_pairs(path))
    return _add(project, forms, dict.fromkeys(forms, "inflected"), Notes())


@access.annotators
def start_translating(project: Project, translator: Translator) -> None:
    confining.check(translator.names, project)
    with home.write() as db:
        jobs.add(db, projects.reloaded(db, project), "translate-lexicon", translator.written())


@access.annotators
def translate(project: Project, translator: Translator, report: Report) -> Added:
    """Add the translation of each entry that is not one itself."""
    old, notes, origins = originals(project), Notes(), dict[str, str]()
    given = []
    for entry, text in zip(old, translator(list(old), report), strict=True):
        if 0 < len(new := normal(text).strip(".。")) <= LONGEST and new != entry:
            given.append((new, old[entry]))
            origins.setdefault(new, f"{_TRANSLATED}{entry}")
        else:
            notes.add("entry without a translation", entry)
    found, both = agreed(given)
    for entry in both:
        notes.add("translation of both a positive and a negative entry, left out", entry)
    return _add(project, found, origins, notes)


_TRANSLATED = "translation of "


@access.viewers
def originals(project: Project) -> dict[str, Polarity]:
    _some(project)
    return {i.entry: i.polarity for i in listed(project) if not i.source.startswith(_TRANSLATED)}


def _some(project: Project) -> dict[str, Polarity]:
    if found := entries(project):
        return found
    raise UserError(f"{project.name} has no lexicon yet. Import a word list first.")


@access.annotators
def propose(project: Project, report: Report) -> Iterator[None]:
    """Replace the proposals with polar words from the reviews. It pauses while it predicts them."""
    with home.read() as db:
        every = reviews.ids(db, Scope(db, project))
        sampled = every[:: len(every) // MOST_REVIEWS + 1]
        ids = [cut[0] for own in reviews.sentence_bounds(db, sampled).values() for cut in own]
    for at in range(0, len(ids), refreshing.SLICE):
        report("Predicting", at / len(ids))
        refreshing.predict_sentences(project, [ids[at : at + refreshing.SLICE]], report)
        yield
    with home.read() as db:
        found = reviews.load(db, Scope(db, project), sampled).values()
    report("Judging words", 0)
    tagger = models.tagger(models.model_of(project), report)
    if tagger.setup.labels != OVERALL:
        tagger = models.tagger(projects.default_model(), report)
    sentences = (review.example(s, shown=True) for review in found for s in review.sentences)
    proposed = growing.proposals(sentences, _decided(project), tagger.predict)
    with home.write() as db:
        decided = _decided(project)  # Someone may have decided more meanwhile.
        lexicons.clear(db, project, State.PROPOSED)
        lexicons.put(db, project, (item for item in proposed if item.entry not in decided))


def _decided(project: Project) -> set[str]:
    return {item.entry for state in (State.KEPT, State.REJECTED) for item in listed(project, state)}


@access.viewers
def examples(project: Project, word: Listed, count: int = 3) -> list[Review]:
    """Short sentences that use the word, with it marked."""
    finder = Matcher({word.entry: word.polarity})
    with home.read() as db:
        scope = Scope(db, project, Filter(search=word.entry))
        found = reviews.load(db, scope, reviews.ids(db, scope, limit=40)).values()
    texts = {review.text[s.start : s.end] for review in found for s in review.sentences}
    marked = [
        (text, finder.find(text)) for text in sorted(texts, key=lambda t: (abs(len(t) - 60), t))
    ]
    return [Review(t, (Sentence(0, len(t), targets=(*own,)),)) for t, own in marked if own][:count]
