import gzip
import io
import zipfile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import limits
from core.errors import UserError
from tests.helpers import INPUTS, noted, read

ENTITIES = '<?xml version="1.0"?><!DOCTYPE a [<!ENTITY x "y">]><sentences>&x;</sentences>'


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", b"", "is empty"),
        ("a.txt", b"\n \n", "holds no reviews"),
        ("a.csv", b"id,text\n", "holds no reviews"),
        ("a.csv", bytes(range(256)) * 9, "binary file"),
        ("a.csv", 'id,text\n1,Fine.\n2,"Never closed\n3,Lost.\n', "row 3, has a quote"),
        ("a.csv", "id,text\n1,Fine.\n2,Good, but loud\n", "row 3, has 3 cells"),
        ("a.csv", "a,b\n1,2\n", "no column of text"),
        ("a.jsonl", '{"text": "Fine."}\n{"text": \n', "row 2, is not valid JSON"),
        ("a.json", '[{"text": "Fine."}, {"te', "not valid JSON"),
        ("a.json", "[" * 100_000, "nested over 64"),
        ("a.jsonl", '{"text": "a"}\n{"a":' + "[" * 99 + "]" * 99 + "}", "nested over 64"),
        ("a.jsonl", '{"text": "Fine.", "targets": [{"start": 0}]}', "lacks 'end'"),
        (
            "a.jsonl",
            '{"text": "a", "label": [[0, 1, "pos"], [1e999, 1, "pos"]]}',
            "has a wrong value",
        ),
        ("a.conll", "Good O\nroom\n", "row 2, is not a word and a tag"),
        ("a.xml", ENTITIES, "declares XML entities"),
        ("a.xml", "<sentences><sentence>", "not well-formed"),
        ("a.xml", "<sentences>" + "<a>" * 99, "nested over 64"),
        ("a.xml", "<html></html>", "not SemEval's"),
        ("a.xlsx", b"PK\x03\x04 and no more", "damaged"),
        ("a.gz", gzip.compress(b"Good room." * 99)[:-9], "damaged"),
        ("a.parquet", b"PAR1 and no more", "damaged"),
        ("a.spacy", b"not spaCy's", "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 32 else "",
)
def test_the_message_names_the_cause(write, name, content, cause):
    with pytest.raises(UserError, match=cause):
        read(write(content, name))


def test_a_member_of_a_zip_with_no_name_is_skipped(write):
    with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
        archive.writestr("_.txt", "Lost.")
        archive.writestr("a.txt", "Kept.")
    packed = out.getvalue().replace(b"_.txt", b"\0.txt")
    assert [review.text for review in read(write(packed, "a.zip"))[0]] == ["Kept."]


def test_archives_that_unpack_past_the_limit_are_refused(write, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 100_000)
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.txt", "a" * 200_000)
    for name, packed in (("a.zip", out.getvalue()), ("a.gz", gzip.compress(b"a" * 200_000))):
        with pytest.raises(UserError, match="unpacks to over"):
            read(write(packed, name))


@pytest.mark.parametrize(
    ("name", "opening", "item", "closing"),
    [
        ("a.txt", "", "%s\n", ""),
        ("a.json", "[", '{"text": "%s"},', '{"text": "End."}]'),
        ("a.xml", "<sentences>", "<sentence><text>%s</text></sentence>", "</sentences>"),
    ],
)
def test_the_limit_is_on_each_item_not_on_all(write, monkeypatch, name, opening, item, closing):
    monkeypatch.setattr(limits, "LINE_CHARACTERS", 20_000)
    assert len(read(write(opening + item % ("Good " * 99) * 99 + closing, name))[0]) >= 99
    with pytest.raises(UserError, match="of over 20,000 characters"):
        read(write(opening + item % ("Good " * 9999) + closing, name))


def test_a_far_off_cell_does_not_take_all_the_memory(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = "text"
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(UserError, match="spans over"):
        read(tmp_path / "a.xlsx")


def test_a_review_past_the_limit_is_reported_by_row(write):
    reviews, notes = read(write("Good.\n" + "word " * 30_000))
    assert len(reviews) == 1 and noted(notes, "100,000 characters") == ["2"]


@pytest.mark.parametrize("sample", sorted(path.name for path in INPUTS.iterdir()))
@given(st.floats(0, 1), st.integers(0, 20), st.sampled_from([*'"{[<,\n\0é', "null", "-1", ""]))
def test_a_mangled_file_is_read_or_refused_but_never_crashes(write, sample, place, cut, insert):
    data = (INPUTS / sample).read_bytes()
    at = int(place * len(data))
    try:
        reviews, _ = read(write(data[:at] + insert.encode() + data[at + cut :], sample))
    except UserError as error:
        assert str(error).endswith(".")
    else:
        assert all(0 <= t.start < t.end <= len(r.text) for r in reviews for t in r.targets)


def test_an_endless_number_is_no_date(write):
    reviews, _ = read(write(f"date,text\n2026-01-02,Fine.\n1{'9' * 400},Good.\n", "a.csv"))
    assert reviews[1].date is None
