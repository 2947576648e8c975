"""What is kept in memory of projects, so that deleting one can clear it."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, cast

_every: list[Any] = []


def kept[F: Callable[..., Any]](most: int) -> Callable[[F], F]:
    def keep(function: F) -> F:
        _every.append(lru_cache(maxsize=most)(function))
        return cast(F, _every[-1])

    return keep


def clear() -> None:
    for cache in _every:
        cache.cache_clear()
