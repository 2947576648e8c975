"""Strict F1 with polarity, through the product's own import, retrain and predict.

python -m benchmarks.accuracy DATA shipped
python -m benchmarks.accuracy DATA few-shot STARTER
python -m benchmarks.accuracy DATA left-out STARTER
python -m benchmarks.accuracy DATA sentences STARTER

STARTER is the folder of a starter that saw no Norwegian, no Arabic and no laptop reviews.
"""

import random
import sys
from pathlib import Path
from statistics import fmean, stdev

from benchmarks.common import corpus, examples, f1, heading, label_f1, retrained, row
from core.starters import ENCODERS

SEEDS = range(3)


def spread(scores) -> str:
    return f"{fmean(scores):.1f} ± {stdev(scores):.1f}"


def shipped(data: Path) -> None:
    tests = ("norec-tsa/test.conll", "semeval14/restaurants/test.txt", "semeval14/laptops/test.txt")
    heading("Starter", *tests)
    for starter in ENCODERS:
        row(starter, *(f1(starter, examples(data / test)) for test in tests))


def few_shot(data: Path, starter: str) -> None:
    splits = [examples(data / f"norec-thesis/{split}.conll") for split in ("dev", "test")]
    heading("Sentences", "Dev", "Test")
    row(0, *(f1(starter, split) for split in splits))
    for size in (25, 100, 400):
        labelled = examples(data / f"norec-thesis/train-{size}.conll")
        trained = (retrained(starter, labelled, seed) for seed in SEEDS)
        scores = [[f1(model, split) for split in splits] for model in trained]
        row(size, *map(spread, zip(*scores, strict=True)))


def left_out(data: Path, starter: str) -> None:
    """Each seed draws its own 100 sentences."""
    heading("Left out", "No labels", "100 sentences")
    for name, *which in (
        ("Laptops, SemEval-2014", "semeval14", ["laptop"], "en"),
        ("Laptops, M-ABSA in English", "m-absa", ["laptop"], "en"),
        ("Arabic, M-ABSA restaurants and hotels", "m-absa", ["restaurant", "hotel"], "ar"),
    ):
        pool, test = (corpus(data, *which, split) for split in ("train", "test"))
        drawn = {seed: random.Random(seed).sample(pool, 100) for seed in SEEDS}
        scores = [f1(retrained(starter, labelled, seed), test) for seed, labelled in drawn.items()]
        row(name, f1(starter, test), spread(scores))


def sentences(data: Path, starter: str) -> None:
    """Macro-F1 over positive, negative, neutral and mixed."""
    heading("Test sentences", "Left out of the starter", "Shipped `xlm-r`", "Shipped `m-bert`")
    tests = {
        "Norwegian, NoReC": corpus(data, "norec", ["culture"], "no", "test"),
        "Arabic, M-ABSA": corpus(data, "m-absa", ["restaurant", "hotel"], "ar", "test"),
    }
    scores = [[label_f1(model, test) for test in tests.values()] for model in (starter, *ENCODERS)]
    for cells in zip(tests, *scores, strict=True):
        row(*cells)


if __name__ == "__main__":
    folder, part, *rest = sys.argv[1:]
    parts = {"shipped": shipped, "few-shot": few_shot, "left-out": left_out, "sentences": sentences}
    parts[part](Path(folder), *rest)
