"""Telling which of a file's reviews the project already has."""

from collections.abc import Sequence
from functools import lru_cache
from hashlib import blake2b

from sqlalchemy import Connection

from core.formats.columns import changes_between_exports
from core.reviews import Review
from db import batches
from db.batches import Identified
from db.scope import Scope


def identified(review: Review) -> Identified:
    """A review is its text and its cells, less those that change from export to export."""
    cells = review.columns
    lasting = [
        f"{name}\0{cell}"
        for name in _lasting(tuple(cells))
        if (cell := cells[name]) not in (None, "")
    ]
    withheld = _hash(review.text + review.withheld) if review.withheld else None
    return review, _hash("\0".join([review.text, *lasting])), withheld


@lru_cache(maxsize=64)
def _lasting(names: tuple[str, ...]) -> list[str]:
    return sorted(name for name in names if not changes_between_exports(name))


def _hash(text: str) -> int:
    return int.from_bytes(
        blake2b(text.encode(errors="replace"), digest_size=8).digest(), signed=True
    )


class Twins:
    """Pairs a file's reviews with stored ones, each stored one at most once.

    So a file with "Great!" three times, on a project that has it twice, adds one.
    """

    def __init__(self, scope: Scope | None) -> None:
        self._scope = scope
        self._unpaired: dict[int, dict[int | None, list[int]]] = {}

    def find(self, db: Connection, chunk: Sequence[Identified]) -> list[int | None]:
        """The id of each review's stored twin."""
        if self._scope and self._scope.headers:
            unseen = {mark for _, mark, _ in chunk if mark not in self._unpaired}
            for mark, review, withheld in batches.twins(db, self._scope, unseen):
                self._unpaired.setdefault(mark, {}).setdefault(withheld, []).append(review)
        return [self._take(self._unpaired.get(mark, {}), withheld) for _, mark, withheld in chunk]

    @staticmethod
    def _take(by_withheld: dict[int | None, list[int]], withheld: int | None) -> int | None:
        """Withheld cells, such as a name, must agree only where both reviews have them."""
        for key in by_withheld if withheld is None else (withheld, None):
            if key in by_withheld:
                twin = by_withheld[key].pop()
                if not by_withheld[key]:
                    del by_withheld[key]
                return twin
        return None
