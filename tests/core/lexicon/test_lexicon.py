from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import UserError
from core.formats.entries import Notes
from core.lexicon import growing, reading
from core.lexicon.entries import Matcher, fifths
from core.spans import Example, Polarity, Prediction
from tests import tiny
from tests.helpers import noted

GOOD, BAD = Polarity.POSITIVE, Polarity.NEGATIVE
WANTED = {"good": GOOD, "not bad": GOOD, "naïve": BAD}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "good\tpositive\nNot  Bad\tPOS\nnaïve\tnegative\nchair\tneutral"),
        ("a.txt", "good positive\nnot bad positive\n\nnaïve negative"),
        (
            "a.txt",
            "good\t1.9\t0.9\t[2, 1]\nnot_bad\t0.1\t0.4\t[0, 1]\n"
            "naïve\t-1.1\t0.3\t[-1]\nchair\t0\t0\t[]",
        ),
        ("a.csv", "My list\n\nword;score\ngood;1,5\nnot bad;+2\nnaïve;-0,5"),
        ("a.tsv", "good;positive\nnot bad;positive\nnaïve;negative"),
        ("a.tsv", '"good"\t"１"\n"not bad"\t"2"\n"naïve"\t"-1"'),
        ("a.csv", "label,word\npositive,good\npositive,not bad\nnegative,naïve"),
        ("a.txt", "word,polarity\r\ngood,1\r\nnot bad,1\r\nnaïve,-1\r\n"),
        (
            "a.csv",
            "Word,anger,Negative,Positive\ngood,0,0,1\nnot bad,0,0,1\nnaïve,1,1,0\nchair,0,0,0",
        ),
        (
            "nrc.txt",
            "good\tjoy\t1\ngood\tnegative\t0\ngood\tpositive\t1\nnot bad\tpositive\t1\n"
            "naïve\tnegative\t1\nnaïve\tpositive\t0\nchair\tpositive\t0",
        ),
    ],
)
def test_every_layout_gives_the_same_entries(write, name, content):
    assert reading.read(write(content, name), Notes()) == WANTED


def test_a_folder_of_plain_lists_and_a_word_in_both(write):
    write("; A comment\n;\ngood\nnot bad\nenvious\n", "lists/positive-words.txt")
    folder = write("naïve\nenvious\n", "lists/Fullform_Negative.txt").parent
    assert reading.read(folder, notes := Notes()) == WANTED
    assert noted(notes, "both positive and negative") == ["envious"]
    assert reading.read(write("good", "words.txt"), notes, BAD) == {"good": BAD}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("good\nfine", "Say whether they are positive or negative"),
        ("good\tADJ\nfine\tADJ", "no labels or scores"),
        ("".join(f"w{n}\t{n % 9 + 1}\n" for n in range(30)), "no score below 0"),
        ("good\t1\n" * 12 + "bad\t-1\nugly\tvery", "row 14, has no label or score"),
        ("word\tscore\ngood\tn/a\nbad\t-1\nfine\t1", "row 2, has no label or score"),
        ("chair\tneutral", "no positive or negative words"),
    ],
)
def test_a_list_that_cannot_be_read_says_why(write, content, message):
    with pytest.raises(UserError, match=message):
        reading.read(write(content, "words.txt"), Notes())


def test_the_longest_entry_wins_and_only_whole_words_match():
    matcher = Matcher({"bad": BAD, "not bad": GOOD, "a+": GOOD, "很好": GOOD})
    text = "😀 Not  BAD, badge bad. A+ 房间很好"
    found = [(text[t.start : t.end], t.polarity) for t in matcher.find(text)]
    assert found == [("Not  BAD", GOOD), ("bad", BAD), ("A+", GOOD), ("很好", GOOD)]


@given(
    st.dictionaries(st.text("ab 好", min_size=1), st.sampled_from([GOOD, BAD])), st.text("abAB 好.")
)
def test_matches_are_entries_in_order_and_apart(lexicon, text):
    found = Matcher(lexicon).find(text)
    squeezed = {entry.replace(" ", "") for entry in lexicon}
    assert all(text[t.start : t.end].lower().replace(" ", "") in squeezed for t in found)
    assert all(a.end <= b.start for a, b in zip(found, found[1:], strict=False))  # noqa: RUF007


def test_a_fifth_is_held_out():
    learnt, held = fifths({f"w{n}": GOOD for n in range(1000)})
    assert 150 < len(held) < 250 and len(learnt | held) == len(learnt) + len(held) == 1000


def test_inflection_adds_forms_but_not_ambiguous_ones():
    pairs = [("god", "gode"), ("God", "Godt"), ("lei", "leie"), ("leke", "leie"), ("bil", "biler")]
    found = growing.inflected({"god": GOOD, "lei": BAD, "leke": GOOD}, pairs)
    assert found == {"gode": GOOD, "godt": GOOD}


def test_a_proposal_is_polar_both_alone_and_in_use():
    sentences = [
        replace(tiny.example("Spotless palace, nice price", palace="positive"), label="positive"),
        Example("Spotless, and my cancer is gone", label="positive"),
        Example("Grubby", label="negative"),
    ]
    alone = {"spotless": GOOD, "palace": GOOD, "nice": GOOD, "cancer": BAD, "grubby": BAD}

    def judge(words):
        return [Prediction((), (), 0, alone.get(word, "neutral"), 0.9) for word in words]

    found = sorted(growing.proposals(sentences, {"nice"}, judge), key=lambda item: -item.strength)
    assert [(item.entry, item.polarity) for item in found] == [("spotless", GOOD), ("grubby", BAD)]
