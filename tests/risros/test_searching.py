import json

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from core.filters import Filter
from db import search
from risros import browsing, home, importing, projects
from risros.worker import Worker

TEXTS = [
    "No LEGROOM at all, and the seat's 100% awful.",
    "The leg room was fine. Room_service too 😀",
    "房间很干净，Wi-Fi很慢。",
    "间房都小。",
    "Die Größe des Hotelzimmers ÜBERRASCHT.",
    "الفندق نظيف",
    "ΟΔΟΣ ήσυχη",
    "ห้องสะอาดมาก",
    "ab" * 500 + "needle" + "cd" * 500,
]
STRETCHES = st.builds(
    lambda text, at, length, case: case(text[at % len(text) :][:length]).strip(),
    st.sampled_from(TEXTS),
    st.integers(0, 1010),
    st.integers(1, 12),
    st.sampled_from([str, str.lower, str.upper]),
)


def index():
    worker = Worker(lab=True)
    while worker.step():
        pass


def found(project, wanted):
    listed = browsing.listed(project, browsing.page_ids(project, Filter(search=wanted), 0))
    assert browsing.count(project, Filter(search=wanted)) == len(listed)
    return [item.review.text for item in listed]


@pytest.fixture
def both(each_database, load, monkeypatch):
    """The same reviews twice. In the second project, all but the last are indexed."""
    lines = [json.dumps({"text": text}) for text in [*TEXTS, "Room 房间 to spare."]]
    plain = load("\n".join(lines), "a.jsonl", "plain")
    monkeypatch.setattr(search, "WORTH_INDEXING", 2)
    indexed = load("\n".join(lines[:-1]), "a.jsonl", "indexed")
    index()
    load(lines[-1], "b.jsonl", "indexed")
    return plain, indexed


@settings(max_examples=150)
@given(STRETCHES | st.text("aeor 房间%_'\"", max_size=4))
@example("房间")
@example("needle")
def test_the_index_finds_what_reading_through_finds(both, wanted):
    assert found(both[1], wanted) == found(both[0], wanted)


def test_the_index_is_what_answers(both):
    _, project = both
    assert found(project, "legroom") == TEXTS[:1] and found(project, "干净") == TEXTS[2:3]
    with home.write() as db:
        db.exec_driver_sql("DELETE FROM search")
    assert found(project, "room") == ["Room 房间 to spare."]


def test_an_undone_import_leaves_none_of_its_words(both, load):
    _, project = both
    load("Secretword one.\nSecretword two.", project="indexed")
    index()
    assert len(found(project, "secretw")) == 2
    importing.undo(project, importing.imports(project)[-1])
    index()
    with home.read() as db:
        assert "secretword" not in search.numbered_words(db, project)
        assert not search.unindexed(db, project)
    assert found(project, "größe") == TEXTS[4:5]
    projects.delete(project)
    with home.read() as db:
        assert not db.exec_driver_sql("SELECT 1 FROM words UNION SELECT 1 FROM search").all()
