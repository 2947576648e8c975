"""py3langid's naive Bayes language model, evaluated on a batch of texts with NumPy.

py3langid scores one text at a time in pure Python, which would double the duration of an import.
"""

import os
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import py3langid
from numpy.typing import NDArray
from platformdirs import user_cache_path

MAX_PREFIX_BYTES = 100
"""How many UTF-8 bytes of each text are scored."""
_GATHER_ROW_COUNT = 8
"""Texts whose feature weights are gathered at once. More would overflow the L2 cache."""


class LanguageModel(NamedTuple):
    """A byte automaton that emits n-gram features, and each feature's weight for each language."""

    codes: NDArray[np.str_]
    biases: NDArray[np.float32]
    weights: NDArray[np.float32]
    transitions: NDArray[np.uint32]
    """The next state, at index `state_offsets[state] + byte`."""
    state_offsets: NDArray[np.int32]
    state_features: NDArray[np.int32]
    """The feature that each state emits, or -1."""


def encode_prefix(text: str) -> bytes:
    """Return the start of `text`, normalised as py3langid's training data was."""
    prefix = text[:MAX_PREFIX_BYTES]
    prefix = unicodedata.normalize("NFC", prefix.lower() if prefix.isupper() else prefix)
    return prefix.encode(errors="replace")[:MAX_PREFIX_BYTES]


def score_prefixes(prefixes: Sequence[bytes]) -> NDArray[np.float32]:
    """Return unnormalised log-probabilities, with a row per prefix and a column per language."""
    model = load_language_model()
    features, counts = _count_features(_extract_features(model, prefixes))
    scores = np.empty((len(prefixes), 1, len(model.codes)), np.float32)
    values = np.log1p(counts)[:, None]
    for start in range(0, len(prefixes), _GATHER_ROW_COUNT):
        rows = slice(start, start + _GATHER_ROW_COUNT)
        np.matmul(values[rows], model.weights.take(features[rows], axis=0), out=scores[rows])
    return scores[:, 0] + model.biases


def _extract_features(model: LanguageModel, prefixes: Sequence[bytes]) -> NDArray[np.int32]:
    """Run the automaton on all `prefixes` in lockstep. Positions without a feature hold -1."""
    lengths = np.array([len(prefix) for prefix in prefixes])
    width = max(int(lengths.max()), 1)
    padded_bytes = np.array(prefixes, f"S{width}").view(np.uint8).reshape(-1, width)
    states = np.zeros((width + 1, len(prefixes)), np.intp)
    for position, column in enumerate(padded_bytes.T):
        indices = model.state_offsets.take(states[position]) + column
        states[position + 1] = model.transitions.take(indices)
    features = model.state_features.take(states[1:].T)
    features[np.arange(width) >= lengths[:, None]] = -1
    return features


def _count_features(features: NDArray[np.int32]) -> tuple[NDArray[np.int32], NDArray[np.float32]]:
    """Return the sorted `features`, and each one's count at its first index in a row, else 0."""
    features = np.sort(features)
    is_first = np.diff(features, prepend=-2) != 0
    starts = np.flatnonzero(is_first)
    counts = np.zeros(features.shape, np.float32)
    counts.flat[starts] = np.diff(starts, append=features.size)
    counts[features < 0] = 0
    return features, counts


@cache
def load_language_model() -> LanguageModel:
    """Memory-map the model from the user's cache directory, unpacking it there on first use."""
    directory = user_cache_path("risros", appauthor=False) / f"py3langid-{py3langid.__version__}"
    paths = [directory / f"{field}.npy" for field in LanguageModel._fields]
    with suppress(OSError, ValueError, EOFError):
        return LanguageModel(*(np.asarray(np.load(path, mmap_mode="r")) for path in paths))
    model = _unpack_model()
    with suppress(OSError):  # Without a writable cache, each process unpacks the model itself.
        directory.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=directory) as staging_directory:
            for path, array in zip(paths, model, strict=True):
                with (staged_path := Path(staging_directory, path.name)).open("wb") as file:
                    np.save(file, array)
                    file.flush()
                    os.fsync(file.fileno())
                staged_path.replace(path)
    return model


def _unpack_model() -> LanguageModel:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE)
    return LanguageModel(
        codes=np.array(identifier.nb_classes),
        biases=identifier.nb_pc,
        weights=identifier.nb_ptc.astype(np.float32),
        transitions=np.asarray(identifier.tk_nextmove, np.uint32),
        state_offsets=np.array(identifier.tk_row, np.int32) * 256,
        state_features=np.array(identifier.tk_output, np.int32),
    )
