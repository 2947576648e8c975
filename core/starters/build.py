"""Training a starter from the public corpora."""

import json
import random
import time
from collections import defaultdict
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import torch

from core.progress import Progress
from core.spans import OVERALL, Example
from core.starters import ADAPTER, ENCODERS, corpora
from core.tagger.adapter import Adapter
from core.tagger.backbone import Backbone, load_backbone
from core.tagger.calibrate import with_confidence, with_ranges
from core.tagger.checkpoint import fetch
from core.tagger.train import Settings, Trainer, blank_adapter

_SAVE_EVERY = 60
"""Seconds between the saves that let a stopped run resume."""


@dataclass(frozen=True)
class Recipe:
    encoder: str
    without: tuple[str, ...] = ()
    """Corpora, domains and languages to leave out."""
    epochs: int = 3
    learning_rate: float = 1e-3
    depth: int | None = None
    seed: int = 0
    shrink: float = 1.0
    """The share of the learnt update to keep in the end."""
    twice: tuple[str, ...] = ()
    """Corpora to see twice as often."""
    sentences: bool = True
    """Whether to learn the polarity of whole sentences too."""


def build(
    data: Path, recipe: Recipe, folder: Path, start: Path | None, progress: Progress | None = None
) -> None:
    """Write an adapter and its model card to `folder`, continuing from the starter in `start`."""
    examples = corpora.mixture(
        data, "train", recipe.without, recipe.epochs, recipe.seed, recipe.twice
    )
    backbone = load_backbone(fetch(ENCODERS.get(recipe.encoder, recipe.encoder)))
    first = Adapter.load(start / ADAPTER) if start else blank_adapter(backbone, depth=recipe.depth)
    if recipe.sentences:
        first = first.with_labels(OVERALL)
    settings = Settings(1, recipe.learning_rate, batch=512, blocks=8, seed=recipe.seed)
    # Without ranges it trains at full precision. Over so many steps, they would go out of date.
    trainer = Trainer(backbone, replace(first, ranges={}), examples, settings)
    folder.mkdir(parents=True, exist_ok=True)
    _run(trainer, folder / "unfinished.pt", repr((recipe, start)), progress)
    calibrated(backbone, trainer.adapter(), data, recipe, examples).save(folder / ADAPTER)
    earlier = json.loads((start / "recipes.json").read_bytes()) if start else []
    recipes = [*earlier, asdict(recipe)]
    (folder / "recipes.json").write_text(json.dumps(recipes, indent=2) + "\n")
    write_card(folder)
    (folder / "unfinished.pt").unlink(missing_ok=True)


def calibrated(
    backbone: Backbone, learnt: Adapter, data: Path, recipe: Recipe, examples: list[Example]
) -> Adapter:
    typical = random.Random(recipe.seed).sample(examples, min(400, len(examples)))
    adapter = with_ranges(backbone, learnt.shrunk(recipe.shrink), [e.text for e in typical])
    dev = corpora.mixture(data, "dev", recipe.without, 1, recipe.seed)
    return with_confidence(backbone, adapter, dev)


def _run(trainer: Trainer, saved: Path, identity: str, progress: Progress | None) -> None:
    # A run may resume on another device than the one that it started on.
    state = torch.load(saved, "cpu", weights_only=True) if saved.exists() else {}
    if state.get("run") == identity:
        trainer.step = state["step"]
        for name, weight in trainer.learning.items():
            weight.data.copy_(state["weights"][name])
            for moment, stored in zip(trainer.moments[name], state["moments"][name], strict=True):
                moment.copy_(stored)
    last_save = time.monotonic()
    for done in trainer.steps():
        if time.monotonic() - last_save > _SAVE_EVERY:
            state = {"run": identity, "step": trainer.step, "weights": trainer.learning}
            torch.save(state | {"moments": trainer.moments}, f"{saved}.partial")
            Path(f"{saved}.partial").replace(saved)
            last_save = time.monotonic()
        if progress:
            progress(done)


_CREDITS = {
    "semeval14": "SemEval-2014 Task 4 (Pontiki et al., 2014) | "
    "Reported as non-commercial, no redistribution",
    "opener": "OpeNER (Agerri et al., 2013) | Not stated",
    "multibooked": "MultiBooked (Barnes et al., 2018) | CC BY 3.0",
    "norec": "NoReC_fine, in its `norec_tsa` form (Øvrelid et al., 2020) | "
    "CC BY-NC 4.0; models trained on it may be used commercially",
    "sst5": "Stanford Sentiment Treebank (Socher et al., 2013) | Not stated",
    "m-absa": "M-ABSA (Wu et al., 2025) | Not stated",
}

_CARD = """\
# Risros starter for {encoder}

Finds what a sentence praises or criticises, and whether it is positive, negative, neutral or mixed
as a whole. It is a LoRA adapter, two linear heads and a CRF on the first {depth} blocks of the
frozen encoder `{encoder}`, revision `{revision}`.
The encoder is downloaded apart, under its own licence.

## Data and terms

The starter learnt from the training splits of these corpora, each labelled by its authors'
annotators. The dev splits calibrated its confidence. No dev or test sentence was trained on.

| Corpus | Terms | Domains | Languages |
|---|---|---|---|
{rows}

**The MIT licence of the code does not cover this adapter.** Some of its data is for non-commercial
use or states no terms. Check them before commercial use, or train from the bare encoder on your
own labels.

## Limits

M-ABSA's languages other than English are machine translations. The corpora disagree about where a
target ends and whether a neutral mention is one, so expect to correct both until you retrain.
An opinion whose target is only implied ("Too expensive!") shows in the sentence's polarity alone.

## How it was made

Each stage continues from the one before.

```sh
{commands}
```
"""


def write_card(folder: Path) -> None:
    setup = Adapter.load(folder / ADAPTER).setup
    recipes = [Recipe(**fields) for fields in json.loads((folder / "recipes.json").read_bytes())]
    domains, languages = defaultdict(set), defaultdict(set)
    commands = []
    for stage, recipe in enumerate(recipes, 1):
        for corpus in corpora.chosen(recipe.without):
            domains[corpus.name].add(corpus.domain)
            languages[corpus.name].update(set(corpus.languages) - set(recipe.without))
        commands.append(
            f"risros starter DATA -o stage{stage} --encoder {recipe.encoder} "
            f"--epochs {recipe.epochs} --learning-rate {recipe.learning_rate} --seed {recipe.seed}"
            + f" --shrink {recipe.shrink}" * (recipe.shrink != 1)
            + "".join(f" --without {name}" for name in recipe.without)
            + "".join(f" --twice {name}" for name in recipe.twice)
            + " --no-sentences" * (not recipe.sentences)
            + (f" --depth {setup.depth}" if stage == 1 else f" --start stage{stage - 1}")
        )
    rows = "\n".join(
        f"| {_CREDITS[name]} | {', '.join(sorted(domains[name]))} "
        f"| {', '.join(sorted(languages[name]))} |"
        for name in domains
    )
    card = _CARD.format(**asdict(setup), rows=rows, commands="\n".join(commands))
    (folder / "README.md").write_text(card, encoding="utf-8")
