"""Reading word vectors in the word2vec text and binary formats, and fastText's binary format.

A file is memory-mapped and indexed by word. A vector is parsed only when it is looked up.
"""

import mmap
import re
import struct
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib import import_module
from itertools import islice
from pathlib import Path
from tempfile import TemporaryFile

import numpy as np
from numpy.typing import NDArray

from core import limits
from core.errors import UserError

Vector = NDArray[np.float32]

_COMPRESSION_MODULES = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma", ".zst": "compression.zstd"}
_WORD2VEC_HEADER = re.compile(rb"\s*(\d+)[ \t]+(\d+)[ \t\r]*\n")
_TEXT_ROW_START = re.compile(rb"(\S*+)[ \t]++(?=\S)")
_FASTTEXT_MAGIC = struct.pack("<i", 793712314)
_FASTTEXT_HEADER = struct.Struct("<8x i 28x 3i 12x 2i 12x q")
"""dim, bucket, minn, maxn, the dictionary's size and word count, and its pruned index's size."""
_FASTTEXT_ENTRY_SUFFIX_BYTES = 10
"""After a dictionary entry's text: a NUL, a 64-bit count and a type."""
_FASTTEXT_MATRIX_HEADER = struct.Struct("<?2q")
"""Whether the matrix is quantised, its row count and its column count."""


@dataclass(frozen=True)
class VectorFile:
    width: int
    index: dict[str, int]
    """Each word's byte offset or matrix row. Of duplicate words, the first counts."""
    get_vector: Callable[[str], Vector | None]


def read_vector_file(path: Path) -> VectorFile:
    """Index the vectors in `path`. Raise `UserError` if it is truncated or in another format."""
    try:
        data = _map_file(path)
        if data[:4] == _FASTTEXT_MAGIC:
            vectors = _read_fasttext(data)
        elif ".bin" in map(str.lower, path.suffixes):
            vectors = _read_word2vec_binary(data)
        else:
            vectors = _read_word2vec_text(data, path)
        if not vectors.index or vectors.width < 2:
            raise ValueError("it has no vector of 2 or more values")
    except Exception as error:  # Each decompressor has its own exception classes.
        if isinstance(error, UserError) or getattr(error, "errno", None):
            raise
        raise _build_format_error(path, error) from error
    return vectors


def _build_format_error(path: Path, cause: object) -> UserError:
    return UserError(
        f"{path.name} is truncated, or is not word2vec or fastText vectors: {cause}. "
        "Download it again. A binary file's name must end in .bin or .bin.gz."
    )


def _map_file(path: Path) -> mmap.mmap:
    """Map `path`, or an anonymous temporary file with its decompressed content."""
    module = _COMPRESSION_MODULES.get(path.suffix.lower())
    with TemporaryFile() if module else path.open("rb") as file:
        if module:
            with import_module(module).open(path) as source:
                while chunk := source.read(1 << 20):
                    file.write(chunk)
                    if file.tell() > limits.VECTOR_FILE_BYTES:
                        raise UserError(
                            f"{path.name} decompresses to over {limits.VECTOR_FILE_BYTES:,} "
                            "bytes. Decompress it first, or use smaller vectors."
                        )
            file.flush()
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)


def _find_delimiter(data: mmap.mmap, delimiter: bytes, start: int) -> int:
    if (offset := data.find(delimiter, start)) < 0:
        raise ValueError("it ends before its last word")
    return offset


def _iterate_lines(data: mmap.mmap, start: int) -> Iterator[tuple[int, int]]:
    """Yield the start and end offsets of each line that is not blank."""
    while start < len(data):
        if (end := data.find(b"\n", start)) < 0:
            end = len(data)
        if data[start:end].strip():
            yield start, end
        start = end + 1


