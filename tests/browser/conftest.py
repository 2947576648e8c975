"""A real server with the tiny models, and a real browser."""

import os
import shutil

import pytest
from playwright.sync_api import Error, expect, sync_playwright

from core.projects import Preferences
from risros import importing, projects
from tests.browser.serving import Server, settings
from tests.helpers import eventually, leave_out

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome", "chrome")
    path = os.environ.get("RISROS_TEST_BROWSER") or next(
        filter(None, map(shutil.which, names)), None
    )
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    with sync_playwright() as playwright:
        try:
            browser = playwright.chromium.launch(executable_path=path, args=quiet)
        except Error:
            leave_out("browser tests: install Chromium, or run `playwright install chromium`")
        yield browser


@pytest.fixture(scope="session")
def server(browser, starter, encoder, tmp_path_factory):
    server = Server(os.environ | settings(tmp_path_factory.mktemp("home"), starter, encoder))
    server.start()
    yield server
    server.kill()


@pytest.fixture(autouse=True)
def own_home(server, tiny_models, monkeypatch):
    """Tests share the server's home, and each has a project of its own."""
    monkeypatch.setenv("RISROS_HOME", server.environment["RISROS_HOME"])
    monkeypatch.delenv("RISROS_DATABASE_URL", raising=False)


@pytest.fixture
def context(browser, server):
    context = browser.new_context(base_url=server.url, viewport={"width": 1360, "height": 900})
    errors = []
    context.on("weberror", lambda error: errors.append(error.error))
    yield context
    crashed = [page.url for page in context.pages if page.get_by_test_id("stException").count()]
    context.close()
    assert not errors and not crashed


@pytest.fixture
def page(context):
    return context.new_page()


@pytest.fixture
def predicted(write, request):
    """Makes a project and waits for its predictions."""

    def make(content, name="reviews.txt", **preferences):
        title = f"p{abs(hash(request.node.name))}"
        project = importing.import_file(write(content, name), title).project
        projects.prefer(project, Preferences(learn_as_you_go=False, **preferences))
        eventually(lambda: not projects.current_jobs(project)["predict"].open)
        return project

    return make
