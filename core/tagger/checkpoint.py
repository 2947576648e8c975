"""Finding an encoder's files, in a folder or on the Hugging Face hub."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from core import starters
from core.errors import UserError
from core.progress import Progress, Report
from core.tagger.hub import CONFIG, WEIGHTS, get_snapshot
from core.tagger.hub_errors import SAFETENSORS_ONLY

DOWNLOADING = "Downloading the encoder, once only"


@dataclass(frozen=True)
class Checkpoint:
    """An encoder on disk. The revision is the hub's commit, and None for a user's folder."""

    name: str
    revision: str | None
    folder: Path

    @property
    def config(self) -> dict[str, Any]:
        try:
            return dict(json.loads((self.folder / CONFIG).read_bytes()))
        except (ValueError, TypeError) as error:
            raise UserError(
                f"The {CONFIG} of {self.name} is damaged. {self.repair_hint}"
            ) from error

    @property
    def repair_hint(self) -> str:
        """The sentence that ends an error about a missing or damaged file."""
        if self.revision is None:
            return "Save the model and its tokeniser to that folder again, or choose another model."
        return f"Run `hf cache rm model/{self.name}` to download it again, or choose another model."


def fetch(name: str, revision: str | None = None, progress: Progress | None = None) -> Checkpoint:
    """Find the encoder, and download the files that this machine does not have yet."""
    if Path(name).is_dir():
        checkpoint = Checkpoint(str(Path(name).resolve()), None, Path(name))
    else:
        directory = get_snapshot(name, revision, progress)
        checkpoint = Checkpoint(name, directory.name, directory)
    for file_name in (CONFIG, WEIGHTS):
        if not (checkpoint.folder / file_name).is_file():
            raise UserError(f"The model {name} has no {file_name}. {SAFETENSORS_ONLY}")
    return checkpoint


def checkpoint_of(encoder: str, revision: str | None, report: Report) -> Checkpoint:
    name = starters.ENCODERS.get(encoder, encoder)

    def progress(done: float) -> None:
        report(*((DOWNLOADING, done) if done < 1 else ("Loading the model", 0)))

    return fetch(name, revision, progress)
