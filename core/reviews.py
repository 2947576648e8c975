"""Reviews and their sentences. All offsets count code points from the review's start."""

from dataclasses import dataclass, field
from enum import StrEnum

from core.spans import Example, Target, shifted

Cell = str | int | float | bool | None


class Status(StrEnum):
    UNREVIEWED = "unreviewed"
    REVIEWED = "reviewed"
    SKIPPED = "skipped"


@dataclass(frozen=True, slots=True)
class Annotation:
    """One person's answer for one sentence. An unreviewed one with targets is a draft."""

    status: Status
    targets: tuple[Target, ...] = ()
    author: str = ""
    decides: bool = False
    """Whether it was given with other people's answers in view, and so overrules them."""
    label: str | None = None
    """That of the whole sentence, if the person gave one."""


@dataclass(frozen=True, slots=True)
class Sentence:
    start: int
    end: int
    status: Status = Status.UNREVIEWED
    targets: tuple[Target, ...] = ()
    """What the sentence shows: a person's targets if it is reviewed, else the model's."""
    annotations: tuple[Annotation, ...] = ()
    """Each person's answer."""
    label: str | None = None
    confidence: float | None = None
    """In a predicted label."""


@dataclass(frozen=True, slots=True)
class Review:
    text: str
    sentences: tuple[Sentence, ...]
    columns: dict[str, Cell] = field(default_factory=dict)
    date: str | None = None
    """As YYYY-MM-DD."""
    rating: float | None = None
    language: str | None = None
    withheld: str = field(default="", compare=False, repr=False)
    """While importing, the cells that are not to be stored."""

    @property
    def targets(self) -> list[Target]:
        return [target for sentence in self.sentences for target in sentence.targets]

    @property
    def reviewed(self) -> bool:
        return all(sentence.status is Status.REVIEWED for sentence in self.sentences)

    def example(self, sentence: Sentence, *, shown: bool = False) -> Example:
        """With a person's label, or with `shown`, a predicted one too."""
        label = sentence.label if shown or sentence.confidence is None else None
        text = self.text[sentence.start : sentence.end]
        return Example(text, shifted(sentence.targets, -sentence.start), label)

    def examples(self) -> list[Example]:
        """The reviewed sentences."""
        return [self.example(s) for s in self.sentences if s.status is Status.REVIEWED]
