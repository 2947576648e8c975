"""Measuring a new version, and finding any reason not to activate it."""

from collections.abc import Sequence
from typing import Any

from core import accuracy, starters
from core.projects import Project
from core.scoring import score
from core.spans import Example, Target
from core.systems.choice import System
from db.annotations import Labelled
from risros import access, models, sample

TOLERANCE = 0.02
"""A version that scores more than this below its starter is held back."""


@access.viewers
def unlabelled(project: Project) -> list[str]:
    """First the probes that judge a version with lopsided labels, then its anchors."""
    from core.tagger.fewshot import ANCHORS, PROBES

    return sample.typical_sentences(project, PROBES + ANCHORS)


@access.viewers
def vet(
    project: Project, system: System, new: str, lessons: Sequence[Example], test: Sequence[Labelled]
) -> tuple[dict[str, Any] | None, str | None]:
    """Its scores on held-out sentences, if they are enough, and the objection to it, if any."""
    from core.tagger import fewshot

    def plain(example: Example) -> Example:
        return example.unsigned() if system.boundaries else example

    if sum(len(item.example.targets) for item in test) < accuracy.ENOUGH_TARGETS:
        test = ()
    has_starter = starters.adapter_file(system.name) is not None
    suspect = has_starter and not system.boundaries and fewshot.is_lopsided(lessons)
    texts = [item.example.text for item in test]
    texts += unlabelled(project)[: fewshot.PROBES] if suspect else []

    def found_by(model: str) -> list[tuple[Target, ...]]:
        found = models.tagger(model).targets(texts, project.preferences.neutral) if texts else []
        return [plain(Example("", targets)).targets for targets in found]

    # The new version is loaded last, so that it is in memory when predicting resumes.
    before, after = found_by(system.name) if has_starter else None, found_by(new)
    gold, cut, scores = [plain(item.example).targets for item in test], len(test), None
    if test:
        scores = accuracy.measure([item.sentence for item in test], gold, after[:cut])
        scores |= {"starter": score(gold, before[:cut]).f1} if before else {}
    objection = _objection(scores, lessons)
    return scores, objection or (fewshot.unlearnt(before[cut:], after[cut:]) if before else None)


def _objection(scores: dict[str, Any] | None, lessons: Sequence[Example]) -> str | None:
    if scores and scores["f1"] < scores.get("starter", 0) - TOLERANCE:
        return (
            f"It scores {scores['f1']:.0%} on held-out sentences, where its starter scores "
            f"{scores['starter']:.0%}. Look for mistakes in the labels or add more, then retrain."
        )
    if not any(example.targets for example in lessons):
        return (
            "None of the reviewed sentences has a target, so this version would learn to find "
            "nothing. Review some sentences with targets, then retrain."
        )
    return None
