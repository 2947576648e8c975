import bz2
import gzip
import lzma
from compression import zstd
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
import spacy
import torch
from hypothesis import given
from hypothesis import strategies as st

from core import limits
from core.errors import UserError
from core.progress import silent
from core.systems.vector_files import read_vector_file
from core.systems.vectors import VectorOptions, vectors_of

WORDS = [f"ord{n}å" for n in range(40)]
ROWS = np.random.default_rng(0).normal(size=(40, 8)).astype("float32")
FASTTEXT_PATH = Path(__file__).with_name("fasttext.bin")
FASTTEXT_MODEL = FASTTEXT_PATH.read_bytes()
"""Trained by fastText on two sentences, with dim=4, bucket=50, minn=1 and maxn=4."""


def encode_text(words=WORDS, rows=ROWS, header=True):
    lines = [f"{word} {' '.join(map(str, row))}\n" for word, row in zip(words, rows, strict=True)]
    return "".join([f"{len(words)} {rows.shape[1]}\n"] * header + lines).encode()


def encode_binary(words=WORDS, rows=ROWS, terminator=b"\n"):
    records = [
        w.encode() + b" " + r.tobytes() + terminator for w, r in zip(words, rows, strict=True)
    ]
    return b"%d %d\n" % rows.shape + b"".join(records)


def save_text(path, words=WORDS, rows=ROWS):
    path.write_bytes(encode_text(words, rows))
    return str(path)


def look_up(words, **options):
    return vectors_of(VectorOptions(**options), silent)(words)


def assert_vectors_match(source):
    expected = torch.nn.functional.normalize(torch.tensor(ROWS[[0, 3, 39]])) * 8**0.5
    vectors = look_up(["ord0å", "ORD3Å", "ord39å", "unknown"], vectors=str(source))
    assert torch.allclose(vectors[:3], expected, atol=1e-4) and not vectors[3].any()


VECTOR_FILES = {
    "plain.vec": encode_text(),
    "glove.txt": encode_text(header=False),
    "trailing-blank-lines.vec": encode_text() + b"\n \n\n",
    "trailing-blank-lines.txt": encode_text(header=False) + b"\n \n\n",
    "no-final-newline.txt": encode_text(header=False).rstrip(),
    "windows.vec": b"\xef\xbb\xbf" + encode_text().replace(b"\n", b" \r\n\r\n"),
    "tabs.txt": encode_text(header=False).replace(b" ", b"\t"),
    "duplicate.txt": encode_text(header=False) + encode_text(rows=-ROWS, header=False),
    "plain.bin": encode_binary(),
    "UNTERMINATED.BIN": encode_binary(terminator=b""),
    "plain.bin.gz": gzip.compress(encode_binary(), mtime=0),
    "plain.vec.gz": gzip.compress(encode_text(), mtime=0),
    "plain.vec.bz2": bz2.compress(encode_text()),
    "plain.vec.xz": lzma.compress(encode_text()),
    "plain.vec.zst": zstd.compress(encode_text()),
}


@pytest.mark.parametrize("name", VECTOR_FILES)
def test_read_word2vec_file(write, name):
    assert_vectors_match(write(VECTOR_FILES[name], name))


def test_read_spacy_pipeline(tmp_path):
    nlp = spacy.blank("nb")
    for word, row in zip(WORDS, ROWS, strict=True):
        nlp.vocab.set_vector(word, row)
    nlp.to_disk(tmp_path / "pipeline")
    assert_vectors_match(tmp_path / "pipeline")


def test_fasttext_vectors_match_the_reference_implementation(write):
    expected = {  # fastText's own vectors, at unit length. The last word is out of vocabulary.
        "rommet": [0.870203, 0.317644, 0.353775, -0.129196],
        "sjøen": [0.864086, -0.009069, 0.470986, -0.177326],
        "房间": [0.66359, -0.323333, 0.185999, 0.648466],
        "ukjentå": [0.99639, -0.011233, 0.01541, 0.08273],
    }
    for path in (FASTTEXT_PATH, write(gzip.compress(FASTTEXT_MODEL), "cc.bin.gz")):
        vectors = read_vector_file(path)
        for word, expected_vector in expected.items():
            vector = vectors.get_vector(word)
            assert vector / np.linalg.norm(vector) == pytest.approx(expected_vector, abs=1e-5)


def test_alignment_finds_a_rotation_from_a_word_list(tmp_path, write):
    turn, _ = np.linalg.qr(np.random.default_rng(1).normal(size=(8, 8)))
    first = save_text(tmp_path / "no.vec")
    second = save_text(tmp_path / "en.vec", [f"word{n}" for n in range(40)], ROWS @ turn)
    dictionary = write("".join(f"ord{n}å word{n}\n" for n in range(20)), "no-en.txt")
    found = look_up(["ord30å", "word30"], vectors=first, aligned=second, dictionary=str(dictionary))
    assert torch.allclose(*found, atol=1e-3)
    with pytest.raises(UserError, match="Only 0 pairs"):
        look_up([], vectors=first, aligned=second)


INVALID_FILES = {
    "prose.vec": (b"not vectors at all", "vector 1 is not 3 numbers"),
    "short.vec": (b"5 8\nword 0.1 0.2", "expected 5 vectors, found 1"),
    "narrow.vec": (b"1 8\nword 0.1 0.2", "vector 1 is not 8 numbers"),
    "middle.txt": (b"b 1 2\na 1 2 3\nc 1 2", "vector 2 is not 2 numbers"),
    "control.vec": (b"\x00\x01", "vector 1 has no values"),
    "empty.vec": (b"", "empty"),
    "truncated.bin": (encode_binary()[:-9], "ends inside a vector"),
    "truncated.vec.gz": (VECTOR_FILES["plain.vec.gz"][:-50], "ended before"),
    "uncompressed.vec.gz": (encode_text(), "Not a gzipped file"),
    "fasttext.bin": (FASTTEXT_MODEL[:150], "ends before its last word"),
}


@pytest.mark.parametrize("name", INVALID_FILES)
def test_invalid_file_error_names_the_cause(write, name):
    content, cause = INVALID_FILES[name]
    with pytest.raises(UserError, match=f"{name} is .* not word2vec or fastText.*{cause}"):
        look_up(["a"], vectors=str(write(content, name)))


def test_decompressed_size_is_limited(write, monkeypatch):
    monkeypatch.setattr(limits, "VECTOR_FILE_BYTES", 1_000)
    with pytest.raises(UserError, match="decompresses to over 1,000 bytes"):
        read_vector_file(write(VECTOR_FILES["plain.vec.gz"], "a.vec.gz"))


@given(
    st.sampled_from(
        [(FASTTEXT_MODEL, "a.bin"), (encode_binary(), "a.bin"), (encode_text(), "a.vec")]
    ),
    st.integers(0, 200),
    st.binary(max_size=8),
)
def test_corrupt_file_gives_vectors_or_user_error(tmp_path_factory, sample, offset, patch):
    content, name = sample
    path = Path(tmp_path_factory.mktemp("vectors"), name)
    path.write_bytes(content[:offset] + patch + content[offset + 4 :])
    with suppress(UserError):
        vectors = read_vector_file(path)
        assert all(vectors.get_vector(word).shape == (vectors.width,) for word in vectors.index)
