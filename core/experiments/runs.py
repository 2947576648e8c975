"""One run: a system trained once, and its predictions."""

import hashlib
import json
import random
import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from statistics import fmean
from typing import cast

from core.errors import UserError
from core.experiments.spec import Data
from core.lexicon.entries import fifths
from core.progress import Report
from core.spans import Example, Prediction
from core.systems.base import SENTENCES, KnowsWords, Material
from core.systems.choice import System

_PRETRAINED_ON = 20_000


@dataclass(frozen=True)
class Run:
    system: System
    examples: Sequence[Example]
    tests: Mapping[str, Sequence[Example]]
    dev: Sequence[Example]
    unlabelled: Sequence[str]
    seed: int

    @cached_property
    def key(self) -> str:
        """The same for the same work, within one experiment."""
        texts = [example.text for example in self.examples]
        work = json.dumps([str(self.system), self.seed, texts, list(self.tests)])
        return hashlib.sha256(work.encode()).hexdigest()[:20]

    @cached_property
    def seconds(self) -> float:
        """What it would take on two cores with bfloat16."""
        system, tested = self.system, (e.text for test in self.tests.values() for e in test)
        counts = len(self.examples), _words(e.text for e in self.examples), _words(tested)
        total = float(system.module.seconds(system.name, system.options, *counts))
        if epochs := getattr(system.options, "pretrain", 0):
            from core.systems import pretraining

            total += pretraining.seconds(epochs, _words(self.unlabelled)) * (self.seed == 0)
        return total


def _words(texts: Iterable[str]) -> int:
    return sum(len(text.encode()) for text in texts) // 6


@dataclass(frozen=True)
class Outcome:
    predictions: dict[str, list[Prediction]] = field(default_factory=dict)
    seconds: float = 0.0
    """Those of training."""
    words: float | None = None
    """Its accuracy on the fifth of its lexicon that it did not see."""


def blank(run: Run) -> Outcome:
    """What a run that finds nothing would give. It lets a design be walked without training."""
    return Outcome({name: [Prediction((), (), 0.0)] * len(t) for name, t in run.tests.items()})


def perform(run: Run, data: Data, scratch: Path, report: Report) -> Outcome:
    system = _pretrained(run, scratch, report)
    lexicon = data.lexicons.get(system.settings.get("lexicon", ""), {})
    # A system that learns words' polarity is tested on some. One that only counts them gets all.
    learnt, held = (
        (lexicon, {}) if getattr(system.module, "COUNTS_WORDS", False) else fifths(lexicon)
    )
    labels: tuple[str, ...] = ()
    if data.task == SENTENCES:
        labels = tuple(sorted({example.label for example in run.examples if example.label}))
        if len(labels) < 2:
            raise UserError("A run has sentences of only one label. Train on more sentences.")
    pool = random.Random(run.seed).sample(run.unlabelled, len(run.unlabelled))
    material = Material(run.examples, labels, run.dev, learnt, lambda n: pool[:n], run.seed)
    began = time.perf_counter()
    model = system.train(material, report)
    seconds, predictions = time.perf_counter() - began, {}
    for name, test in run.tests.items():
        report("Predicting", 1)
        predicted = model.predict([example.text for example in test])
        predictions[name] = [replace(prediction, near_misses=()) for prediction in predicted]
    if not held:
        return Outcome(predictions, seconds)
    guesses = cast(KnowsWords, model).word_polarities(list(held))
    return Outcome(predictions, seconds, fmean(map(str.__eq__, guesses, held.values())))


def _pretrained(run: Run, scratch: Path, report: Report) -> System:
    """The system on an encoder that has read the unlabelled text, if it asks for that."""
    system = run.system
    if not (epochs := getattr(system.options, "pretrain", 0)):
        return system
    from core.systems.pretraining import pretrain

    model, texts = getattr(system.options, "encoder", system.name), run.unlabelled[:_PRETRAINED_ON]
    folder = scratch / hashlib.sha256(json.dumps([model, epochs, texts]).encode()).hexdigest()[:20]
    if not (folder / "finished").exists():
        pretrain(model, texts, epochs, folder, report)
        (folder / "finished").touch()
    if hasattr(system.options, "encoder"):
        return system.setting(encoder=str(folder))
    return replace(system, name=str(folder))
