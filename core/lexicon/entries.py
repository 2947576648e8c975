"""A lexicon's entries, and where a text has them."""

import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from core.spans import Polarity, Target
from core.words import forms, words

Entries = Mapping[str, Polarity]
"""Each entry in its `normal` form. No entry is neutral."""

LONGEST = 200
"""Characters in an entry."""


class State(StrEnum):
    KEPT = "kept"
    PROPOSED = "proposed"
    REJECTED = "rejected"


@dataclass(frozen=True, slots=True)
class Listed:
    """An entry of a project's lexicon, or a word proposed for it."""

    entry: str
    polarity: Polarity
    source: str
    state: State = State.KEPT
    strength: float | None = None
    """Of a proposal."""


def normal(entry: str) -> str:
    return " ".join(entry.replace("_", " ").lower().split())


def agreed(given: Iterable[tuple[str, Polarity]]) -> tuple[dict[str, Polarity], list[str]]:
    """The entries given one polarity, and those given both."""
    found: dict[str, Polarity] = {}
    both = {entry: None for entry, p in given if found.setdefault(entry, p) is not p}
    return {entry: p for entry, p in found.items() if entry not in both}, list(both)


def fifths(lexicon: Entries) -> tuple[Entries, Entries]:
    """Four fifths to learn from and one to test on. An entry is on one side in every lexicon."""
    held = {entry: p for entry, p in lexicon.items() if zlib.crc32(entry.encode()) % 5 == 0}
    return {entry: p for entry, p in lexicon.items() if entry not in held}, held


class Matcher:
    """Finds entries as whole words in any case. The longest wins: "not bad" over "bad"."""

    def __init__(self, lexicon: Entries) -> None:
        self._polarities = {tuple(forms(entry)): polarity for entry, polarity in lexicon.items()}
        self._longest: dict[str, int] = {}
        for key in filter(None, self._polarities):
            self._longest[key[0]] = max(len(key), self._longest.get(key[0], 0))

    def among(self, lowered: Sequence[str]) -> Iterator[tuple[int, int, Polarity]]:
        """The first word of each entry found, the word after its last, and its polarity."""
        at = 0
        while at < len(lowered):
            ends = range(min(at + self._longest.get(lowered[at], 0), len(lowered)), at, -1)
            end = next((end for end in ends if tuple(lowered[at:end]) in self._polarities), None)
            if end:
                yield at, end, self._polarities[tuple(lowered[at:end])]
            at = end or at + 1

    def find(self, text: str) -> list[Target]:
        units = words(text) if self._longest else []
        found = self.among([text[start:end].lower() for start, end in units])
        return [Target(units[first][0], units[end - 1][1], p) for first, end, p in found]
