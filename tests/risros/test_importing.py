import json

import pytest

from core.errors import UserError
from core.filters import Filter
from core.formats.options import Options
from risros import access, apart, browsing, home, importing, projects, sample
from tests.helpers import INPUTS, answer, details, exported, noted, targets_of, work

pytestmark = pytest.mark.usefixtures("each_database")


def texts(project):
    return [line["text"] for line in exported(project)]


def test_only_what_is_new_is_added(load, write):
    project = load("Great!\nGreat!\nAwful.")
    again = importing.import_file(write("Great!\nGreat!\nAwful."), "hotel")
    assert again.added == 0 and noted(again.notes, "already") == ["1", "2", "3"]
    load("Great!\nNew.\nGreat!\nGreat!")
    assert texts(project) == ["Great!", "Great!", "Awful.", "New.", "Great!"]
    assert len(importing.imports(project)) == 2


def test_customers_differ_by_what_is_not_stored_and_not_by_what_changes(load):
    project = load("name,text,helpful votes\nAnn,Great!,0\n", "may.csv")
    load("name,text,helpful votes\nBob,Great!,0\nAnn,Great!,7\n", "june.csv")
    assert [line["helpful votes"] for line in exported(project)] == ["0", "0"]


def test_a_fault_late_in_the_file_leaves_nothing(load):
    with pytest.raises(UserError, match="row 2501"):
        load('{"text": "Fine."}\n' * 2500 + "{oops", "a.jsonl")
    assert projects.every() == []
    with home.read() as db:
        assert db.exec_driver_sql("SELECT count(*) FROM reviews").scalar() == 0


def test_a_running_import_is_invisible_and_blocks_no_answer(load):
    project, seen = load("The room was great."), []

    def meanwhile(_):
        seen.append(projects.summary(project).reviews)
        assert answer(project, details(project)[0], room="positive") == {}

    load("\n".join(f"Review {n}." for n in range(2500)), progress=meanwhile)
    assert seen == [1] * 5 and projects.summary(project).reviews == 2501


def test_undo_asks_before_losing_later_work(load):
    project = load("First room.")
    load("Second room.")
    answer(project, details(project)[1], room="positive")
    with pytest.raises(UserError, match="annotated since"):
        importing.undo(project, importing.imports(project)[1])
    importing.undo(project, importing.imports(project)[1], discard_work=True)
    assert texts(project) == ["First room."]


def test_labels_for_known_reviews_are_added_once_and_can_be_undone(load):
    project = load("Nice room.")
    labels = json.dumps({"text": "Nice room.", "label": [[5, 9, "POS"]]})
    load(labels, "labels.jsonl")
    assert list(map(targets_of, exported(project))) == [[("room", "positive")]]
    importing.undo(project, importing.imports(project)[1])
    assert list(map(targets_of, exported(project))) == [[]]
    load(labels, "labels.jsonl")
    answer(project, details(project)[0], fields={"origin": "browse"}, room="negative")
    load(labels, "labels.jsonl")
    assert list(map(targets_of, exported(project))) == [[("room", "negative")]]


@pytest.mark.parametrize("name", ["label-studio.json", "semeval16.xml", "play-console.csv"])
def test_an_export_comes_back_whole_and_adds_nothing_to_its_own_project(load, name):
    project = load((INPUTS / name).read_bytes(), name)
    lines = "\n".join(map(json.dumps, before := exported(project)))
    assert exported(load(lines, "back.jsonl", "copy")) == before
    load(lines, "back.jsonl")
    assert exported(project) == before


def test_deleting_a_review_and_a_project(load):
    project, other = load("Secret one.\nSecret two."), load("Kept.", project="other")
    work()
    importing.delete_review(other, details(project)[0].review)
    importing.delete_review(project, details(project)[1].review)
    assert texts(project) == ["Secret one."]
    projects.delete(project)
    assert projects.every() == [other] and texts(other) == ["Kept."]
    home.database().engine.dispose()
    assert not any(b"Secret" in path.read_bytes() for path in home.folder().glob("risros.db*"))


def test_project_names(load):
    project = load("Fine.")
    for name in ("hotel", " ", "a\nb"):
        with pytest.raises(UserError):
            projects.create(name)
    projects.rename(project, "../100% 'inn'")
    assert projects.named("../100% 'inn'").id == project.id


def test_the_sample_is_marked_synthetic_and_loads_once(tiny_models):
    project = sample.open_sample()
    assert sample.open_sample() == project and "synthetic" in project.name
    assert browsing.count(project, Filter()) == 480
    assert {"en", "no", "de", "es", "zh", "ar"} <= set(browsing.facets(project).languages)


def test_a_large_file_is_imported_apart_with_the_same_rights_and_errors(write, monkeypatch):
    monkeypatch.setattr(apart, "LARGE", 0)
    file, seen = write("\n".join(f"Room {n} is fine." for n in range(20_000))), []

    def stop(seen):
        raise KeyboardInterrupt

    with access.acting_as("ann@example.com"):
        with pytest.raises(KeyboardInterrupt):
            apart.import_file(file, "p", Options(), progress=stop)
        with pytest.raises(UserError, match="no column nope"):
            apart.import_file(file, "p", Options(text="nope"))
        assert not projects.every()
        done = apart.import_file(file, "p", Options(), progress=seen.append)
        assert [done.project] == projects.every() and done.added == seen[-1] == 20_000
