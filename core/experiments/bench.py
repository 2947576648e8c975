"""What the designs share: splitting the data, running a system over seeds, and the results."""

import random
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, zip_longest
from typing import Any

import pandas as pd

from core.errors import UserError
from core.experiments.measures import Measured
from core.experiments.runs import Outcome, Run
from core.experiments.spec import Data, Experiment
from core.spans import Example, apart
from core.systems.base import TARGETS
from core.systems.choice import System


@dataclass(frozen=True)
class Results:
    tables: dict[str, pd.DataFrame]
    """By title, the main one first."""
    chart: Any
    notes: list[str] = field(default_factory=list)


class Bench:
    def __init__(
        self, experiment: Experiment, data: Data, perform: Callable[[Run], Outcome]
    ) -> None:
        self.experiment, self.data, self._perform = experiment, data, perform
        self.systems = [System.parse(text) for text in dict.fromkeys(experiment.systems)]
        self.notes: list[str] = []
        self.measure = "F1" if data.task == TARGETS else "Macro-F1"
        self.dev = self.joined(experiment.dev)
        self._held: list[Example] = list(self.dev)
        self._drawn: set[str] = set()

    def joined(self, sources: Iterable[str]) -> list[Example]:
        return [example for source in sources for example in self.data.corpora[source]]

    def test_set(self, test: Sequence[str], train: Sequence[str]) -> list[Example]:
        """The test sources, else the training projects' own test sets, else a fifth held out.

        No run trains on them.
        """
        own = self.data.tests
        if not test and not all(source in own for source in train):
            return self.fifth(train)
        found = [
            e for source in test or train for e in own.get(source) or self.data.corpora[source]
        ]
        self._held += found
        return found

    def fifth(self, train: Sequence[str]) -> list[Example]:
        pool = list({example.text: example for example in self.joined(train)}.values())
        found = random.Random(0).sample(pool, min(len(pool) // 5 or 1, len(pool)))
        self.note(f"Scored on a random fifth of {', '.join(train)}: {len(found):,} sentences.")
        self._held += found
        self._drawn.update(train)
        return found

    def lessons(self, sources: Sequence[str]) -> list[Example]:
        """These sources without any sentence that is tested on. Call `test_set` first."""
        given = self.joined(sources)
        kept = apart(given, self._held)
        if self._drawn.isdisjoint(sources) and len(kept) < len(given):
            self.note(
                f"{len(given) - len(kept):,} of the {len(given):,} sentences of "
                f"{', '.join(sources)} are test or dev sentences too, and were not trained on."
            )
        if sources and not kept:
            raise UserError(
                f"Every sentence of {', '.join(sources)} is also a test or dev sentence, "
                "so none is left to train on. Choose other sentences to test on."
            )
        return kept

    def note(self, text: str) -> None:
        self.notes += [text] * (text not in self.notes)

    def measured(
        self,
        system: System,
        pools: Sequence[Sequence[Example]],
        size: int | None,
        tests: Mapping[str, Sequence[Example]],
        auxiliary: Sequence[Example] = (),
    ) -> dict[str, Measured]:
        """Train once for each seed on `size` sentences, drawn evenly from the pools."""
        system.check(self.data.task)
        spare = (t for s in self.experiment.train for t in self.data.unlabelled.get(s, ()))
        texts = [*(e.text for pool in pools for e in pool), *spare]
        unlabelled = [example.text for example in apart(map(Example, texts), self._held)]
        run = Run(system, (), tests, self.dev, unlabelled, 0)
        outcomes = [
            self._perform(replace(run, examples=[*drawn(pools, size, n), *auxiliary], seed=n))
            for n in range(self.experiment.seeds)
        ]
        return {
            name: Measured(self.data.task, system.boundaries, test, name, outcomes)
            for name, test in tests.items()
        }

    @property
    def size(self) -> int | None:
        return min(self.experiment.sizes, default=None)


def drawn(pools: Sequence[Sequence[Example]], size: int | None, seed: int) -> list[Example]:
    """A seed's smaller draws are within its larger ones."""
    rng = random.Random(seed)
    turns = zip_longest(*(rng.sample(pool, len(pool)) for pool in pools))
    return list(filter(None, chain.from_iterable(turns)))[:size]
