"""What the writers of annotation formats share."""

import re
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from itertools import pairwise

from core.formats.entries import Notes
from core.reviews import Cell, Review, Status
from core.spans import Example, Target
from core.words import Bounds, words


def reviewed_sentences(reviews: Iterable[Review], notes: Notes) -> Iterator[Example]:
    """For formats that hold nothing but labelled sentences."""
    for review in reviews:
        note_losses(review, notes, columns=True)
        for sentence in review.sentences:
            if sentence.status is Status.REVIEWED:
                yield review.example(sentence)
            else:
                notes.add(f"{sentence.status} sentence left out")


def passages(reviews: Iterable[Review], notes: Notes) -> Iterator[tuple[Example, Status, Review]]:
    """For formats with one status a text: each review whole, or if mixed, in sentences."""
    for review in reviews:
        note_losses(review, notes)
        statuses = {sentence.status for sentence in review.sentences}
        if len(statuses) == 1:
            yield Example(review.text, tuple(review.targets)), statuses.pop(), review
        else:
            notes.add("partly reviewed review, written as one text a sentence")
            yield from ((review.example(s), s.status, review) for s in review.sentences)


def beside(columns: Mapping[str, Cell], own: Container[str]) -> dict[str, Cell]:
    """A review's columns, renamed where the format has a field of the same name."""
    return {f"{name} (column)" if name in own else name: cell for name, cell in columns.items()}


def note_losses(review: Review, notes: Notes, *, columns: bool = False) -> None:
    if columns and review.columns:
        notes.add("review whose other columns the format cannot hold")
    for sentence in review.sentences:
        if any(answer.label for answer in sentence.annotations):
            notes.add("label of a whole sentence, which the format cannot hold")
        if len(sentence.annotations) > 1:
            notes.add("sentence with several annotators, of which only the answer shown is kept")


def tokens(text: str, targets: Sequence[Target]) -> list[Bounds]:
    """Words, cut further wherever a target starts or ends, and never holding white space."""
    edges = {edge for target in targets for edge in (target.start, target.end)}
    edges.update(edge for word in words(text) for edge in word)
    return [
        (start + part.start(), start + part.end())
        for start, end in pairwise(sorted(edges))
        for part in re.finditer(r"\S+", text[start:end])
    ]
