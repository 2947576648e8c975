"""Risros beside its peers, in one run, with the same weights and threads.

python -m benchmarks.speed DATA predict PEER_PYTHON
python -m benchmarks.speed DATA precision
python -m benchmarks.speed DATA many PEER_PYTHON
python -m benchmarks.speed DATA retrain PEER_PYTHON STARTER SIZE trainer simpletransformers setfit

PEER_PYTHON is the interpreter of an environment with the peers. For SetFit, the variable
SPACY_MODEL names a Norwegian spaCy pipeline.
"""

import json
import sys
import time
from dataclasses import replace
from pathlib import Path
from statistics import fmean, median

from benchmarks.common import (
    RISROS,
    SCRATCH,
    examples,
    f1,
    heading,
    project_of,
    retrained,
    row,
    timed,
)
from core.scoring import bio_tags, score
from core.spans import Polarity, Target
from core.starters import ENCODERS
from core.tagger.backbone import load_backbone
from core.tagger.device import Device
from core.tagger.fewshot import settings_for
from core.tagger.predict import AdapterTagger
from core.tagger.train import train
from core.words import forms, trimmed, words
from risros import exporting, models


def peer(python: str, name: str, model: object, gold, labelled=None) -> tuple[float, float, float]:
    """The seconds of its work, those of its whole process, and its F1."""
    paths = [SCRATCH / f"{part}.json" for part in ("texts", "result", "labelled")]
    paths[0].write_text(json.dumps([example.text for example in gold]))
    paths[2].write_text(json.dumps(labelled))
    script = Path(__file__).with_name("peers.py")
    whole, _ = timed(python, script, name, model, *paths[: 3 if labelled else 2])
    seconds, found = json.loads(paths[1].read_text())
    predicted = [
        [Target(*trimmed(example.text, start, end), Polarity(label)) for start, end, label in spans]
        for example, spans in zip(gold, found, strict=True)
    ]
    return seconds, whole, 100 * score([example.targets for example in gold], predicted).f1


def ours(tagger: AdapterTagger, gold) -> tuple[float, float]:
    began = time.perf_counter()
    predicted = tagger.targets([example.text for example in gold])
    seconds = time.perf_counter() - began
    return len(gold) / seconds, 100 * score([example.targets for example in gold], predicted).f1


def command(gold) -> float:
    (path := SCRATCH / "reviews.txt").write_text("\n".join(example.text for example in gold))
    return timed(*RISROS, "predict", path)[0]


def predict(data: Path, python: str) -> None:
    gold = examples(data / "norec-tsa/dev.conll")[:1_500]
    project = project_of([], examples(data / "norec-thesis/train-1000.conll"))
    exporting.export_transformers("xlm-r", project, exported := SCRATCH / "exported")
    tagger = models.tagger("xlm-r")
    heading("1,500 sentences", "Sentences a second", "Whole command, s", "F1")
    speed, accuracy = ours(tagger, gold)
    row("Risros", speed, command(gold), accuracy)
    plain = AdapterTagger(load_backbone(tagger.backbone.checkpoint, Device()), tagger.adapter)
    speed, accuracy = ours(plain, gold)
    row("Risros in float32", speed, "", accuracy)
    seconds, whole, accuracy = peer(python, "pipeline", exported, gold)
    row("`transformers.pipeline`, defaults", len(gold) / seconds, whole, accuracy)
    seconds, _, accuracy = peer(python, "tuned", exported, gold)
    row("The same, tuned", len(gold) / seconds, "", accuracy)

    heading("Work", "Risros", "Pipeline script")
    cold = command(gold[:10]), peer(python, "pipeline", exported, gold[:10])[1]
    row("Ten reviews from a cold start, s", *cold)
    row(
        "One sentence, warm, median ms", median(1000 / ours(tagger, [e])[0] for e in gold[:100]), ""
    )


def precision(data: Path) -> None:
    """As a processor without bfloat16 runs it. ONEDNN_MAX_CPU_ISA=AVX2 takes VNNI away too."""
    gold, fast = examples(data / "norec-tsa/dev.conll")[:1_500], models.adapter_tagger("xlm-r")
    backbone = load_backbone(fast.backbone.checkpoint, Device(int8=True))
    heading("1,500 sentences", "Sentences a second", "F1")
    row("Risros, int8 among float32", *ours(AdapterTagger(backbone, fast.adapter), gold))

    lessons = examples(data / "multibooked/ca/train.json")[:100]
    gold = examples(data / "multibooked/ca/dev.json")
    heading("Retraining on 100 sentences", "Seconds", "F1, mean of 3 seeds")
    for name, device in (("int8", Device(int8=True)), ("float32", Device())):
        runs = []
        for seed in range(3):
            began, settings = time.perf_counter(), settings_for(fast.adapter, lessons, seed)
            adapter = train(replace(backbone, device=device), fast.adapter, lessons, settings)
            runs += [(time.perf_counter() - began, ours(AdapterTagger(backbone, adapter), gold)[1])]
        row(name, *map(fmean, zip(*runs, strict=True)))


def many(data: Path, python: str) -> None:
    """Ten times as many sentences, against the one peer that is fast enough to wait for."""
    parts = (
        "norec-tsa/train.conll",
        "semeval14/restaurants/train.txt",
        "semeval14/laptops/train.txt",
        "norec-tsa/dev.conll",
    )
    gold = [example for part in parts for example in examples(data / part)][:15_000]
    exporting.export_transformers("xlm-r", None, exported := SCRATCH / "exported")
    heading(f"{len(gold):,} sentences", "Sentences a second")
    row("Risros", ours(models.tagger("xlm-r"), gold)[0])
    row("`transformers.pipeline`, tuned", len(gold) / peer(python, "tuned", exported, gold)[0])


def retrain(data: Path, python: str, starter: str, size: str, *peers: str) -> None:
    dev = examples(data / "norec-thesis/dev.conll")[:500]
    heading(f"{size} sentences", "Seconds", "Dev F1")
    labelled = examples(data / f"norec-thesis/train-{size}.conll")
    models.tagger(starter)
    began = time.perf_counter()
    model = retrained(starter, labelled)
    models.tagger(model)
    row("Risros", time.perf_counter() - began, f1(model, dev))
    tagged = [
        {
            "text": e.text,
            "targets": [(t.start, t.end, t.polarity) for t in e.targets],
            "words": forms(e.text),
            "tags": bio_tags(words(e.text), e.targets),
        }
        for e in labelled
    ]
    for name in peers:
        seconds, _, accuracy = peer(python, name, ENCODERS["xlm-r"], dev, tagged)
        row(name, seconds, accuracy)


if __name__ == "__main__":
    folder, part, *rest = sys.argv[1:]
    {"predict": predict, "precision": precision, "many": many, "retrain": retrain}[part](
        Path(folder), *rest
    )
