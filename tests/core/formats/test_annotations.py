import csv
import io
import json

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.formats.entries import Notes
from core.formats.labels import UnknownLabels
from core.formats.registry import WRITERS
from core.reviews import Review, Sentence, Status
from core.spans import Polarity, Target
from tests.helpers import INPUTS, marked, noted, read

WORDS = [
    "room",
    "room",
    "bed",
    "Æsj",
    "cafe\u0301",
    "👍🏽",
    "👨‍👩‍👧",
    "好",
    "غرفة",
    "<b>",
    "&",
    "#",
    '"',
    "O",
]
BOTH_WAYS = [name for name in WRITERS if name not in ("csv", "xlsx", "parquet", "conll-boundaries")]


@st.composite
def reviewed(draw):
    text, targets = "", []
    for number in range(draw(st.integers(1, 6))):
        start = len(text := text + draw(st.sampled_from([" ", "  ", "\t"])) * bool(number))
        text += " ".join(draw(st.lists(st.sampled_from(WORDS), min_size=1, max_size=2)))
        if not number or draw(st.booleans()):
            targets.append(Target(start, len(text), draw(st.sampled_from(Polarity))))
    return Review(text, (Sentence(0, len(text), Status.REVIEWED, tuple(targets)),))


def written(form, reviews, columns=()):
    WRITERS[form].write(reviews, out := io.BytesIO(), notes := Notes(), columns)
    return out.getvalue(), notes


@pytest.mark.parametrize("form", BOTH_WAYS)
@given(st.lists(reviewed(), min_size=1, max_size=3, unique_by=lambda review: review.text))
def test_round_trip(write, form, reviews):
    back, _ = read(write(written(form, reviews)[0], f"back{WRITERS[form].suffix}"))
    assert all(review.reviewed for review in back)
    if form.startswith("conll"):  # It keeps words, not the spaces between them.
        squeezed = [[(t.replace(" ", ""), p) for t, p in marked(r)] for r in (*reviews, *back)]
        assert squeezed[: len(reviews)] == squeezed[len(reviews) :]
    else:
        assert [(r.text, r.targets) for r in back] == [(r.text, r.targets) for r in reviews]


@pytest.mark.parametrize("form", BOTH_WAYS)
def test_the_format_is_recognised_without_its_suffix(write, form):
    reviews, _ = read(INPUTS / "doccano-emoji.jsonl")
    back, _ = read(write(written(form, reviews)[0], "unnamed"))
    assert marked(back[0]) == [("pizza", "positive"), ("wine", "negative")]


@pytest.mark.parametrize("form", BOTH_WAYS)
def test_a_prediction_never_comes_back_as_an_annotation(write, form):
    given, guessed = Target(0, 4, Polarity.POSITIVE), Target(12, 15, Polarity.NEGATIVE, 0.9)
    parts = (Sentence(0, 11, Status.REVIEWED, (given,)), Sentence(12, 21, targets=(guessed,)))
    content, notes = written(form, [Review("Room, nice. Bed, bad.", parts)])
    back, _ = read(write(content, f"back{WRITERS[form].suffix}"))
    assert [target for review in back for target in marked(review)] == [("Room", "positive")]
    assert notes.counts or form == "jsonl"


def test_spacy_reads_the_docbin():
    import spacy
    from spacy.tokens import DocBin

    content, _ = written("spacy", read(INPUTS / "doccano-emoji.jsonl")[0])
    [doc] = DocBin().from_bytes(content).get_docs(spacy.blank("en").vocab)
    assert [(e.text, e.label_) for e in doc.ents] == [("pizza", "positive"), ("wine", "negative")]


def test_other_labels_need_a_mapping(write):
    path = write("Nice O\nbig B-YAY\nroom I-YAY\nin O\nOslo B-LOC\n\nBad O\nbed B\n", "a.conll")
    with pytest.raises(UnknownLabels, match=r"YAY \(1\), LOC \(1\), target \(1\)"):
        read(path)
    reviews, notes = read(path, labels={"YAY": "positive", "LOC": "drop", "target": "neutral"})
    assert list(map(marked, reviews)) == [[("big room", "positive")], [("bed", "neutral")]]
    assert noted(notes, "LOC") == ["1"]


def test_spans_that_miss_or_cut_are_reported_by_line(write):
    lines = [{"text": "Nice room", "label": [span]} for span in ([5, 40, "POS"], [5, 8, "POS"])]
    (missed, cut), notes = read(write("\n".join(map(json.dumps, lines)), "a.jsonl"))
    assert not missed.reviewed and marked(cut) == [("roo", "positive")]
    assert (noted(notes, "misses"), noted(notes, "cuts a word")) == (["1"], ["2"])


def test_norec_last_opinion_wins_with_split_and_overlapping_targets(write):
    def opinion(polarity, *parts):
        offsets = [f"{text.index(part)}:{text.index(part) + len(part)}" for part in parts]
        return {"Target": [parts, offsets], "Polarity": polarity}

    text = "Lyden er god i filmen , men det store bildet er svakt"
    opinions = [opinion("Positive", "Lyden", "i filmen"), opinion("Positive", "det store bildet")]
    opinions += [opinion("Negative", "bildet"), opinion("Negative"), opinion(None, "er")]
    [review], notes = read(write(json.dumps([{"text": text, "opinions": opinions}]), "a.json"))
    assert marked(review) == [
        ("Lyden", "positive"),
        ("i filmen", "positive"),
        ("bildet", "negative"),
    ]
    assert len(notes.counts) == 4


def test_both_hashed_formats(write):
    tagged = "The hard-disk, isn't big.####The=O hard-disk=T-NEG ,=O is=O n't=O big=O .=O"
    termed = (
        "L'eau de l'hôtel, beau.####[['l'hôtel', 'hotel', 'POS'], ['NULL', 'food', 'negative']]"
    )
    reviews, _ = read(write(f"{tagged}\n{termed}\n"))
    assert list(map(marked, reviews)) == [[("hard-disk", "negative")], [("l'hôtel", "positive")]]


def test_results_hold_no_formula_and_keep_their_zeros():
    reviews = [
        Review(
            r.text, (Sentence(0, 9, targets=(Target(0, 4, Polarity.NEGATIVE, 0.5),)),), r.columns
        )
        for r in read(INPUTS / "markup.csv")[0]
    ]
    files = {form: written(form, reviews, ["id"])[0] for form in ("csv", "xlsx", "parquet")}
    rows = list(csv.DictReader(io.StringIO(files["csv"].decode("utf-8-sig"), newline="")))
    assert [row["target"] for row in rows] == ["'=1+1", "The ", "'@man", "'- no"]
    assert (rows[0]["id"], rows[0]["given_by"]) == ("007", "model")
    sheet = openpyxl.load_workbook(io.BytesIO(files["xlsx"])).active
    assert {cell.data_type for row in sheet for cell in row} == {"s", "n"}
    assert (sheet["B2"].value, sheet["D2"].value, sheet["O2"].value) == ("=1+1", 0.5, "007")
    table = pd.read_parquet(io.BytesIO(files["parquet"]))
    assert list(table["review_text"]) == [review.text for review in reviews]
