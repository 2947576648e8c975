"""What an experiment is: a specification, and the sentences that it was given."""

from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from core.errors import UserError
from core.spans import Example, Polarity

Kind = Literal["compare", "curve", "transfer", "search", "describe"]


class Experiment(BaseModel):
    """Each source is a project's name or an annotated file."""

    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)

    kind: Kind
    train: tuple[str, ...] = Field(min_length=1)
    test: tuple[str, ...] = ()
    dev: tuple[str, ...] = ()
    auxiliary: tuple[str, ...] = ()
    systems: tuple[str, ...] = Field(default=("xlm-r",), min_length=1)
    sizes: tuple[Annotated[int, Field(ge=1)], ...] = ()
    """A curve's points. For other kinds, the one size is the most sentences to train on."""
    seeds: int = Field(default=3, ge=1, le=100)
    space: dict[str, str] = {}
    """For a search: each setting's values, as `a,b,c` or `low..high`."""
    trials: int | None = Field(default=None, ge=1, le=10_000)
    """None searches the whole grid."""

    @classmethod
    def checked(cls, fields: dict[str, Any]) -> "Experiment":
        try:
            return cls.model_validate(fields)
        except ValidationError as error:
            first = error.errors()[0]
            part = next(iter(first["loc"]), "kind")
            raise UserError(f"The experiment's '{part}' will not do. {first['msg']}.") from None

    @property
    def sources(self) -> list[str]:
        return list(dict.fromkeys([*self.train, *self.test, *self.dev, *self.auxiliary]))


@dataclass(frozen=True)
class Data:
    """A copy of every source as it was, so that a resumed experiment has the same sentences."""

    corpora: dict[str, list[Example]]
    lexicons: dict[str, dict[str, Polarity]] = field(default_factory=dict)
    unlabelled: dict[str, list[str]] = field(default_factory=dict)
    """A project's unreviewed sentences."""
    tests: dict[str, list[Example]] = field(default_factory=dict)
    """A project's imported test set, which is not among its `corpora`."""
    task: str = "targets"
