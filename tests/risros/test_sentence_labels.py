import csv
import io
import json

import pytest

from core.errors import UserError
from core.filters import Filter
from core.projects import Preferences
from risros import browsing, exporting, insights, projects, reporting, retraining, sources
from tests import tiny
from tests.helpers import answer, details, exported, work

pytestmark = pytest.mark.usefixtures("each_database")
REVIEWS = "The room was great.\nThe bed was awful.\nWe came on monday."


def labels(project):
    return [
        (s["polarity"], s["confidence"] == 1) for r in exported(project) for s in r["sentences"]
    ]


@pytest.fixture
def project(load):
    project = load(REVIEWS)
    work()
    return project


def test_every_sentence_gets_a_label_that_filters_and_exports(project):
    assert labels(project) == [("positive", False), ("negative", False), ("neutral", False)]
    assert browsing.count(project, Filter(labels=("negative", "neutral"))) == 2
    exporting.export(project, "csv", out := io.BytesIO())
    rows = csv.DictReader(io.StringIO(out.getvalue().decode("utf-8-sig")))
    assert [row["sentence_polarity"] for row in rows] == ["positive", "negative"]


def test_a_correction_shows_trains_and_survives_the_round_trip(project, load):
    first, second, third = details(project)
    answer(project, first, room="negative")
    answer(project, second, bed="negative")
    answer(project, third, fields={"label": "negative"})
    assert labels(project) == [("negative", True), ("negative", False), ("negative", True)]
    assert [item.example.label for item in sources.labelled(project)] == [None, None, "negative"]
    lines = "\n".join(map(json.dumps, exported(project)))
    assert labels(load(lines, "a.jsonl", "copy")) == [
        ("negative", True),
        (None, False),
        ("negative", True),
    ]
    load(lines, "a.jsonl")
    assert [len(detail.history) for detail in details(project)] == [1, 1, 1]


def test_insights_count_opinions_with_no_target(project):
    answer(project, details(project)[2], fields={"label": "negative"})
    analysis = insights.analyse(project)
    counts = insights.sentence_labels(analysis).set_index(["label", "target"])["sentences"]
    assert counts["negative"].to_dict() == {"with no target": 1, "with a target": 1}
    assert [e.text for e in insights.untargeted(analysis, "criticised")] == ["We came on monday."]
    reporting.write(project, Filter(), out := io.BytesIO(), workbook=False)
    assert b"We came on monday.</blockquote>" in out.getvalue()


def test_two_labels_are_a_dispute_and_one_is_not(project):
    first, second, _ = details(project)
    for detail, author, label in (
        (first, "ann", "mixed"),
        (first, "bob", None),
        (second, "ann", "mixed"),
        (second, "bob", "neutral"),
    ):
        answer(project, detail, author, fields={"label": label})
    assert [item.example.label for item in sources.labelled(project)] == ["mixed"]
    assert browsing.count(project, Filter(states=("disputed",))) == 1


def test_a_label_that_the_project_lacks_is_refused(project):
    assert "no longer one of" in str(answer(project, details(project)[0], fields={"label": "odd"}))
    with pytest.raises(UserError, match="labels that differ"):
        projects.prefer(project, Preferences(labels=("a", "A")))


def test_a_project_learns_labels_of_its_own(load):
    lines = (
        {
            "text": e.text,
            "reviewed": True,
            "targets": [
                {"start": t.start, "end": t.end, "polarity": t.polarity} for t in e.targets
            ],
            "sentences": [
                {"start": 0, "end": len(e.text), "polarity": "opinion" if e.targets else "fact"}
            ],
        }
        for e in tiny.examples(60, seed=2)
    )
    project = load("\n".join(map(json.dumps, lines)), "labels.jsonl")
    assert project.preferences.labels == ("fact", "opinion")
    load(REVIEWS)
    work()
    assert labels(project)[-3:] == [(None, False)] * 3
    retraining.retrain(project)
    work()
    assert labels(project)[-3:] == [("opinion", False), ("opinion", False), ("fact", False)]
