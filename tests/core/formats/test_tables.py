import csv
import gzip
import io
import json
import zipfile
from datetime import datetime

import openpyxl
import pandas as pd
import pytest

from core.errors import UserError
from core.formats.values import AmbiguousDates, parse_date, parse_rating
from tests.helpers import noted, read

HEADER = ["Hotel", "Date", "Rating", "Review"]
ROWS = [
    ["Bodø", "2026-03-04", 4, 'Very nice; the "café" was lovely, as ever.'],
    ["Tromsø", "2026-03-25", 2, "Dårlig frokost og et støyende rom."],
]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
CLEAN = [(text, date, rating, hotel) for hotel, date, rating, text in ROWS]


def essence(path, **options):
    return [(r.text, r.date, r.rating, r.columns["Hotel"]) for r in read(path, **options)[0]]


def table(rows=(HEADER, *ROWS), **dialect):
    csv.writer(out := io.StringIO(), **dialect).writerows(rows)
    return out.getvalue()


def zipped(**files):
    with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return out.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("above", [[], [["Guest survey, spring"], []]])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_table_however_it_was_saved(write, encoding, separator, above, end):
    rows = [*above, HEADER, ROWS[0], [""] * 4, ROWS[1], []]
    text = table(rows, delimiter=separator, lineterminator=end)
    assert essence(write(text.encode(encoding), "reviews.csv")) == CLEAN


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.json", json.dumps(RECORDS, indent=2)),
        ("a.json", json.dumps({"page": 1, "reviews": RECORDS})),
        ("a.json", "\n".join(map(json.dumps, RECORDS))),
        ("a.csv", "sep=;\n" + table(delimiter=";")),
        ("a.txt", table(delimiter="\t")),
        ("Pasted text", table()),
        ("a.csv", table().replace(",", ", ").replace(",  ", ", ")),
        ("a.csv.gz", gzip.compress(table().encode())),
        ("a.zip", zipped(**{"x/a.csv": table(), "__MACOSX/x/._a.csv": "x", "b.png": "x"})),
        ("a.parquet", pd.DataFrame(RECORDS).to_parquet()),
    ],
    ids=lambda value: value if len(value) < 15 else "",
)
def test_other_containers(write, name, content):
    assert essence(write(content, name)) == CLEAN


def test_a_folder_reports_rows_by_file(write, tmp_path):
    write(table([HEADER, ROWS[0]]), "in/a.csv")
    write(table([HEADER, ROWS[1], ["Oslo", "", 3, ""]]), "in/b/c.csv")
    assert essence(tmp_path / "in") == CLEAN
    assert noted(read(tmp_path / "in")[1], "no text") == ["b/c.csv:3"]


def test_a_workbook_and_its_sheets(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Summary"])
    book.active.append(["All is well."])
    sheet = book.create_sheet("Data")
    for row in [["Export"], [], HEADER, *([h, datetime.fromisoformat(d), *r] for h, d, *r in ROWS)]:
        sheet.append([None, *row])
    book.save(path := tmp_path / "a.xlsx")
    assert essence(path) == CLEAN
    assert [review.text for review in read(path, sheet="Sheet")[0]] == ["All is well."]
    with pytest.raises(UserError, match=r"no sheet Other\. Choose Sheet, Data"):
        read(path, sheet="Other")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "review\nNice, but small.\nLoud, dark, cold\n"),
        ("a.csv", "Nice, but small.\nLoud, dark, cold\n"),
        ("a.txt", "Nice, but small.\n\nLoud, dark, cold"),
        ("a.csv", '1,"Nice, but small."\n2,"Loud, dark, cold"\n'),
        ("a.json", '["Nice, but small.", "Loud, dark, cold"]'),
    ],
)
def test_with_one_column_or_no_header_no_review_is_lost(write, name, content):
    assert [r.text for r in read(write(content, name))[0]] == [
        "Nice, but small.",
        "Loud, dark, cold",
    ]


