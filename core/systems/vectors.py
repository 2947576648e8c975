"""Word vectors: from a word2vec or fastText file, a spaCy package, or an encoder's input layer."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from core import starters
from core.errors import UserError
from core.formats.pairs import word_pairs
from core.progress import Report
from core.systems.base import BaseOptions
from core.systems.vector_files import read_vector_file
from core.tagger.backbone import shared_backbone
from core.tagger.checkpoint import Checkpoint, checkpoint_of

_KEPT = 200_000


class VectorOptions(BaseOptions):
    vectors: str = starters.DEFAULT
    aligned: str | None = None
    """A second language's vectors, to be turned into the space of the first."""
    dictionary: str | None = None
    """Pairs of words to align them by. Without it, the words that both spell alike."""


@dataclass(frozen=True)
class Table:
    width: int
    rows: Callable[[Sequence[str]], Tensor]
    """Zeros for a word that it lacks."""
    words: Callable[[], Collection[str]]


class Vectors:
    """Looks words up, and gives each known one unit variance."""

    def __init__(self, table: Table) -> None:
        self.width, self._table = table.width, table
        self._seen: dict[str, Tensor] = {}

    def __call__(self, words: Sequence[str]) -> Tensor:
        if len(self._seen) > _KEPT:
            self._seen = {}
        if new := [word for word in words if word not in self._seen]:
            with torch.inference_mode(False), torch.no_grad():
                rows = F.normalize(self._table.rows(new)) * self.width**0.5
            self._seen.update(zip(new, rows, strict=True))
        return torch.stack([self._seen[word] for word in words])


def vectors_of(options: VectorOptions, report: Report) -> Vectors:
    report("Loading the word vectors", 0)
    table = _table(options.vectors, report)
    if options.aligned:
        table = aligned(table, _table(options.aligned, report), options.dictionary)
    return Vectors(table)


def aligned(first: Table, second: Table, dictionary: str | None) -> Table:
    """Both in one space, by the rotation that brings translations nearest (Smith et al., 2017)."""
    if first.width != second.width:
        raise UserError(
            f"Vectors of {first.width} and {second.width} numbers cannot be aligned. "
            "Choose two of the same size."
        )
    if dictionary:
        pairs = word_pairs(Path(dictionary))
    else:
        theirs = set(second.words())
        pairs = [(word, word) for word in first.words() if word in theirs][:20_000]
    here, there = (
        F.normalize(table.rows([pair[side] for pair in pairs] or [""]))
        for side, table in enumerate((first, second))
    )
    if (usable := int((here.any(1) & there.any(1)).sum())) < 10:
        raise UserError(
            f"Only {usable} pairs of words have vectors on both sides. Give a longer dictionary, "
            "with a word of `vectors` and then its translation on each line."
        )
    left, _, right = torch.linalg.svd(there.T @ here)
    rotation = left @ right

    def rows(words: Sequence[str]) -> Tensor:
        turned: Tensor = F.normalize(second.rows(words)) @ rotation
        return F.normalize(first.rows(words)) + turned

    return Table(first.width, rows, first.words)


def _table(source: str, report: Report) -> Table:
    path = Path(source)
    if path.is_file():
        return _from_file(path.resolve(), path.stat().st_mtime_ns)
    is_package = source.isidentifier() and (found := find_spec(source)) and found.origin
    for folder in [path, *([Path(is_package).parent] if is_package else [])]:
        for vectors in (*folder.glob("vocab/vectors"), *folder.glob("*/vocab/vectors")):
            return _from_spacy(vectors.parent.resolve())
    if path.suffix in (".vec", ".bin", ".txt", ".gz") or "_core_" in source:
        raise UserError(f"There are no word vectors at {source}. Check the path or the package.")
    return _from_encoder(checkpoint_of(source, None, report))


def _looked_up(width: int, vector: Callable[[str], Any], words: Callable[[], list[str]]) -> Table:
    def rows(wanted: Sequence[str]) -> Tensor:
        found = np.zeros((len(wanted), width), np.float32)
        for row, word in enumerate(wanted):
            spellings = (vector(spelling) for spelling in (word, word.lower()))
            found[row] = next((numbers for numbers in spellings if numbers is not None), 0)
        return torch.from_numpy(found)

    return Table(width, rows, words)


@lru_cache(maxsize=2)
def _from_file(path: Path, changed: int) -> Table:
    vectors = read_vector_file(path)
    return _looked_up(vectors.width, vectors.get_vector, lambda: list(vectors.index))


@lru_cache(maxsize=2)
def _from_spacy(folder: Path) -> Table:
    """Only the package's data is read, and none of its code is run."""
    from spacy.vocab import Vocab

    vocabulary = Vocab().from_disk(folder, exclude=["lookups"])
    if not vocabulary.vectors_length:
        raise UserError(f"{folder.parent.name} has no word vectors. Use a spaCy md or lg package.")
    return _looked_up(
        vocabulary.vectors_length,
        lambda word: vocabulary.get_vector(word) if vocabulary.has_vector(word) else None,
        lambda: [vocabulary.strings[k] for k in vocabulary.vectors if k in vocabulary.strings],
    )


def _from_encoder(checkpoint: Checkpoint) -> Table:
    """The mean of a word's pieces, less what all pieces share."""
    backbone = shared_backbone(checkpoint)
    pieces = backbone.encoder.pieces
    centre = pieces[:: max(len(pieces) // 2_000, 1)].float().mean(0)

    def rows(words: Sequence[str]) -> Tensor:
        found = torch.zeros(len(words), pieces.shape[1])
        for window in backbone.splitter.windows(words):
            found[window.sentence] = (pieces[window.ids[1:-1]].float().mean(0) - centre).cpu()
        return found.nan_to_num()

    return Table(pieces.shape[1], rows, tuple)
