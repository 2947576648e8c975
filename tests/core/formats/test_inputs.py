"""Small files that trip tools of this kind."""

from core.reviews import Status
from core.standing import standing
from tests.helpers import INPUTS, marked, noted, read

REVIEWED, UNREVIEWED, SKIPPED = Status.REVIEWED, Status.UNREVIEWED, Status.SKIPPED


def statuses(reviews):
    return [sentence.status for review in reviews for sentence in review.sentences]


def test_play_console():
    reviews, notes = read(INPUTS / "play-console.csv")
    assert [(r.text, r.date, r.rating, r.columns["App Version Name"]) for r in reviews] == [
        ("Kartet er tregt, men søket er blitt bra.", "2026-03-02", 2, "4.1"),
        ("Login is broken since the update 😡", "2026-03-09", 1, "4.2"),
    ]
    assert noted(notes, "no text") == ["3"]
    assert [review.language for review in reviews] == ["no", "en"]


def test_norwegian_excel():
    reviews, _ = read(INPUTS / "excel-norwegian.csv")
    assert [review.rating for review in reviews] == [4.5, 2, 5]
    assert reviews[0].text == "Frokosten var særdeles god; rommet var på den små siden."
    assert (reviews[0].date, reviews[0].columns["Hotell"]) == ("2026-10-03", "Bodø")
    assert reviews[1].text == "Dårlig lydisolering.\nSengen var også altfor hard."


def test_qualtrics():
    reviews, _ = read(INPUTS / "qualtrics.csv")
    assert [(review.text[:8], review.rating) for review in reviews] == [
        ("Delivery", 9),
        ("None", 3),
        ("The retu", 2),
    ]
    assert list(reviews[0].columns) == ["StartDate", "Q1"]
    picked, _ = read(INPUTS / "qualtrics.csv", keep=("IPAddress",))
    assert picked[0].columns["IPAddress"] == "192.0.2.10"


def test_amazon():
    (first, second), _ = read(INPUTS / "amazon.jsonl")
    assert (first.date, second.date) == ("2026-01-01", "2026-02-01")
    assert first.columns["title"] == "Pretty but weak"
    assert "<br /><br />" in first.text
    assert [first.example(sentence).text for sentence in first.sentences] == [
        "The screen is gorgeous.",
        "The battery is awful &amp; the charger died.",
    ]
    assert second.example(second.sentences[0]).text == "Costs <$30 and the bass is >> my old pair."


def test_doccano_counts_utf16_units():
    reviews, _ = read(INPUTS / "doccano-emoji.jsonl")
    assert marked(reviews[0]) == [("pizza", "positive"), ("wine", "negative")]
    assert statuses(reviews) == [REVIEWED, UNREVIEWED]
    told, _ = read(INPUTS / "doccano-emoji.jsonl", empty_is_reviewed=True)
    assert statuses(told) == [REVIEWED, REVIEWED]


def test_label_studio():
    (pizza, room, soup, tuesday), _ = read(INPUTS / "label-studio.json")
    answers = pizza.sentences[0].annotations
    assert standing(answers).disputed
    terms = [[pizza.text[t.start : t.end] for t in answer.targets] for answer in answers]
    assert terms == [["pizza", "wine"], ["The pizza"]]
    assert [term for term, _ in marked(room)] == ["room", "shower", "coffee"]
    assert statuses([soup, tuesday]) == [SKIPPED, REVIEWED]
    assert soup.targets == tuesday.targets == []


def test_prodigy():
    reviews, _ = read(INPUTS / "prodigy.jsonl")
    assert list(map(marked, reviews)) == [[("keyboard", "negative")], [], [], []]
    assert statuses(reviews) == [REVIEWED, REVIEWED, UNREVIEWED, SKIPPED]


def test_semeval_2016():
    [review], notes = read(INPUTS / "semeval16.xml")
    assert marked(review) == [("fish & chips", "negative")]
    assert statuses([review]) == [REVIEWED, REVIEWED, UNREVIEWED]
    assert noted(notes, "conflicting") == ["1"]


def test_plain_text():
    [review], _ = read(INPUTS / "run-on.txt")
    assert review.sentences[-1].end == len(review.text.rstrip()) > 4000
    assert [r.language for r in read(INPUTS / "scripts.txt")[0]] == ["zh", "ar", "ja", "en"]


def test_markup():
    reviews, _ = read(INPUTS / "markup.csv")
    assert reviews[0].columns == {"id": "007"}
    assert reviews[3].text == "- noisy room\n- friendly staff"
