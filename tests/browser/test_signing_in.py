"""Against an OpenID provider on this machine."""

import os

import pytest
from playwright.sync_api import expect

from core.projects import Role
from risros import importing, members
from tests.browser import provider
from tests.browser.serving import Server, settings
from tests.browser.steps import click, download, press, saved
from tests.helpers import details


@pytest.fixture(scope="module")
def server(browser, starter, encoder, tmp_path_factory):
    with provider.issuer() as issuer:
        server = Server(os.environ | settings(tmp_path_factory.mktemp("home"), starter, encoder))
        server.environment |= {
            "RISROS_URL": server.url,
            "RISROS_OIDC_ISSUER": issuer,
            "RISROS_OIDC_CLIENT_ID": "risros",
            "RISROS_OIDC_CLIENT_SECRET": "for tests",
            "RISROS_ALLOWED": "@example.com",
        }
        server.start()
        yield server
        server.kill()


@pytest.fixture
def enter(browser, server):
    contexts = []

    def enter(email):
        contexts.append(browser.new_context(base_url=server.url))
        (page := contexts[-1].new_page()).goto("/")
        click(page, "Sign in")
        page.get_by_label("Email").fill(email)
        click(page, "Authorize")
        expect(page.get_by_role("button", name="Sign out")).to_be_visible()
        return page

    yield enter
    for context in contexts:
        context.close()


def test_a_deep_link_to_a_cold_server_leads_to_the_door(page, write, enter):
    importing.import_file(write("The room was a secret."), "closed")
    page.goto("/browse?project=closed")
    expect(page.get_by_role("button", name="Sign in")).to_be_visible()
    assert "secret" not in page.inner_text("body") and "closed" not in page.inner_text("body")
    for route in ("/download/x", "/media/x", "/_stcore/metrics", "/_stcore/upload_file/a/b"):
        assert page.request.get(route).status == 403
    fonts = page.evaluate("document.fonts.ready.then(all => [...all].map(font => font.status))")
    assert "loaded" in fonts and "error" not in fonts
    assert page.request.get("/api/projects").status == 401

    outsider = enter("eve@elsewhere.example")
    outsider.goto("/browse?project=closed")
    expect(outsider.get_by_text("not on this server's list")).to_be_visible()
    assert outsider.request.get("/download/x").status == 403


def test_an_owner_lets_people_in_and_each_does_what_their_role_allows(enter, predicted, page):
    project = predicted("The room was awful.\nThe bed was great.")
    members.give(project, "ann@example.com", Role.OWNER)
    ann, bob = enter("ann@example.com"), enter("bob@example.com")
    bob.goto(browse := f"/browse?project={project.name}")
    expect(bob.get_by_text("There is no project called")).to_be_visible()

    ann.goto(f"/settings?project={project.name}")
    ann.get_by_label("Email address").fill("bob@example.com")
    click(ann, "Add or change")
    expect(ann.get_by_role("button", name="Remove")).to_have_count(2)
    bob.goto(f"/annotate?project={project.name}&as=ann")
    expect(bob.get_by_role("application")).to_be_focused()
    press(bob, "Enter")
    saved(bob)
    assert [e.author for d in details(project) for e in d.history] == ["bob@example.com"]

    members.give(project, "bob@example.com", Role.VIEWER)
    bob.reload()
    expect(bob.get_by_text("This is for the annotators")).to_be_visible()
    bob.goto(browse)
    expect(bob.locator("article mark")).to_have_count(2)
    expect(bob.locator("article .sentence")).to_have_count(0)

    bob.goto(f"/export?project={project.name}")
    assert b"risros" in download(bob, "Download the model")
    link = bob.get_by_role("link", name="Download the model").get_attribute("href")
    assert [who.request.get(link).status for who in (bob, ann, page)] == [200, 404, 403]
    members.give(project, "bob@example.com", None)
    assert bob.request.get(link).status == 400

    ann.goto("/load")
    file = {"name": "mine.txt", "mimeType": "text/plain", "buffer": b"The pool was dirty."}
    ann.locator("input[type=file]").set_input_files(file)
    click(ann, "Import")
    expect(ann.get_by_text("Added 1 review.")).to_be_visible()
    click(ann, "Sign out")
    expect(ann.get_by_role("button", name="Sign in")).to_be_visible()
