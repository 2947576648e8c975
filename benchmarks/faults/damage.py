"""Random damage to a file: to its bytes, its values, or a file packed inside it."""

import gzip
import io
import random
import re
import zipfile

_VALUES = [
    *(b"null", b"true", b"[]", b"{}", b"[[]]", b"[{}]", b"[null]", b'""', b'" "', b'"x"', b"0"),
    *(b"-1", b"1.5", b"1e999", b"NaN", b"-Infinity", b"9" * 30, b"9" * 5000, b"4294967296"),
    *(rb'"\ud800"', rb'"\u0000"', b'"0000-00-00"', b'"9999-12-31T23:59:59-23:59"', b"31/02/26"),
    *(b'"1:0"', b'"-3:99"', b'"nan"', b'"inf"', "²".encode(), "٣".encode(), "😀".encode()),
]
_MARKS = [bytes([mark]) for mark in b"\"'\\,;\t\n\r {}[]()<>&#=:|-\0\xff"]
_MARKS += [b"\xef\xbb\xbf", b"\xff\xfe", b"####", b"B-", b"I-", b"&#0;", b"<!--", b"sep=", b"\n\n"]
_VALUE = re.compile(rb'"[^"\n]*"|\[[^][]*\]|\{[^{}]*\}|[\w.]+')


def damaged(content: bytes, rng: random.Random) -> bytes:
    if content.startswith(b"PK\x03\x04") and rng.random() < 0.6:
        return _repacked(content, rng)
    if content.startswith(b"\x1f\x8b") and rng.random() < 0.5:
        return gzip.compress(damaged(gzip.decompress(content), rng), mtime=0)
    for _ in range(rng.choice((1, 1, 1, 2, 3, 8))):
        content = _once(content, rng)
    return content


def _once(content: bytes, rng: random.Random) -> bytes:
    start = rng.randint(0, len(content))
    end, way = start + rng.choice((0, 1, 2, 8, 60)), rng.random()
    if way < 0.45 and (value := _VALUE.search(content, start)):
        (start, end), new = value.span(), rng.choice(_VALUES)
    elif way < 0.65:
        new = rng.choice(_MARKS) * rng.choice((0, 1, 1, 1, 2, 300))
    elif way < 0.8:
        new = rng.randbytes(end - start)
    elif way < 0.96:
        new = content[(at := rng.randint(0, len(content))) : at + rng.choice((3, 20, 200))]
    else:
        end, new = len(content), b""
    return content[:start] + new + content[end:]


def _repacked(content: bytes, rng: random.Random) -> bytes:
    with (
        zipfile.ZipFile(io.BytesIO(content)) as old,
        zipfile.ZipFile(out := io.BytesIO(), "w") as new,
    ):
        chosen = rng.choices(old.infolist(), [member.file_size + 1 for member in old.infolist()])[0]
        for member in old.infolist():
            inner = old.read(member)
            new.writestr(member.filename, damaged(inner, rng) if member is chosen else inner)
    return out.getvalue()
