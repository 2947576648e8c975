"""The adapter: all that training changes, in one safetensors file of a few megabytes."""

import json
import os
import zlib
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

from core.errors import UserError

FORMAT = 1
ADAPTER = "adapter"


@dataclass(frozen=True)
class Setup:
    """What an adapter sits on, and how its scores become targets."""

    encoder: str
    revision: str | None
    depth: int
    """How many of the encoder's blocks are used."""
    threshold: float = 0.25
    """The least confidence at which a span is a target."""
    slope: float = 1.0
    shift: float = 0.0
    """With `slope`, a line that takes a span's log-odds to those of its confidence."""
    labels: tuple[str, ...] = ()
    """What it can call a whole sentence."""
    boundaries: bool = False
    """Whether the tags of all polarities are pooled, so that every target is neutral."""
    system: str = ADAPTER
    """Other systems keep their weights in the same kind of file."""
    settings: dict[str, Any] = field(default_factory=dict)
    """How it was trained."""


@dataclass(frozen=True)
class Adapter:
    setup: Setup
    weights: dict[str, Tensor]
    """`transitions`, LoRA's `LAYER.a` and `LAYER.b`, and a `weight` and `bias` for each head:
    `head` for tags, `sentence` for labels, and `lexicon` where it has learnt from one."""
    ranges: dict[str, Tensor]
    """Each layer's least, greatest and mean input. Without them, prediction does not use int8."""

    @property
    def is_blank(self) -> bool:
        return not self.weights["head.weight"].any()

    def continuable(self, name: str) -> "Adapter":
        if self.setup.system != ADAPTER:
            raise UserError(
                f"{name} is a {self.setup.system} model, and this works only with an adapter. "
                "Choose xlm-r, m-bert or a model trained from an encoder."
            )
        return self

    def noting(self, settings: Any) -> "Adapter":
        return replace(self, setup=replace(self.setup, settings=asdict(settings)))

    def unsigned(self) -> "Adapter":
        """Finding the same targets without their polarity."""
        if self.setup.boundaries:
            return self
        order = [0, 1, 2, 3, 4, 1, 2]  # Neutral targets begin, go on and end as positive ones did.
        weights = self.weights | {"transitions": self.weights["transitions"][order][:, order]}
        return replace(self, setup=replace(self.setup, boundaries=True), weights=weights)

    def shrunk(self, share: float) -> "Adapter":
        """With only this share of its update to the encoder.

        What it gives up is mostly particular to its training data, so it does better on other data
        (as in WiSE-FT; Wortsman et al., 2022).
        """
        smaller = {name: b * share for name, b in self.weights.items() if name.endswith(".b")}
        return replace(self, weights=self.weights | smaller)

    def with_labels(self, labels: tuple[str, ...]) -> "Adapter":
        """With a sentence head for these labels. It keeps what it knows of those that it has."""
        known = self.setup.labels
        rows = {
            f"sentence.{part}": torch.stack(
                [
                    self.weights[f"sentence.{part}"][known.index(label)]
                    if label in known
                    else torch.zeros_like(self.weights[f"head.{part}"][0])
                    for label in labels
                ]
            )
            for part in ("weight", "bias")
        }
        return replace(self, setup=replace(self.setup, labels=labels), weights=self.weights | rows)

    def save(self, path: Path) -> None:
        """Write the file whole or not at all."""
        tensors = self.weights | {f"range.{name}": top for name, top in self.ranges.items()}
        halves = {name: tensor.detach().cpu().half() for name, tensor in tensors.items()}
        about = json.dumps({"format": FORMAT, **asdict(self.setup)})
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_name(path.name + ".partial")
        try:
            with partial.open("wb") as file:
                file.write(save(halves, {"risros": about, "checksum": _checksum(about, halves)}))
                file.flush()
                os.fsync(file.fileno())  # The database will name it, and outlives a power cut.
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)

    @classmethod
    def load(cls, path: Path) -> "Adapter":
        try:
            with safe_open(path, "pt") as file:
                notes = file.metadata() or {}
                stored = {key: file.get_tensor(key) for key in file.keys()}  # noqa: SIM118
            about = json.loads(notes["risros"])
            if about.pop("format") > FORMAT:
                raise UserError(f"{path} was made by a newer Risros. Upgrade Risros to use it.")
            if "checksum" in notes and notes["checksum"] != _checksum(notes["risros"], stored):
                raise ValueError("checksum")
            tensors = {key: tensor.float() for key, tensor in stored.items()}
            setup = Setup(**about | {"labels": tuple(about.get("labels", ()))})
        except (SafetensorError, OSError, KeyError, ValueError, TypeError) as error:
            raise UserError(
                f"{path} is missing, damaged or not a Risros model. "
                "Choose another model or version, or retrain."
            ) from error
        ranges = {
            key.removeprefix("range."): tensors.pop(key)
            for key in list(tensors)
            if key.startswith("range.")
        }
        return cls(setup, tensors, ranges)


def _checksum(about: str, tensors: dict[str, Tensor]) -> str:
    total = zlib.crc32(about.encode())
    for name in sorted(tensors):
        total = zlib.crc32(tensors[name].contiguous().numpy().data, total)
    return f"{total:08x}"
