"""Telling how far long work has come."""

from collections.abc import Callable

Progress = Callable[[float], object]
"""Called with the share done so far. It may raise to stop the work."""

Report = Callable[[str, float], object]
"""The same, with what is being done."""


def silent(stage: str, done: float) -> None:
    pass
