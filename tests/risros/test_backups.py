import io
import sqlite3
import zipfile
from contextlib import closing
from dataclasses import replace

import pytest

from core.errors import UserError
from core.filters import Filter
from core.lexicon.entries import Listed
from core.projects import Preferences
from core.spans import Polarity
from core.systems.choice import System
from risros import (
    annotating,
    backups,
    browsing,
    home,
    lexicons,
    models,
    projects,
    retraining,
    topics,
)
from tests import tiny
from tests.helpers import annotations_seen, answer, details, exported, jsonl, work


@pytest.fixture
def project(load):
    load("Another project's secret.", project="other")
    project = load("text,hotel\nThe room was great. The bed was awful 😀.,Inn\nWe came.,", "a.csv")
    load(jsonl(tiny.examples(30)), "labels.jsonl")
    load(
        jsonl(replace(e, targets=e.targets[: n % 4]) for n, e in enumerate(tiny.examples(40, 5))),
        "t.jsonl",
        as_test=True,
    )
    projects.prefer(project, Preferences(guidelines="Be kind", learn_as_you_go=False))
    first = details(project)[0]
    answer(project, first, "ann", room="negative")
    answer(project, first, "bob", room="positive", fields={"label": "mixed"})
    annotating.flag(project, first.id, "ann", "Look")
    lexicons.edit(project, [Listed("top notch", Polarity.POSITIVE, "typed")])
    models.activate(project, retraining.retrain(project).number)
    work()
    topics.group(project)
    topics.rename(project, topics.every(project)[0][0], "Mine")
    return projects.named("hotel")


def everything(project):
    """All that a user can see of it, without ids."""
    version = models.version(project)
    wrong = Filter(sentences=tuple(version.scores["mistakes"]["spurious"]))
    saw = annotations_seen(project, 1)
    edits = [edit for detail in details(project) for edit in detail.history]
    return (
        exported(project),
        [(d.note, d.version, [replace(e, id=0) for e in d.history]) for d in details(project)],
        (project.preferences, replace(version, scores=version.scores["f1"])),
        (wrong.sentences and browsing.count(project, wrong), exported(project, wrong)),
        [edit.targets for edit in edits if edit.id in saw],
        models.adapter_bytes(models.model_of(project)),
        [(topic.name, topic.terms, topic.pinned) for topic in topics.every(project)[0]],
        lexicons.listed(project),
    )


def saved(project, write):
    backups.backup(project, out := io.BytesIO())
    return write(out.getvalue(), "hotel.risros")


def test_a_project_moves_whole_to_postgresql_and_back(
    project, write, new_database, monkeypatch, tmp_path
):
    before = everything(project)
    for place, url in (("server", new_database()), ("laptop", "")):
        file = saved(project, write)
        monkeypatch.setenv("RISROS_HOME", str(tmp_path / place))
        monkeypatch.setenv("RISROS_DATABASE_URL", url)
        project = backups.restore(file)
        assert everything(project) == before


def test_a_copy_beside_the_original_is_its_own(project, write):
    file, before = saved(project, write), everything(project)
    assert b"secret" not in zipfile.ZipFile(file).read("project.db")
    with pytest.raises(UserError, match="already a project called hotel"):
        backups.restore(file)
    copy = backups.restore(file, "copy")
    projects.delete(project)
    assert everything(copy) == before


def test_what_is_saved_during_a_backup_neither_waits_nor_tears_it(project, write):
    before, second, out = exported(project), details(project)[1], io.BytesIO()
    backups.backup(project, out, lambda *_: answer(project, second, bed="positive"))
    assert exported(backups.restore(write(out.getvalue()), "copy")) == before != exported(project)


def test_a_damaged_or_interrupted_restore_leaves_nothing(project, write, tmp_path):
    file = saved(project, write)
    zipfile.ZipFile(file).extract("project.db", tmp_path)
    with closing(sqlite3.connect(tmp_path / "project.db")) as raw, raw:
        raw.execute("UPDATE versions SET file = '../../risros.db'")
    with zipfile.ZipFile(tmp_path / "crafted", "w") as archive:
        archive.write(tmp_path / "project.db", "project.db")
    for bad in (write(file.read_bytes()[:-99]), write("text", "b"), tmp_path / "crafted"):
        with pytest.raises(UserError, match="damaged or not a Risros backup"):
            backups.restore(bad, "copy")

    def stop(stage, done):
        if done > 0.4:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        backups.restore(file, "copy", stop)
    with home.read() as db:
        assert db.exec_driver_sql("SELECT count(*) FROM batches").scalar() == 4
    assert not projects.find("copy") and not list(home.folder().glob("backup-*"))


def test_a_restored_version_finds_its_uploaded_files(load, write, starter):
    project = load(jsonl(tiny.examples(20)), "a.jsonl")
    upload = projects.keep(project, "more.jsonl", jsonl(tiny.examples(9, 1)).encode())
    retraining.retrain(project, retraining.Recipe(System(str(starter)), (str(upload),)))
    backups.backup(project, out := io.BytesIO())
    projects.delete(project)
    assert retraining.retrain(backups.restore(write(out.getvalue(), "b"))).number == 2