def _read_word2vec_text(data: mmap.mmap, path: Path) -> VectorFile:
    """The header is optional, as in GloVe's files."""
    start = len(BOM_UTF8) if data[:3] == BOM_UTF8 else 0
    header = _WORD2VEC_HEADER.match(data, start)
    expected_count = int(header[1]) if header else None
    lines = _iterate_lines(data, header.end() if header else start)
    index: dict[str, int] = {}
    offsets: list[int] = []
    for line_start, line_end in islice(lines, expected_count):
        if not (row := _TEXT_ROW_START.match(data, line_start, line_end)):
            raise ValueError(f"vector {len(offsets) + 1:,} has no values")
        index.setdefault(row[1].decode(errors="replace"), row.end())
        offsets.append(row.end())
    if len(offsets) < (expected_count or 1):
        raise ValueError(f"expected {expected_count or 1:,} vectors, found {len(offsets):,}")

    def split_values(offset: int) -> list[bytes]:
        return data[offset : next(_iterate_lines(data, offset))[1]].split()

    width = int(header[2]) if header else len(split_values(offsets[0]))

    def parse_vector(offset: int) -> Vector:
        try:
            return np.array(split_values(offset), np.float32).reshape(width)
        except ValueError:
            cause = f"vector {offsets.index(offset) + 1:,} is not {width} numbers"
            raise _build_format_error(path, cause) from None

    parse_vector(offsets[0])
    parse_vector(offsets[-1])
    return VectorFile(width, index, lambda w: parse_vector(index[w]) if w in index else None)


def _read_word2vec_binary(data: mmap.mmap) -> VectorFile:
    if not (header := _WORD2VEC_HEADER.match(data)):
        raise ValueError("its first line is not a word count and a width")
    width, offset = int(header[2]), header.end()
    index: dict[str, int] = {}
    for _ in range(int(header[1])):
        word_end = _find_delimiter(data, b" ", offset)
        index.setdefault(data[offset:word_end].lstrip(b"\n").decode(errors="replace"), word_end + 1)
        if (offset := word_end + 1 + 4 * width) > len(data):
            raise ValueError("it ends inside a vector")
    return VectorFile(
        width, index, lambda w: np.frombuffer(data, "<f4", width, index[w]) if w in index else None
    )


def _read_fasttext(data: mmap.mmap) -> VectorFile:
    """A word's vector is the mean of its own row, if any, and its character n-grams' rows."""
    width, bucket_count, min_length, max_length, entry_count, word_count, pruned_count = (
        _FASTTEXT_HEADER.unpack_from(data)
    )
    index: dict[str, int] = {}
    offset = _FASTTEXT_HEADER.size
    for row in range(entry_count):
        word_end = _find_delimiter(data, b"\0", offset)
        if row < word_count:  # A supervised model's labels follow its words.
            index.setdefault(data[offset:word_end].decode(errors="replace"), row)
        offset = word_end + _FASTTEXT_ENTRY_SUFFIX_BYTES
    is_quantised, *shape = _FASTTEXT_MATRIX_HEADER.unpack_from(data, offset)
    if is_quantised or pruned_count > 0:
        raise ValueError("quantised fastText models are not supported")
    if shape != [word_count + bucket_count, width] or min(bucket_count, word_count, width) < 0:
        raise ValueError("its matrix does not match its dictionary")
    offset += _FASTTEXT_MATRIX_HEADER.size
    matrix = np.frombuffer(data, "<f4", shape[0] * width, offset).reshape(shape)

    def get_vector(word: str) -> Vector | None:
        ngrams = _list_ngrams(word, min_length, max_length) if bucket_count else []
        rows = [word_count + _hash_ngram(ngram) % bucket_count for ngram in ngrams]
        rows += [index[word]] if word in index else []
        return matrix[rows].mean(0) if rows else None

    return VectorFile(width, index, get_vector)


def _list_ngrams(word: str, min_length: int, max_length: int) -> list[str]:
    """Return the n-grams of `<word>`, without either bracket on its own."""
    bracketed = f"<{word}>"
    return [
        bracketed[start : start + length]
        for length in range(max(min_length, 1), min(max_length, len(bracketed)) + 1)
        for start in range(len(bracketed) - length + 1)
        if length > 1 or 0 < start < len(bracketed) - 1
    ]


def _hash_ngram(ngram: str) -> int:
    """fastText's variant of 32-bit FNV-1a, which sign-extends each byte."""
    value = 2166136261
    for byte in memoryview(ngram.encode(errors="replace")).cast("b"):
        value = (value ^ byte) * 16777619 & 0xFFFFFFFF
    return value
