"""Starters: the ready-made adapters that ship with Risros, and how they are made."""

from pathlib import Path

ENCODERS = {
    "xlm-r": "FacebookAI/xlm-roberta-base",
    "m-bert": "google-bert/bert-base-multilingual-cased",
}
DEFAULT = "xlm-r"
ADAPTER = "adapter.safetensors"
"""The adapter's name inside a model folder."""


def adapter_file(model: str) -> Path | None:
    """The adapter of a starter, a model folder or a file. None means a bare encoder."""
    if model in ENCODERS:
        return Path(__file__).parent / model / ADAPTER
    path = Path(model)
    return next((file for file in (path, path / ADAPTER) if file.is_file()), None)
