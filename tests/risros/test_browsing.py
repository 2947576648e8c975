import io

import pytest

from core.filters import Filter
from core.spans import Polarity
from risros import annotating, exporting
from tests.helpers import answer, details, exported, work

pytestmark = pytest.mark.usefixtures("each_database")
CSV = """text,"a ""b"".c",date,rating
The room was great.,x,2026-01-05,5
The bed was awful. ÆSJ 100%,y,2026-02-05,1
We came on Monday.,x,2026-03-05,3
"""


@pytest.mark.parametrize(
    ("chosen", "expected"),
    [
        (Filter(search="ROOM"), ["The r"]),
        (Filter(search="æsj"), ["The b"]),
        (Filter(search="%"), ["The b"]),
        (Filter(search="' OR 1=1 --"), []),
        (Filter(polarities=(Polarity.NEGATIVE,)), ["The b"]),
        (Filter(terms=("room",), polarities=(Polarity.NEGATIVE,)), []),
        (Filter(confidence=(0.5, 1)), ["The r", "The b"]),
        (Filter(states=("reviewed", "flagged")), ["The r", "We ca"]),
        (Filter(states=("unreviewed",), terms=("room", "bed")), ["The b"]),
        (Filter(columns=(('a "b".c', ("x",)),)), ["The r", "We ca"]),
        (Filter(dates=("2026-02-01", "2026-03-05"), ratings=(2, 5)), ["We ca"]),
        (Filter(languages=("no",)), []),
    ],
)
def test_filters(load, chosen, expected):
    project = load(CSV, "a.csv")
    load(CSV, "a.csv", "another")
    work()
    answer(project, details(project)[0], room="positive")
    annotating.flag(project, details(project)[-1].id, "me", "")
    assert [line["text"][:5] for line in exported(project, chosen)] == expected


def test_an_export_does_not_wait_for_predictions_and_says_so(load):
    notes = exporting.export(load("One. Two."), "jsonl", io.BytesIO())
    assert notes.lines() == ["2 × sentence whose prediction is still missing"]
