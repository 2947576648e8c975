"""From what a file says to a checked review, cut into sentences."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise, tee

from core import limits
from core.formats.entries import Entry, Labelling, Notes
from core.formats.labels import Labels
from core.languages import detect_languages
from core.reviews import Annotation, Review, Sentence, Status
from core.sentences import split
from core.spans import Target
from core.standing import standing
from core.words import Bounds, covering, mended, trimmed

Checked = tuple[Labelling, tuple[Target, ...]]


def assign_languages(entries: Iterable[Entry], notes: Notes) -> Iterator[Entry]:
    """Yield `entries`, with a detected `language` where the file states none.

    Detection reads ahead, so `notes.last_row` follows the entry last read or yielded.
    """
    pending_entries, lookahead = tee(entries)

    def read_texts() -> Iterator[str]:
        for entry in lookahead:
            notes.last_row = entry.row
            yield str(entry.text or "")

    for language, entry in zip(detect_languages(read_texts()), pending_entries, strict=True):
        entry.language, notes.last_row = entry.language or language, entry.row
        yield entry


def assemble(entry: Entry, labels: Labels, notes: Notes) -> Review | None:
    """The review, or None, with a note, if it cannot be one."""
    text = mended(entry.text or "")
    if len(text) > limits.REVIEW_CHARACTERS:
        notes.add(f"review of over {limits.REVIEW_CHARACTERS:,} characters, left out", entry.row)
        return None
    bounds = _given(entry, text, notes) or split(text, entry.language)
    if not bounds:
        notes.add("row with no text, left out", entry.row)
        return None
    if entry.labellings:
        checked = [
            (labelling, targets)
            for labelling in entry.labellings
            if (targets := labels.targets(text, labelling.spans, entry.row)) is not None
        ]
        sentences = _annotated(_joined(bounds, [t for _, ts in checked for t in ts]), checked)
    else:
        sentences = tuple([Sentence(start, end) for start, end in bounds])
    return Review(
        text, sentences, entry.columns, entry.date, entry.rating, entry.language, entry.withheld
    )


def _given(entry: Entry, text: str, notes: Notes) -> list[Bounds]:
    if not entry.sentences:
        return []
    edges = [0, *(edge for bounds in entry.sentences for edge in bounds), len(text)]
    if any(a > b for a, b in pairwise(edges)):
        notes.add("review whose sentences overlap or miss its text, cut anew", entry.row)
        return []
    return [(a, b) for a, b in (trimmed(text, *bounds) for bounds in entry.sentences) if a < b]


def _joined(bounds: list[Bounds], targets: Sequence[Target]) -> list[Bounds]:
    """The sentences, joined or widened wherever a target would stick out of one."""
    joined: list[Bounds] = []
    for start, end in sorted([*bounds, *((target.start, target.end) for target in targets)]):
        if joined and start < joined[-1][1]:
            joined[-1] = (joined[-1][0], max(end, joined[-1][1]))
        else:
            joined.append((start, end))
    return joined


def _annotated(bounds: list[Bounds], checked: list[Checked]) -> tuple[Sentence, ...]:
    answers: list[dict[str, Annotation]] = [{} for _ in bounds]
    for labelling, targets in checked:
        own = labelling.bounds
        for at in covering(bounds, *own) if own else range(len(bounds)):
            start, end = bounds[at]
            inside = tuple(t for t in targets if start <= t.start < end)
            earlier = answers[at].get(labelling.author)
            if earlier and own:  # Two of the file's sentences were joined.
                inside = earlier.targets + tuple(
                    t for t in inside if not any(map(t.overlaps, earlier.targets))
                )
            kept = () if labelling.status is Status.SKIPPED else inside
            whole = len(bounds) == 1 or (own and not earlier)
            label = mended(labelling.label) if labelling.label and whole else None
            answers[at][labelling.author] = Annotation(
                labelling.status, kept, labelling.author, label=label
            )
    sentences = []
    for (start, end), by_author in zip(bounds, answers, strict=True):
        annotations = tuple(by_author.values())
        shown = standing(annotations).answer
        sentences.append(
            Sentence(start, end, shown.status, shown.targets, annotations, shown.label)
        )
    return tuple(sentences)
