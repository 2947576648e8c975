import sys

import pytest
from hypothesis import HealthCheck, settings

from risros import cli, home, importing
from tests import postgres, tiny

settings.register_profile(
    "seeded",
    derandomize=True,
    max_examples=40,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    return tiny.save_encoder(tmp_path_factory.mktemp("encoder"))


@pytest.fixture(scope="session")
def starter(encoder, tmp_path_factory):
    return tiny.save_starter(encoder, tmp_path_factory.mktemp("starter"))


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    monkeypatch.setenv("RISROS_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("RISROS_DATABASE_URL", raising=False)


@pytest.fixture(scope="session")
def new_database():
    with postgres.server() as new:
        yield new


@pytest.fixture(params=["sqlite", "postgresql"])
def each_database(request, own_home, monkeypatch):
    if request.param == "postgresql":
        monkeypatch.setenv("RISROS_DATABASE_URL", request.getfixturevalue("new_database")())
    yield
    home.database().engine.dispose()


@pytest.fixture
def tiny_models(starter, encoder, monkeypatch):
    monkeypatch.setenv("RISROS_MODEL", str(starter))
    monkeypatch.setenv("RISROS_TOPIC_MODEL", str(encoder))


@pytest.fixture
def write(tmp_path):
    def write(content, name="reviews.txt"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def load(write, tiny_models):
    def load(content, name="reviews.txt", project="hotel", **how):
        return importing.import_file(write(content, name), project, **how).project

    return load


@pytest.fixture
def risros(monkeypatch, capfd, tiny_models):
    """Runs a command, and returns its output, or with `fails` its message."""

    def run(*arguments, fails=False):
        monkeypatch.setattr(sys, "argv", ["risros", *map(str, arguments)])
        capfd.readouterr()
        with pytest.raises(SystemExit) as stop:
            cli.main()
        out = capfd.readouterr().out
        assert bool(stop.value.code) == fails, stop.value.code
        assert not (fails and out)
        return stop.value.code if fails else out

    return run
