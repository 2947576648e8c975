import pytest

from core.errors import UserError
from core.formats import graded
from core.formats.entries import Notes
from core.formats.source import Source


def read(path):
    return [(e.label, e.text) for e in graded.read(Source(path, path.name), Notes())]


@pytest.mark.parametrize(
    "content",
    [
        '1\tGreat, really.\n0\t"Bad" is kind.\n1\tWe loved it.\n0\tNever again.',
        '1.0\tGreat, really.\t\n"0"\t"""Bad"" is kind."\n\n1.0\tWe loved it.\n0\tNever again.\n',
        'id,text,label\n7,"Great, really.",1\n8,"""Bad"" is kind.",0\n'
        "9,We loved it.,1\n10,Never again.,0",
    ],
)
def test_every_layout_gives_the_same_sentences(write, content):
    texts = ["Great, really.", '"Bad" is kind.', "We loved it.", "Never again."]
    assert read(write(content, "a.csv")) == list(zip("1010", texts, strict=True))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("1\tGood.\n0\tBad.\n1\tFine.\nn/a\tOdd.\n", "row 4, has a label that is no number"),
        ("Just a review.\nAnd another.", "no column of up to 50 sentence labels"),
    ],
)
def test_a_file_without_sound_labels_says_why(write, content, message):
    with pytest.raises(UserError, match=message):
        read(write(content))
