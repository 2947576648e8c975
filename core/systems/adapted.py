"""The main tagger: an adapter on a frozen encoder, continued from a starter or from nothing."""

import random
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial

from pydantic import Field

from core import starters
from core.progress import Report
from core.spans import Prediction
from core.systems.base import SENTENCES, TARGETS, BaseOptions, Material
from core.tagger import fewshot, labelling
from core.tagger import train as training
from core.tagger.adapter import Adapter
from core.tagger.backbone import Backbone, shared_backbone
from core.tagger.calibrate import calibrated
from core.tagger.checkpoint import checkpoint_of
from core.tagger.predict import AdapterTagger

TASKS = (TARGETS, SENTENCES)


class Options(BaseOptions):
    """What is None is chosen from the number of sentences."""

    epochs: int | None = Field(default=None, ge=1, le=1000)
    learning_rate: float | None = Field(default=None, gt=0, le=1)
    boundaries: bool = False
    lexicon: str | None = None
    pretrain: int = Field(default=0, ge=0, le=1000)


def starting_point(model: str, report: Report) -> tuple[Backbone, Adapter]:
    """A starter, a Risros model, or any encoder with an adapter that has learnt nothing."""
    if file := starters.adapter_file(model):
        adapter = Adapter.load(file).continuable(model)
        return _backbone(adapter, report), adapter
    backbone = shared_backbone(checkpoint_of(model, None, report))
    return backbone, training.blank_adapter(backbone)


def _backbone(adapter: Adapter, report: Report) -> Backbone:
    return shared_backbone(checkpoint_of(adapter.setup.encoder, adapter.setup.revision, report))


def load(adapter: Adapter, report: Report) -> AdapterTagger:
    return AdapterTagger(_backbone(adapter, report), adapter)


class Adapted:
    """A trained adapter. Its tagger, which takes memory, is built when first needed."""

    def __init__(self, backbone: Backbone, adapter: Adapter) -> None:
        self._backbone, self.adapter = backbone, adapter

    @cached_property
    def _tagger(self) -> AdapterTagger:
        return AdapterTagger(self._backbone, self.adapter)

    def predict(self, sentences: Sequence[str]) -> list[Prediction]:
        return self._tagger.predict(sentences)

    def word_polarities(self, words: Sequence[str]) -> list[str]:
        return labelling.word_polarities(self._tagger, words)


def train(name: str, options: Options, material: Material, report: Report) -> Adapted:
    backbone, start = starting_point(name, report)
    examples, labels = material.examples, material.labels
    given = options.model_dump(include={"epochs", "learning_rate"}, exclude_none=True)
    settings = fewshot.settings_for(start, examples, material.seed)
    tagged = [example for example in examples if example.tagged]
    anchors: Sequence[str] = ()
    if not tagged:
        settings = replace(settings, label_weight=1.0)
    elif options.boundaries:
        start = start.unsigned()
    elif material.unlabelled and not start.is_blank and fewshot.is_lopsided(tagged):
        anchors, settings = material.unlabelled(fewshot.ANCHORS), fewshot.cautious(settings)
    settings = replace(settings, **given)
    anew = labels != start.setup.labels and len({e.label for e in examples} & set(labels)) > 1
    if anew:
        start = start.with_labels(labels)
    entries = sorted((material.lexicon or {}).items())
    most = min(len(entries), max(200, 2 * len(examples)))
    extras = training.Extras(anchors, random.Random(material.seed).sample(entries, most))
    adapter = training.train(
        backbone, start, examples, settings, partial(report, "Training"), extras
    )
    adapter = calibrated(backbone, adapter, [example.text for example in examples])
    if anew:
        adapter = labelling.with_fitted_head(backbone, adapter, examples, material.dev)
    return Adapted(backbone, adapter.noting(settings))


def seconds(name: str, options: Options, sentences: int, words: int, tested: int) -> float:
    usual = fewshot.settings_by_count(sentences, blank=not starters.adapter_file(name))
    return 4 + (options.epochs or usual.epochs) * words / 1_100 + tested / 3_500
