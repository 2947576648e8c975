"""What every system learns from, and what it becomes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from pydantic import BaseModel, ConfigDict

from core.lexicon.entries import Entries
from core.spans import Example, Prediction

TARGETS, SENTENCES = "targets", "sentences"
"""The two tasks: finding targets, and labelling whole sentences."""


class BaseOptions(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


@dataclass(frozen=True)
class Material:
    examples: Sequence[Example]
    labels: tuple[str, ...] = ()
    """The sentence labels to learn."""
    dev: Sequence[Example] = ()
    """For the systems that choose an epoch or a setting as they train."""
    lexicon: Entries | None = None
    unlabelled: Callable[[int], Sequence[str]] | None = None
    """Gives this many sentences like those that the model will read."""
    seed: int = 0


class Model(Protocol):
    def predict(self, sentences: Sequence[str]) -> list[Prediction]: ...


@runtime_checkable
class KnowsWords(Protocol):
    """A model that has learnt from a lexicon to tell any word's polarity."""

    def word_polarities(self, words: Sequence[str]) -> list[str]: ...
