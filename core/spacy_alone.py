"""Importing spaCy without torch, which would take it seconds and 200 MB, and serve us nothing."""

import sys
import threading
from importlib import import_module
from importlib.abc import MetaPathFinder
from typing import Any


class _NoTorch(MetaPathFinder):
    """Hides it from one thread only, since another may be about to load a model."""

    def __init__(self) -> None:
        self.thread: int | None = None

    def find_spec(self, name: str, path: Any, target: Any = None) -> None:
        if name == "torch" and threading.get_ident() == self.thread:
            raise ModuleNotFoundError(name=name)


# It stays, since taking it out would make an import in another thread skip the next finder.
sys.meta_path.insert(0, _finder := _NoTorch())
_finder.thread = threading.get_ident()
try:
    spacy = import_module("spacy")
finally:
    _finder.thread = None
