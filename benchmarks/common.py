"""What the benchmarks share."""

import csv
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Sequence
from itertools import cycle, islice
from pathlib import Path

import psutil

from core.formats import native, registry
from core.formats.entries import Notes
from core.reviews import Review, Sentence, Status
from core.scoring import macro_f1, score
from core.spans import Example
from core.starters import corpora
from db import predictions
from db import projects as stored
from db.scope import Scope
from risros import home, importing, models, projects, retraining

_SCRATCH = tempfile.TemporaryDirectory(prefix="risros-benchmark-")
SCRATCH = Path(_SCRATCH.name)
os.environ["RISROS_HOME"] = str(SCRATCH / "home")


def examples(path: Path) -> list[Example]:
    return [e for _, review in registry.read(path, Notes()) for e in review.examples()]


def corpus(
    data: Path, name: str, domains: Sequence[str], language: str, split: str
) -> list[Example]:
    return [
        row[language]
        for found in corpora.CORPORA
        if found.name == name and found.domain in domains
        for row in corpora.sentences(data, found, split)
        if language in row
    ]


def project_of(labelled: Iterable[Example], unlabelled: Iterable[Example] = ()):
    """A new project with these sentences, imported as a user would."""
    reviews = [
        Review(e.text, (Sentence(0, len(e.text), Status.REVIEWED, e.targets),)) for e in labelled
    ] + [Review(e.text, (Sentence(0, len(e.text)),)) for e in unlabelled]
    with (path := SCRATCH / "import.jsonl").open("wb") as out:
        native.write(reviews, out, Notes())
    return importing.import_file(path, f"run {len(projects.every())}").project


def many_reviews(data: Path, count: int) -> Path:
    """Airline seat reviews over and over, each with a word of its own. One in 14 is not English."""
    columns = ["content", "airline_name", "date", "overall_rating", "cabin_flown"]
    with (data / "reviews/airline-seats.csv").open(newline="") as file:
        rows = [[found[name] for name in columns] for found in csv.DictReader(file)]
    for language in ("zh", "de"):
        texts = [e.text for e in examples(data / f"m-absa/hotel/{language}/train.txt")]
        rows += [[" ".join(texts[5 * n : 5 * n + 5]), *rows[n][1:]] for n in range(50)]
    random.Random(0).shuffle(rows)
    with (path := SCRATCH / f"{count}.csv").open("w", newline="") as file:
        numbered = enumerate(islice(cycle(rows), count))
        csv.writer(file).writerow(["id", *columns])
        csv.writer(file).writerows(
            [n, f"{text.rstrip('.')} x{n}.", *rest] for n, (text, *rest) in numbered
        )
    return path


def predict_copies(project) -> None:
    """Stand in for hours of predicting `many_reviews`: each distinct sentence is read once."""
    ids = [0]
    while ids:
        with home.write() as db:
            ids = predictions.lacking(db, Scope(db, project), ids[-1], 10_000, None)
            wanted = predictions.wanted(db, ids)
            texts = [re.sub(r" ?x\d+\.$", "", sentence.text) for sentence in wanted]
            new = list(set(texts) - _KNOWN.keys())
            _KNOWN.update(zip(new, models.tagger("xlm-r").predict(new), strict=True))
            predictions.save(db, 0, list(zip(wanted, map(_KNOWN.get, texts), strict=True)))
            stored.touch(db, project)
    projects.cancel_job(project, "predict")


_KNOWN = {}


def retrained(starter: str, labelled: Iterable[Example], seed: int = 0) -> str:
    """The model that is active after retraining on these sentences."""
    project = project_of(labelled)
    retraining.use_starter(project, starter)
    retraining.retrain(projects.named(project.name), seed=seed)
    return models.model_of(projects.named(project.name))


def label_f1(model: str, gold: Sequence[Example]) -> float:
    known = [example for example in gold if example.label]
    predicted = models.tagger(model).predict([example.text for example in known])
    return 100 * macro_f1([e.label for e in known], [prediction.label for prediction in predicted])


def f1(model: str, gold: Sequence[Example]) -> float:
    predicted = models.tagger(model).targets([example.text for example in gold])
    return 100 * score([example.targets for example in gold], predicted).f1


def timed(*command: object) -> tuple[float, float]:
    """A command's seconds, and its peak memory in MB."""
    began, peak, quiet = time.perf_counter(), 0, subprocess.DEVNULL
    with psutil.Popen(list(map(str, command)), stdout=quiet, stderr=quiet) as child:
        while child.poll() is None:
            peak = max(peak, child.memory_info().rss)
            time.sleep(0.02)
    assert child.returncode == 0, command
    return time.perf_counter() - began, peak / 2**20


RISROS = (sys.executable, "-m", "risros")


def heading(*names: str) -> None:
    print(f"\n| {' | '.join(names)} |\n{'|---' * len(names)}|")


def row(*cells: object) -> None:
    texts = (f"{cell:,.1f}" if isinstance(cell, float) else str(cell) for cell in cells)
    print(f"| {' | '.join(texts)} |", flush=True)
