"""Scoring a model against an annotated file."""

from dataclasses import replace
from pathlib import Path

from core.errors import UserError
from core.formats import registry
from core.formats.entries import Notes
from core.formats.options import Options
from core.progress import Report
from core.scoring import score, token_accuracy
from risros import models
from risros.predicting import CHUNK


def evaluate(
    path: Path, model: str, neutral: bool, options: Options, notes: Notes, report: Report
) -> dict[str, dict[str, float]]:
    """Strict, relaxed and token scores, with polarity and for boundaries only."""
    reviews = registry.read(path, notes, replace(options, date="", rating=""))
    examples = [example for _, review in reviews for example in review.examples()]
    if not examples:
        raise UserError(f"{path.name} has no reviewed sentences. Choose an annotated file.")
    if not neutral:
        examples = [example.without_neutral() for example in examples]
    tagger = models.tagger(model, report)
    predicted = []
    for at in range(0, len(examples), CHUNK):
        report("Predicting", at / len(examples))
        predicted += tagger.targets([e.text for e in examples[at : at + CHUNK]], neutral)
    gold = [example.targets for example in examples]
    table = {}
    for polarity, suffix in ((True, ""), (False, ", boundaries only")):
        for name in ("strict", "relaxed"):
            found = score(gold, predicted, relaxed=name == "relaxed", polarity=polarity)
            table[name + suffix] = {
                key: getattr(found, key) for key in ("precision", "recall", "f1")
            }
        table["token" + suffix] = {
            "accuracy": token_accuracy(examples, predicted, polarity=polarity)
        }
    return table
