import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory

from core.errors import UserError
from core.filters import Filter
from db import database, migrating
from db.database import Database
from db.tables import metadata
from risros import lexicons, members, projects, tokens
from tests.helpers import details, exported, targets_of, work

STORED = Path(__file__).with_name("stored")


def test_the_migrations_give_the_schema_in_the_code(tmp_path):
    with Database(tmp_path / "a%?.db").read() as db:
        only = {"include_name": lambda name, *_: not str(name).startswith("search_index")}
        assert compare_metadata(MigrationContext.configure(db, opts=only), metadata) == []
        assert db.exec_driver_sql("PRAGMA journal_mode").scalar() == "wal"
    scripts = ScriptDirectory(Path(database.__file__).with_name("migrations"))
    assert scripts.get_current_head() == migrating.REVISION


def test_a_database_from_a_newer_release_is_refused(tmp_path):
    Database(path := tmp_path / "a.db")
    with closing(sqlite3.connect(path)) as raw, raw:
        raw.execute("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(UserError, match="newer Risros"):
        Database(path)


def test_a_file_that_is_no_database_is_named_and_left_alone(write):
    path = write("not a database " * 99)
    with pytest.raises(UserError, match="is not a database"):
        Database(path)
    assert path.read_text() == "not a database " * 99


@pytest.mark.parametrize("form", sorted(path.name for path in STORED.glob("0*")))
def test_a_project_of_each_released_format_opens_whole(tmp_path, monkeypatch, form):
    """Each was written by the code of that format, with the tiny encoder beside them."""
    shutil.copytree(STORED / form, folder := tmp_path / "home")
    shutil.copytree(STORED / "encoder", folder / "encoder")
    monkeypatch.chdir(folder)
    with closing(sqlite3.connect(folder / "risros.db")) as raw:
        raw.executescript((folder / "risros.sql").read_text("utf-8"))
    project = projects.named("stored")
    then = [json.loads(line) for line in (folder / "export.jsonl").read_text("utf-8").splitlines()]

    def as_then(review):
        old = then[0]["sentences"][0].keys()
        return review | {
            "sentences": [{key: s.get(key) for key in old} for s in review["sentences"]]
        }

    assert list(map(as_then, exported(project))) == list(map(as_then, then))
    assert (folder / f"risros.db.{form}.backup").exists() == (form != migrating.REVISION)
    assert project.preferences.guidelines == "Be kind"
    if form > "0001":
        assert lexicons.entries(project) == {"awful": "negative"}
        assert [token.name for token in tokens.every()] == ["dashboard"]
    if form > "0002":
        assert members.every(project) == {"ann@example.org": "annotator"}
    assert [line["text"] for line in exported(project, Filter(search="dirt"))] == [then[1]["text"]]
    assert [len(detail.history) for detail in details(project)][:2] == [2, 0]
    work()
    assert {detail.version for detail in details(project)} == {project.version} == {1}
    assert list(map(targets_of, exported(project))) == list(map(targets_of, then))

    projects.delete(project)
    kept = [file for file in folder.glob("risros.db*") if b"was awful" in file.read_bytes()]
    assert not kept and not list(folder.glob("models/*"))
