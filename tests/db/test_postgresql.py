from concurrent.futures import ThreadPoolExecutor

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from core.errors import UserError
from core.filters import Filter
from db import migrating, postgresql
from db import projects as stored
from db.database import Database
from db.tables import metadata
from risros import browsing
from tests.helpers import answer, details, exported


def test_an_older_database_is_copied_aside_and_migrated(new_database, tmp_path):
    with postgresql.engine(url := new_database(), {}).begin() as db:
        migrating.upgrade(db, "0001")
        stored.create(db, "old", "xlm-r")
    with Database(tmp_path / "a.db", url).read() as db:
        only = {"include_name": lambda name, *_: name != "search_index", "compare_type": False}
        assert compare_metadata(MigrationContext.configure(db, opts=only), metadata) == []
        assert [project.name for project in stored.every(db)] == ["old"]
    with Database(tmp_path / "a.db.0001.backup").read() as db:
        assert stored.all_versions(db, stored.named(db, "old"))[0].starter == "xlm-r"


@pytest.mark.parametrize(
    ("url", "message"),
    [
        ("mysql://me:secret@here/db", "not PostgreSQL's"),
        ("postgresql://me:secret@/db?host={}", "cannot be reached"),
    ],
)
def test_a_wrong_address_is_named_without_its_password(tmp_path, url, message):
    with pytest.raises(UserError, match=message) as refusal:
        Database(tmp_path / "a.db", url.format(tmp_path))
    assert "secret" not in str(refusal.value)


def test_a_nul_moves_no_offset(each_database, load):
    line = '{"text": "\\u0000 room", "shop": "a\\u0000b", "reviewed": true, "targets": [%s]}'
    project = load(line % '{"start": 2, "end": 6, "polarity": "positive"}', "a.jsonl")
    assert exported(project)[0]["targets"][0]["text"] == "room"
    assert browsing.count(project, Filter(columns=(("shop", ("a\ufffdb",)),))) == 1


def test_people_who_save_at_once_lose_nothing(each_database, load):
    project = load("The room was great.")
    [sentence] = details(project)
    with ThreadPoolExecutor(8) as pool:
        refusals = pool.map(
            lambda n: answer(project, sentence, f"p{n}", room="positive"), range(40)
        )
    assert not any(refusals) and len(details(project)[0].history) == 40
