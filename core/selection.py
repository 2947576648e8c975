"""Active learning: which sentences are most worth a person's time."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass

RANDOM_EVERY = 5
"""Every fifth sentence is drawn at random. Those measure accuracy and cover blind spots."""


@dataclass(frozen=True)
class Candidate:
    id: int
    doubt: float
    traits: frozenset[Hashable]
    """Its review and the wording of its suggestions. Sharing one makes two sentences alike."""


def varied(candidates: Sequence[Candidate], count: int) -> list[int]:
    """The most doubtful, each counting for less the more it resembles those picked before."""
    left, picked = list(candidates), list[int]()
    seen: Counter[Hashable] = Counter()
    while left and len(picked) < count:
        best = max(left, key=lambda c: c.doubt / (1 + sum(seen[t] for t in c.traits) / 4))
        left.remove(best)
        picked.append(best.id)
        seen.update(best.traits)
    return picked


def mixed(useful: Sequence[int], drawn: Sequence[int], done: int) -> Iterator[tuple[int, bool]]:
    """Take turns, after `done` earlier answers. Yields each id, and whether it was drawn."""
    queues = {False: iter(useful), True: iter(drawn)}
    given: set[int] = set()
    while True:
        turn = (done + len(given) + 1) % RANDOM_EVERY == 0
        for is_drawn in (turn, not turn):
            if (at := next((i for i in queues[is_drawn] if i not in given), None)) is not None:
                given.add(at)
                yield at, is_drawn and turn
                break
        else:
            return
