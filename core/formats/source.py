"""A file to read, and its text."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from lzma import LZMAError
from pathlib import Path
from typing import TextIO
from zipfile import BadZipFile

import chardet

from core import limits
from core.errors import UserError

# What Unicode-aware programs write, and what Windows calls "ANSI" around the world.
_ENCODINGS = [
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *(f"cp{page}" for page in (*range(1250, 1258), 874, 932, 949)),
    *("gb18030", "big5hkscs"),
]
_SAMPLE = 1 << 24

BADLY_PACKED = (BadZipFile, zlib.error, LZMAError, EOFError, NotImplementedError)


@dataclass(frozen=True)
class Source:
    path: Path
    name: str
    """What the user calls the file."""

    @property
    def suffix(self) -> str:
        return Path(self.name).suffix.lower()

    @cached_property
    def magic(self) -> bytes:
        with self.path.open("rb") as file:
            return file.read(512)

    @cached_property
    def encoding(self) -> str:
        with self.path.open("rb") as file:
            found = chardet.detect(
                file.read(_SAMPLE + 1),
                max_bytes=_SAMPLE,
                include_encodings=_ENCODINGS,
                no_match_encoding="utf-8",
                compat_names=False,
            )["encoding"]
        if found is None:
            raise self.error("is a binary file, not text. Save it as CSV, XLSX, JSON or text")
        return "utf-8" if found == "ascii" else found

    @cached_property
    def head(self) -> str:
        """The start of the text, enough to recognise its format."""
        with self.open() as file:
            return file.read(1 << 16).lstrip()

    def open(self) -> TextIO:
        return self.path.open(encoding=self.encoding, newline="")

    def lines(self) -> Iterator[str]:
        """Each line with its line end."""
        with self.open() as file:
            while line := file.readline(limits.LINE_CHARACTERS):
                if len(line) == limits.LINE_CHARACTERS:
                    raise self.error(f"has a line of over {len(line):,} characters. Split it")
                yield line

    def numbered_lines(self) -> Iterator[tuple[int, str]]:
        """Each line that is not blank, without its line end."""
        for number, line in enumerate(self.lines(), 1):
            if not line.isspace():
                yield number, line.rstrip("\r\n")

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Turn the errors that a damaged file raises into ones that name it."""
        try:
            yield
        except UnicodeError:
            raise self.error("mixes text encodings or is damaged. Save it as UTF-8") from None
        except BADLY_PACKED:
            raise self.error("is damaged or cut short. Download or save it again") from None
        except OSError as error:
            raise self.error(f"cannot be read: {error.strerror or error}") from None

    def error(self, problem: str, row: int | None = None) -> UserError:
        return UserError(f"{self.name}{f', row {row},' if row else ''} {problem}.")


class Metered:
    """A document's text for a streaming parser, which may read only so much for each item."""

    def __init__(self, source: Source, file: TextIO) -> None:
        self._source, self._file = source, file
        self._since_item = 0

    def read(self, size: int) -> str:
        """Small reads, which bound the nesting that the parser sees before it is checked."""
        text = self._file.read(min(size, 8192))
        self._since_item += len(text)
        if self._since_item > limits.LINE_CHARACTERS:
            limit = limits.LINE_CHARACTERS
            raise self._source.error(f"has an item of over {limit:,} characters. Split it")
        return text

    def next_item(self) -> None:
        self._since_item = 0
