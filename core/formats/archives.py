"""Opening a folder, a zip or a gzip as the files inside it."""

import gzip
import zipfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import IO

from core import limits
from core.errors import UserError
from core.formats.entries import Notes
from core.formats.source import Source

_READABLE = {".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods", ".json", ".jsonl", ".ndjson"}
_READABLE |= {".parquet", ".xml", ".conll", ".spacy", ".gz"}


def files(path: Path, name: str, notes: Notes) -> Iterator[Source]:
    """Each file to read. One that was unpacked lasts until the next is asked for."""
    if not path.exists():
        raise UserError(f"There is no file or folder called {name}. Check the path.")
    with TemporaryDirectory(prefix="risros-") as scratch:
        unpacker = _Unpacker(Path(scratch), notes)
        if path.is_dir():
            inside = sorted(p for p in path.rglob("*") if p.is_file())
            for file in inside:
                if unpacker.wanted(inner := file.relative_to(path).as_posix()):
                    yield from unpacker.open(Source(file, inner), depth=1)
        else:
            yield from unpacker.open(Source(path, name), depth=0)


def is_workbook(source: Source) -> bool:
    if source.magic.startswith(b"\xd0\xcf\x11\xe0"):
        return True
    if not source.magic.startswith(b"PK"):
        return False
    with zipfile.ZipFile(source.path) as archive:
        return not {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}.isdisjoint(
            archive.namelist()
        )


class _Unpacker:
    def __init__(self, scratch: Path, notes: Notes) -> None:
        self._scratch, self._notes = scratch, notes
        self._room = limits.FILE_BYTES

    def wanted(self, name: str) -> bool:
        path = PurePosixPath(name)
        if any(part.startswith((".", "__MACOSX", "~$")) for part in path.parts):
            return False
        if path.suffix.lower() not in _READABLE:
            self._notes.add(f"file of another kind, left out: {name}")
        return path.suffix.lower() in _READABLE

    def open(self, source: Source, depth: int) -> Iterator[Source]:
        self._notes.file, self._notes.questions = source.name if depth else "", {}
        with source.blamed():
            size = source.path.stat().st_size
            if size > limits.FILE_BYTES:
                raise source.error(f"is over {limits.FILE_BYTES // 10**9} GB. Split it")
            if depth > 2:
                raise source.error("is packed more than twice. Unpack it first")
            if source.magic.startswith(b"\x1f\x8b"):
                with gzip.open(source.path) as packed:
                    inner = self._unpack(packed, source, source.name.removesuffix(".gz"), depth)
                yield from self.open(inner, depth + 1)
            elif source.magic.startswith(b"PK\x03\x04") and not is_workbook(source):
                yield from self._zip(source, depth)
            elif size:
                yield source
            elif depth:
                self._notes.add(f"empty file, left out: {source.name}")
            else:
                raise source.error("is empty. Choose a file with reviews in it")

    def _zip(self, source: Source, depth: int) -> Iterator[Source]:
        with zipfile.ZipFile(source.path) as archive:
            members = archive.infolist()
            if len(members) > limits.ARCHIVE_FILES:
                raise source.error(f"holds over {limits.ARCHIVE_FILES:,} files. Split it")
            if sum(member.file_size for member in members) > self._room:
                raise _too_large(source)
            if any(member.flag_bits & 1 for member in members):
                raise source.error("needs a password. Unpack it first")
            if any(member.filename.startswith(("word/", "ppt/")) for member in members):
                raise source.error("is a Word or PowerPoint file. Save the reviews as text or CSV")
            for member in sorted(members, key=lambda member: member.filename):
                if member.filename and not member.is_dir() and self.wanted(member.filename):
                    with archive.open(member) as packed:
                        inner = self._unpack(packed, source, member.filename, depth)
                    yield from self.open(inner, depth + 1)

    def _unpack(
        self, packed: IO[bytes] | gzip.GzipFile, of: Source, name: str, depth: int
    ) -> Source:
        # Names from an archive never become paths.
        path = self._scratch / str(depth)
        with path.open("wb") as out:
            while block := packed.read(1 << 20):
                self._room -= out.write(block)
                if self._room < 0:
                    raise _too_large(of)
        return Source(path, name)


def _too_large(source: Source) -> UserError:
    return source.error(f"unpacks to over {limits.FILE_BYTES // 10**9} GB. Split it")
