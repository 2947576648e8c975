import pytest
from playwright.sync_api import expect

from risros import projects, retraining
from tests.browser.steps import annotate, press, saved, visit
from tests.helpers import details, eventually


@pytest.fixture
def project(predicted):
    return predicted("\n".join(f"The room was great {n}." for n in range(210)))


def answers(project):
    """How many answers each answered sentence has."""
    return [len(detail.history) for detail in details(project) if detail.history]


def unplugged(context):
    """A page whose messages to the server can be dropped, as they are just before a crash."""
    page, line = context.new_page(), {"open": True}

    def relay(socket):
        server = socket.connect_to_server()
        socket.on_message(lambda message: line["open"] and server.send(message))

    page.route_web_socket("**/_stcore/stream", relay)
    return page, line


def test_200_fast_presses(page, project):
    editor = annotate(page, project)
    for _ in range(200):
        if not editor.is_visible():  # Faster than any reader, and so past the prefetched ones.
            expect(editor).to_be_focused()
        page.keyboard.press("Enter")
    saved(page)
    assert answers(project) == [1] * 200


def test_the_next_sentence_needs_no_server_and_a_reload_loses_nothing(context, project):
    page, line = unplugged(context)
    editor = annotate(page, project)
    line["open"] = False
    press(page, "Enter " * 5)
    expect(editor).to_contain_text("great 5.")
    expect(page.locator(".saved")).to_contain_text("5 not saved yet")
    assert answers(project) == []
    line["open"] = True
    expect(annotate(page, project)).to_contain_text("great 5.")
    saved(page)
    assert answers(project) == [1] * 5


def test_a_closed_tabs_answers_are_saved_from_any_page(context, project):
    page, line = unplugged(context)
    annotate(page, project)
    line["open"] = False
    press(page, "Enter " * 5)
    page.close()
    context.new_page().goto(f"/train?project={project.name}")
    assert eventually(lambda: answers(project)) == [1] * 5


def test_leaving_the_page_at_once(page, project):
    annotate(page, project)
    press(page, "Enter " * 8)
    visit(page, "Train")
    eventually(lambda: answers(project) == [1] * 8)


def test_a_server_restart(page, project, server):
    editor = annotate(page, project)
    press(page, "Enter " * 3)
    server.kill()
    press(page, "Enter " * 4)
    server.start()
    saved(page)
    assert answers(project) == [1] * 7
    expect(editor).to_contain_text("great 7.")


def test_two_tabs(context, project):
    first, line = unplugged(context)
    annotate(first, project)
    line["open"] = False
    press(first, "Enter " * 5)
    annotate(second := context.new_page(), project)  # It delivers the first tab's answers too.
    press(second, "Enter " * 5)
    line["open"] = True
    saved(first)
    saved(second)
    assert answers(project) == [1] * 10


def test_a_new_version_leaves_the_sentence_on_screen_alone(page, project):
    editor = annotate(page, project)
    press(page, "Enter Enter 2")
    saved(page)
    retraining.retrain(project)
    expect(page.get_by_text("Version 1")).to_be_visible()
    eventually(lambda: not projects.current_jobs(project)["predict"].open)
    expect(editor).to_contain_text("great 2.")
    expect(editor.locator("mark.negative")).to_have_text("room")
