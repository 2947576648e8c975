"""Grouping terms that mean the same into topics."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.insights.wording import bare, spelling

ALIKE = 0.75
"""The least cosine similarity at which a term joins a topic."""
ALIKE_ABROAD = 0.65
"""The same across languages, and for a name that a user gave, where it runs lower."""
ALIKE_AS_PART = 0.9
"""The same for "seat width" and "seat", where a shared first word makes it run higher."""
UNKNOWN = 0.73
"""The similarity to nonsense at which the encoder is taken not to know a term. All such terms look
alike to it, so none may draw others to its topic."""
_NONSENSE = ["qa", "zv", "fk", "ulo", "teba", "mko", "rish", "ven", "dax", "pol"]
MOST_ANCHORS = 4_000
"""Wordings past this many are rare ones, which only their own spelling joins."""

Vector = NDArray[np.float32]
Embed = Callable[[Sequence[str]], Vector]


@dataclass(frozen=True)
class Topic:
    id: int
    name: str
    terms: dict[str, int]
    """Each wording with its number of mentions, commonest first."""
    named: bool = False
    """Whether a user chose the name."""
    hidden: bool = False
    pinned: bool = False


def name_of(terms: Mapping[str, int]) -> str:
    """The commonest wording, articles aside."""
    counts: Counter[str] = Counter()
    for term, count in terms.items():
        counts[bare(term) or term] += count
    return max(counts, key=counts.__getitem__, default="")


def group(
    new: Mapping[str, int], topics: Sequence[Topic], embed: Embed, languages: Mapping[str, str]
) -> dict[str, int | None]:
    """Each new term's topic: an existing id, a negative one for a new topic, or None.

    Terms are taken commonest first. Within a language they are compared with a topic's commonest
    wording only, so no chain of near neighbours leads from "seat" to "legroom".
    """
    assigned: dict[str, int | None] = {term: None for term in new if bare(term) is None}
    alike_spelt: defaultdict[str, dict[str, int]] = defaultdict(dict)
    for term in sorted(new, key=lambda term: -new[term]):
        if stem := bare(term):
            alike_spelt[spelling(stem)][term] = new[term]
    known = {spelling(topic.name.lower()): topic.id for topic in topics if topic.named}
    known |= {spelling(bare(term) or term): topic.id for topic in topics for term in topic.terms}
    unknown = [key for key in alike_spelt if key not in known]
    unknown.sort(key=lambda key: -sum(alike_spelt[key].values()))
    if unknown:
        commonest = [next(iter(alike_spelt[key])) for key in unknown]
        known |= zip(unknown, _by_meaning(commonest, topics, embed, languages), strict=True)
    return assigned | {term: known[key] for key, terms in alike_spelt.items() for term in terms}


class _Anchors:
    """The wordings that a term can join a topic by."""

    def __init__(self, nonsense: Vector) -> None:
        self._nonsense = nonsense / np.linalg.norm(nonsense)
        self._topics: list[int] = []
        self._vectors = np.zeros((MOST_ANCHORS, len(nonsense)), np.float32)
        self._bars = np.zeros(MOST_ANCHORS)
        self._wordings: list[str] = []
        self._languages: list[str | None] = []

    def add(
        self, topic: int, wording: str, language: str | None, vector: Vector, bar: float
    ) -> None:
        """`bar` is the similarity that it asks of a term in its own language."""
        if (at := len(self._topics)) < MOST_ANCHORS and vector @ self._nonsense < UNKNOWN:
            self._vectors[at], self._bars[at] = vector, bar
            self._topics.append(topic)
            self._wordings.append(wording)
            self._languages.append(language)

    def nearest(
        self, wording: str, language: str | None, vector: Vector
    ) -> tuple[int, float] | None:
        """The topic of the most similar anchor that is similar enough, and that similarity."""
        similarity = self._vectors[: len(self._topics)] @ vector
        for at in sorted(
            np.flatnonzero(similarity >= ALIKE_ABROAD), key=lambda at: -similarity[at]
        ):
            other, its_language = self._wordings[at], self._languages[at]
            abroad = language and its_language and language != its_language
            bar = ALIKE_ABROAD if abroad else self._bars[at]
            if wording.split()[0] == other.split()[0]:
                bar = max(bar, ALIKE_AS_PART)
            if similarity[at] >= bar:
                return self._topics[at], similarity[at]
        return None


_ONLY_ABROAD = 2.0


def _by_meaning(
    terms: list[str], topics: Sequence[Topic], embed: Embed, languages: Mapping[str, str]
) -> list[int]:
    old = [(topic.id, topic.name.lower(), ALIKE_ABROAD) for topic in topics if topic.named]
    for topic in topics:
        # A topic that a user has merged stands for more than its commonest term.
        for rank, term in enumerate(list(topic.terms)[:3]):
            old.append((topic.id, term, ALIKE if topic.pinned or not rank else _ONLY_ABROAD))
    del old[MOST_ANCHORS:]
    wordings = [bare(term) or term for term in (*(term for _, term, _ in old), *terms)]
    vectors, nonsense = np.split(embed(wordings + _NONSENSE), [len(wordings)])
    anchors = _Anchors(nonsense.mean(0))
    for (at, term, bar), vector in zip(old, vectors, strict=False):
        anchors.add(at, bare(term) or term, languages.get(term), vector, bar)
    found = []
    for position, (term, vector) in enumerate(zip(terms, vectors[len(old) :], strict=True)):
        described = bare(term) or term, languages.get(term), vector
        match = anchors.nearest(*described)
        found.append(match[0] if match else -1 - position)
        if not match or match[1] >= ALIKE:
            anchors.add(found[-1], *described, _ONLY_ABROAD if match else ALIKE)
    return found
