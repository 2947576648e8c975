"""A system by name with its settings, as users write it: `full encoder=m-bert epochs=3`."""

import shlex
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any

from core.errors import UserError
from core.progress import Report
from core.spans import Example
from core.systems import ADAPTED, MODULES

if TYPE_CHECKING:
    from core.systems.base import Material, Model
    from core.tagger.adapter import Adapter
    from core.tagger.predict import Tagger


@dataclass(frozen=True)
class System:
    name: str
    settings: dict[str, str] = field(default_factory=dict)

    @classmethod
    def parse(cls, text: str) -> "System":
        words = shlex.shlex(text, posix=True)
        words.whitespace_split, words.escape, words.commenters = True, "", ""  # Windows paths.
        try:
            name, *pairs = words
        except ValueError:
            raise UserError(
                f"Cannot read the system '{text}'. Write a name and any settings, with quotes "
                "closed, such as: full encoder=m-bert epochs=3"
            ) from None
        return cls(name, settings_of(pairs))

    def __str__(self) -> str:
        words = [self.name, *(f"{key}={value}" for key, value in self.settings.items())]
        return " ".join(w if w.split() == [w] and "'" not in w else f'"{w}"' for w in words)

    def setting(self, /, **changes: str) -> "System":
        return replace(self, settings=self.settings | changes)

    @property
    def names(self) -> list[str]:
        """All that it may take for a model or a file. Its lexicon is given to it, already read."""
        return [self.name, *(value for key, value in self.settings.items() if key != "lexicon")]

    @property
    def module(self) -> ModuleType:
        return _module(self.name)

    @property
    def options(self) -> Any:
        from pydantic import ValidationError

        try:
            return self.module.Options.model_validate(self.settings)
        except ValidationError as error:
            first, known = error.errors()[0], ", ".join(self.module.Options.model_fields)
            unknown = first["type"] == "extra_forbidden"
            cure = f"Its settings are {known}" if unknown else first["msg"]
            raise UserError(f"{self.name} cannot take this {first['loc'][0]}. {cure}.") from None

    def check(self, task: str) -> None:
        """Refuse unknown settings, and a task that the system cannot do."""
        if self.options and task not in self.module.TASKS:
            raise UserError(
                f"{self.name} learns {self.module.TASKS[0]} only, and this data needs a system "
                f"for {task}. Choose another, such as xlm-r."
            )

    @property
    def boundaries(self) -> bool:
        return bool(getattr(self.options, "boundaries", False))

    def train(self, material: "Material", report: Report) -> "Model":
        if self.boundaries:
            plain, dev = (list(map(Example.unsigned, p)) for p in (material.examples, material.dev))
            material = replace(material, examples=plain, dev=dev)
        model: Model = self.module.train(self.name, self.options, material, report)
        return model


def settings_of(pairs: Iterable[str]) -> dict[str, str]:
    parts = [pair.partition("=") for pair in pairs]
    if wrong := [key for key, equals, _ in parts if not equals]:
        raise UserError(f"{wrong[0]} is no setting. Write NAME=VALUE, such as epochs=3.")
    return {key.replace("-", "_"): value for key, _, value in parts}


def load(adapter: "Adapter", report: Report) -> "Tagger":
    """The tagger that a saved model is, whatever its system."""
    tagger: Tagger = _module(adapter.setup.system).load(adapter, report)
    return tagger


def _module(name: str) -> ModuleType:
    return import_module(f"core.systems.{MODULES.get(name, ADAPTED)}")
