"""Checking the targets that a person gives."""

from collections.abc import Iterable

import regex

from core.errors import UserError
from core.spans import Target, without_overlaps
from core.words import Bounds, trimmed


def check_targets(text: str, sentence: Bounds, targets: Iterable[Target]) -> tuple[Target, ...]:
    """The targets in order and without outer spaces, if they are sound."""
    start, end = sentence
    edges = {start, *(match.end() for match in regex.finditer(r"\X", text, pos=start, endpos=end))}
    checked = []
    for target in targets:
        if (
            not start <= target.start < target.end <= end
            or text[target.start : target.end].isspace()
        ):
            raise UserError("A target must cover some of its sentence's text. Select it again.")
        if not edges.issuperset((target.start, target.end)):
            raise UserError("A target cannot split an accent or an emoji. Select it again.")
        checked.append(Target(*trimmed(text, target.start, target.end), target.polarity))
    if len(kept := without_overlaps(checked)) < len(checked):
        raise UserError("Targets cannot overlap. Remove one of them.")
    return kept
