"""Projects and what they keep besides reviews: imports, model versions and jobs."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from core.spans import OVERALL
from core.systems import MODULES

MOST_LABELS = 7
"""As many as the editor has keys for."""


@dataclass(frozen=True)
class Preferences:
    neutral: bool = True
    """Whether neutral targets are predicted and trained on."""
    learn_as_you_go: bool = True
    blind: bool = False
    """Whether the editor hides suggestions."""
    overlap: float = 0.0
    """The share of sentences that every annotator gets."""
    guidelines: str = ""
    labels: tuple[str, ...] = OVERALL
    """What a whole sentence can be called."""
    underline: bool = True
    """Whether the lexicon's words are underlined."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "labels", tuple(self.labels))  # JSON gives a list.


@dataclass(frozen=True)
class Project:
    id: int
    key: str
    """Random and never reused. It names the project's folder and its answers in a browser."""
    name: str
    preferences: Preferences
    version: int
    """The active version's number."""


class Role(StrEnum):
    """Each may do all that those before it may."""

    VIEWER = "viewer"
    ANNOTATOR = "annotator"
    OWNER = "owner"

    def includes(self, other: "Role") -> bool:
        return list(Role).index(self) >= list(Role).index(other)


@dataclass(frozen=True)
class Batch:
    """One import."""

    id: int
    name: str
    created: float
    columns: list[str]
    title: str | None
    """The column that holds the reviews' titles."""
    groups: list[str]
    """The columns with few enough values to group by."""
    added: int
    labelled: int
    """Sentences that came with an annotation."""
    notes: list[str]
    is_test: bool


@dataclass(frozen=True)
class Version:
    number: int
    starter: str
    created: float
    file: str | None = None
    """The adapter in the project's folder. None for a starter used as it is."""
    encoder: str | None = None
    revision: str | None = None
    settings: dict[str, Any] | None = None
    sentences: int = 0
    """How many it was trained on."""
    scores: dict[str, Any] | None = None
    held_back: str | None = None
    """Why training did not make it the active version."""

    @property
    def is_quick(self) -> bool:
        """Whether training its like again takes seconds, so that it can be done unasked."""
        return self.starter not in MODULES and not (self.settings or {}).get("auxiliary")


LAB_JOBS = ("experiment", "translate", "translate-lexicon", "index")
"""These take long and nothing waits for them, so they have a worker of their own."""


class JobState(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


@dataclass(frozen=True)
class Job:
    id: int
    project_id: int | None
    kind: str
    argument: str | None
    state: JobState
    progress: float
    message: str
    attempts: int
    heartbeat: float

    @property
    def open(self) -> bool:
        return self.state in (JobState.QUEUED, JobState.RUNNING)
