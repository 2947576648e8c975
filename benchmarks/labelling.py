"""Simulated annotators: bad labels, the effort of good ones, and the queue's choices.

python -m benchmarks.labelling DATA bad-labels|mistakes|actions|active STARTER

STARTER is the folder of a starter that saw no Norwegian, no Arabic and no laptop reviews.
"""

import random
import secrets
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from benchmarks.common import corpus, f1, heading, project_of, retrained, row
from core.projects import Preferences
from core.reviews import Status
from core.spans import Example, Polarity, Target
from core.words import words
from risros import annotating, models, projects, queueing, retraining
from risros.worker import Worker

LAPTOPS = ("semeval14", ["laptop"], "en")
CORPORA = {"SemEval-2014 laptops": LAPTOPS, "NoReC": ("norec", ["culture"], "no")}


def corrupted(example: Example, rng: random.Random) -> Example:
    """With one target's polarity changed, one target dropped, or one word wrongly marked."""
    targets = list(example.targets)
    if not targets:
        return Example(
            example.text, (Target(*rng.choice(words(example.text)), rng.choice(list(Polarity))),)
        )
    wrong = targets.pop(rng.randrange(len(targets)))
    if rng.random() < 2 / 3:
        targets.append(
            replace(wrong, polarity=rng.choice([p for p in Polarity if p != wrong.polarity]))
        )
    return Example(example.text, tuple(sorted(targets)))


def started(project, starter: str, **preferences):
    projects.prefer(project, Preferences(**preferences))
    retraining.use_starter(project, starter)
    return projects.named(project.name)


def work() -> None:
    worker = Worker()
    while worker.step():
        pass


def bad_labels(data: Path, starter: str) -> None:
    rng = random.Random(1)
    heading("Corpus", "Labels", "Starter", "New version", "Activated")
    for name, which in {
        "SemEval-2014 restaurants": ("semeval14", ["restaurant"], "en"),
        "M-ABSA laptops, in Spanish": ("m-absa", ["laptop"], "es"),
    }.items():
        pool = rng.sample(dev := corpus(data, *which, "dev"), min(len(dev), 300))
        test, before = (found := corpus(data, *which, "test")[-500:]), f1(starter, found)

        def only(polarity, pool=pool):
            return [e for e in pool if {t.polarity for t in e.targets} == {polarity}]

        for labels, lessons in {
            "3 sentences": [e for e in pool if e.targets][:3],
            "10, all negative": only(Polarity.NEGATIVE)[:10],
            "50, all positive": only(Polarity.POSITIVE)[:50],
            "30 with no targets": [e for e in pool if not e.targets][:30],
            "100, 10 of them wrong": [corrupted(e, rng) for e in pool[:10]] + pool[10:100],
        }.items():
            project = started(project_of(lessons, pool), starter)
            version = retraining.retrain(project)
            after = f1(models.model_of(project, version.number), test)
            row(name, labels, before, after, "no" if version.held_back else "yes")


def mistakes(data: Path, starter: str) -> None:
    rng = random.Random(0)
    sample = list({e.text: e for e in corpus(data, *LAPTOPS, "train")}.values())
    sample = rng.sample(sample, 500)
    spoilt = [corrupted(example, rng) for example in sample[:25]]
    project = started(project_of([*spoilt, *sample[25:]]), starter)
    retraining.audit(project)
    first = queueing.upcoming(project, "me", "suspect").sentences[:50]
    heading("Sentences", "Corrupted", "Of those, in the queue's first 10%")
    row(500, 25, len({example.text for example in spoilt} & {detail.text for detail in first}))


def cost(gold: Sequence[Target], shown: Sequence[Target]) -> int:
    """Keys and gestures for one sentence, Enter included. The first target starts selected."""
    actions, brush = 1, Polarity.POSITIVE
    for position, guess in enumerate(shown):
        if not any(map(guess.overlaps, gold)):
            actions += 1 + bool(position)
    for target in gold:
        under = [(at, guess) for at, guess in enumerate(shown) if guess.overlaps(target)]
        if under and (under[0][1].start, under[0][1].end) == (target.start, target.end):
            actions += (under[0][1].polarity != target.polarity) * (1 + bool(under[0][0]))
        else:
            actions += 1 + (target.polarity != (under[0][1].polarity if under else brush))
            brush = target.polarity
    return actions


def annotate(project, pool: Sequence[Example], queue: str, count: int, step: int) -> list[int]:
    """Answer from the gold labels, letting the worker catch up every `step` answers."""
    gold, costs = {example.text: example.targets for example in pool}, []
    while len(costs) < count:
        work()
        project = projects.named(project.name)
        coming = queueing.upcoming(project, "me", queue)
        for detail in coming.sentences[:step]:
            costs.append(cost(gold[detail.text], detail.predicted))
            key, drawn = secrets.token_hex(8), detail.id in coming.drawn
            given = annotating.Answer(
                key, detail.id, "me", Status.REVIEWED, gold[detail.text], drawn=drawn
            )
            assert not annotating.save(project, [given])
    return costs


def actions(data: Path, starter: str) -> None:
    heading("100 sentences", "From scratch", "From the starter's suggestions", "Learning as you go")
    for domain in ("restaurant", "laptop"):
        sample = random.Random(0).sample(corpus(data, "semeval14", [domain], "en", "test"), 100)
        costs = [sum(cost(example.targets, ()) for example in sample)]
        for learn in (False, True):
            project = started(project_of([], sample), starter, learn_as_you_go=learn)
            costs.append(sum(annotate(project, sample, "order", 100, 20)))
            projects.delete(project)
        row(domain, *costs)


def active(data: Path, starter: str) -> None:
    heading("Corpus", "200 random", "200 from the queue", "400 random")
    for name, which in CORPORA.items():
        pool = random.Random(0).sample(corpus(data, *which, "train"), 1_500)
        test = corpus(data, *which, "test")
        project = started(project_of([], pool), starter)
        annotate(project, pool, "useful", 200, 50)
        projects.cancel_job(project, "train")
        retraining.retrain(projects.named(project.name))
        queued = f1(models.model_of(projects.named(project.name)), test)
        projects.delete(project)
        few, many = (f1(retrained(starter, pool[:size]), test) for size in (200, 400))
        row(name, few, queued, many)
        for other in projects.every():
            projects.delete(other)


if __name__ == "__main__":
    folder, part, model = sys.argv[1:]
    parts = {"bad-labels": bad_labels, "mistakes": mistakes, "actions": actions, "active": active}
    parts[part](Path(folder), str(Path(model).resolve()))
