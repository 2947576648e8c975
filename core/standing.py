"""What a sentence shows: a decision, else an annotation, else the prediction."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from core.reviews import Annotation, Status
from core.spans import Example, Polarity, Target, without_overlaps


@dataclass(frozen=True, slots=True)
class Standing:
    answer: Annotation
    """The answer that counts."""
    rivals: tuple[Annotation, ...]
    """Each person's last answer, or only the decision where there is one."""
    disputed: bool

    def shown(self, predicted: Sequence[Target]) -> tuple[Target, ...]:
        if self.answer.status is Status.REVIEWED:
            return self.answer.targets
        return without_overlaps([*self.answer.targets, *predicted])

    def label(self, predicted: str | None, sure: float | None) -> tuple[str | None, float | None]:
        """The sentence's label and the confidence in it, which is None for a person's.

        A predicted polarity that a person's targets contradict gives way to the one they imply.
        """
        if self.answer.label:
            return self.answer.label, None
        if predicted in tuple(Polarity) and self.answer.status is Status.REVIEWED:
            implied = Example("", self.answer.targets).implied_label()
            if implied not in (None, predicted):
                return implied, None
        return predicted, sure


def own_answers(history: Sequence[Annotation]) -> dict[str, Annotation]:
    """Each person's last answer given without seeing the others', oldest first."""
    latest: dict[str, Annotation] = {}
    for annotation in history:
        if not annotation.decides:
            latest.pop(annotation.author, None)
            latest[annotation.author] = annotation
    return latest


def standing(history: Sequence[Annotation]) -> Standing:
    """Where a sentence stands after these annotations, oldest first."""
    if decisions := [annotation for annotation in history if annotation.decides]:
        return Standing(decisions[-1], (decisions[-1],), disputed=False)
    answers = tuple(own_answers(history).values())
    reviewed = [answer for answer in answers if answer.status is Status.REVIEWED]
    answer = (reviewed or answers or [Annotation(Status.UNREVIEWED)])[-1]
    labels = {answer.label for answer in reviewed} - {None}
    if not answer.label and len(labels) == 1:
        answer = replace(answer, label=next(iter(labels)))
    return Standing(answer, answers, len({a.targets for a in reviewed}) > 1 or len(labels) > 1)