TEXT, DAY = "The app keeps crashing.", "2026-01-15"
REPLY = "We are very sorry to hear that, please write to us so that we can help you."
EXPORTS = {
    "google-play-scraper": [
        {"reviewId": "a", "userName": "Secret", "userImage": "https://x/Secret", "content": TEXT}
        | {"score": 2, "thumbsUpCount": 9, "at": f"{DAY} 10:00:00", "replyContent": REPLY}
        | {"repliedAt": "2026-02-01 10:00:00"}
    ],
    "App Store": {
        "data": [
            {
                "type": "customerReviews",
                "attributes": {"rating": 2, "title": "Bad app, do not get it at all", "body": TEXT}
                | {"reviewerNickname": "Secret", "createdDate": f"{DAY}T03:00:00-08:00"},
            }
        ]
    },
    "Trustpilot": {
        "reviews": [
            {"consumer": {"displayName": "Secret"}, "stars": 2, "title": "Bad", "text": TEXT}
            | {"updatedAt": "2026-02-02T00:00:00Z", "createdAt": f"{DAY}T10:00:00Z"}
            | {"companyReply": {"text": REPLY}, "referralEmail": "Secret@example.com"}
        ]
    },
    "Amazon 2014": {"reviewerID": "Secret", "reviewerName": "Secret", "helpful": [1, 2]}
    | {"reviewText": TEXT, "overall": 2.0, "summary": "Bad", "reviewTime": "01 15, 2026"}
    | {"unixReviewTime": 1768435200},
    "Yelp": {"user_id": "Secret", "stars": 2, "useful": 5, "text": TEXT, "date": f"{DAY} 22:09:11"},
}


@pytest.mark.parametrize("source", EXPORTS)
def test_exports_are_known_by_their_shape(write, source):
    [review], _ = read(write(json.dumps(EXPORTS[source]), "export.json"))
    assert (review.text, review.date, review.rating) == (TEXT, DAY, 2)
    assert "Secret" not in str(review.columns)


def test_surveymonkey(write):
    rows = [
        [
            "Respondent ID",
            "Start Date",
            "Email Address",
            "First Name",
            "How would you rate us?",
            "Why?",
        ],
        ["", "", "", "", "Response", "Open-Ended Response"],
        ["11", "01/15/2026 10:00:00 AM", "Secret@example.com", "Secret", "2", TEXT],
    ]
    [review], _ = read(write(table(rows), "export.csv"))
    assert (review.text, review.date, review.rating) == (TEXT, DAY, 2)
    assert "Secret" not in str(review.columns)


def test_a_personal_key_that_comes_late_is_not_stored(write):
    lines = [{"text": "Good."}] * 1500 + [{"text": "Bad.", "email": "a@example.com", "shop": "x"}]
    assert read(write("\n".join(map(json.dumps, lines)), "a.jsonl"))[0][-1].columns == {"shop": "x"}


def test_day_or_month_first_is_settled_by_the_whole_column_or_asked(write):
    doubtful = "date,text\n" + "03/04/2026,Good.\n" * 1500
    assert read(write(doubtful + "04/30/2026,Bad.", "a.csv"))[0][0].date == "2026-03-04"
    assert read(write(doubtful + "30/04/2026,Bad.", "a.csv"))[0][0].date == "2026-04-03"
    with pytest.raises(AmbiguousDates, match="03/04/2026"):
        read(write(doubtful, "a.csv"))
    assert read(write(doubtful, "a.csv"), day_first=False)[0][0].date == "2026-03-04"


@pytest.mark.parametrize(
    "spelling",
    [
        "2026/1/15",
        "15.01.26",
        "15 Jan 2026",
        "January 15th, 2026",
        "20260115",
        46037,
        1768435200000,
    ],
)
def test_date_spellings(spelling):
    assert parse_date(spelling) == DAY


def test_placeholders_are_missing_and_nonsense_is_no_date():
    assert {parse_date(v) for v in ("1970-01-01", "0000-00-00", "", None, 0, "1/1/1900")} == {""}
    assert {parse_date(v) for v in ("A320", "3x3", "May", "2026-13-01", 42, "10:30")} == {None}
    assert parse_date("10:" + "9" * 40) is None


def test_rating_spellings():
    spellings = [4, "4,0", "4/5", "4 stars", "★★★★☆", "4.0 out of 5 stars", "4 - Good"]
    assert set(map(parse_rating, spellings)) == {4}
    assert parse_rating("n/a") is None


def test_an_empty_text_column_is_not_swapped_for_another(write):
    rows = "hotel,review,\n" + "Grand Hotel,,\n" * 1200 + "Grand Hotel,Good.,\n"
    [review], _ = read(write(rows, "a.csv"))
    assert (review.text, review.columns) == ("Good.", {"hotel": "Grand Hotel"})


def test_labelled_lines_get_their_date_and_rating_and_lose_personal_columns(write):
    line = {
        "text": "Good \ud83d",
        "targets": [],
        "date": "15/01/2026",
        "stars": 4,
        "email": "a@b.c",
    }
    [review], _ = read(write(json.dumps(line | {"shop": "\ud83d"}), "a.jsonl"))
    assert (review.text, review.date, review.rating) == ("Good ?", DAY, 4)
    assert review.columns == {"date": "15/01/2026", "stars": 4, "shop": "?"}
