import base64
import io
import re
from xml.etree import ElementTree

import openpyxl
import pytest

from core.filters import Filter
from core.insights import meaning
from risros import browsing, insights, reporting, topics
from tests import tiny
from tests.helpers import INPUTS, answer, details, jsonl, read, work

pytestmark = pytest.mark.usefixtures("each_database")


@pytest.fixture
def project(load, monkeypatch):
    """No two wordings are alike in meaning here, so only spelling and the user group them."""
    import numpy as np

    monkeypatch.setattr(meaning, "embed", lambda _, terms: np.eye(len(terms), dtype=np.float32))
    labels = [
        tiny.example("The room was awful.", **{"The room": "negative"}),
        tiny.example("Rooms were awful.", Rooms="negative"),
        tiny.example("The suite was great.", suite="positive"),
        tiny.example("It was great.", It="positive"),
    ]
    project = load(jsonl(labels), "labels.jsonl")
    topics.group(project)
    return project


def tallies(project):
    table = insights.analyse(project).findings.topics
    return {row.topic: (row.praised, row.criticised) for row in table.itertuples()}


def topic(project, name):
    return next(topic for topic in topics.every(project)[0] if topic.name == name)


def test_case_articles_and_plurals_are_one_topic_and_pronouns_none(project):
    assert tallies(project) == {"rooms": (0, 2), "suite": (1, 0)}


def test_a_correction_counts_at_once(project):
    answer(project, details(project)[2], fields={"origin": "browse"}, great="negative")
    assert tallies(project) == {"rooms": (0, 2), "great": (0, 1)}


def test_a_users_changes_outlast_new_imports_and_regrouping(project, load):
    topics.merge(project, [topic(project, "rooms"), topic(project, "suite")])
    topics.rename(project, topic(project, "rooms"), "Lodging")
    topics.split(project, topic(project, "Lodging"), ["rooms"])
    topics.hide(project, [topic(project, "rooms")], True)
    load(jsonl([tiny.example("Suites are great.", Suites="positive")]), "more.jsonl")
    topics.start_from(project, ["Parking"])
    work()
    assert tallies(project) == {"Lodging": (2, 1)}
    assert topic(project, "Parking").pinned


def test_the_evidence_is_what_was_counted(project):
    analysis = insights.analyse(project)
    assert browsing.count(project, analysis.behind("rooms", "criticised")) == 2
    assert insights.quotes(analysis, "suite", "praised")[0].text == "The suite was great."
    assert "100% labelled by people" in analysis.basis


def test_reviews_not_yet_predicted_are_left_out(project, load):
    load("The bed was awful.")
    assert len(insights.analyse(project).findings.reviews) == 4
    work()
    assert len(insights.analyse(project).findings.reviews) == 5


def test_the_report_keeps_text_as_text_and_needs_nothing_else(load):
    reviews, _ = read(INPUTS / "markup.csv")
    terms = ["=1+1 is", '<img src=x onerror="document.title=1">', "[terrace](x)", "- noisy room"]
    labels = [tiny.example(r.text, **{t: "negative"}) for r, t in zip(reviews, terms, strict=True)]
    project = load(jsonl(labels), "labels.jsonl", "<script>")
    reporting.write(project, Filter(), page := io.BytesIO(), workbook=False)
    html = page.getvalue().decode()
    assert "<script" not in html and "<b>" not in html and "&lt;b&gt;staff" in html
    assert "Trends need a column of dates" in html
    [image] = re.findall(r'<img [^>]*src="([^"]*)"', html)
    chart = ElementTree.fromstring(
        base64.b64decode(image.removeprefix("data:image/svg+xml;base64,"))
    )
    assert {"=1+1 is", "- noisy room", "[terrace](x)"} <= set(chart.itertext())
    reporting.write(project, Filter(), book := io.BytesIO(), workbook=True)
    cells = [cell for sheet in openpyxl.load_workbook(book) for row in sheet for cell in row]
    assert "=1+1 is" in [cell.value for cell in cells] and "f" not in {c.data_type for c in cells}
