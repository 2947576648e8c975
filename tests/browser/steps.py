"""What a person does in the browser."""

from playwright.sync_api import expect


def annotate(page, project, address="&queue=In+order"):
    page.goto(f"/annotate?project={project.name}{address}")
    editor = page.get_by_role("application")
    expect(editor).to_be_focused()
    return editor


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def saved(page):
    expect(page.locator(".saved:visible")).to_have_text("All saved")


def word(page, text):
    return page.locator(".line .word").get_by_text(text, exact=True).first


def click(page, name):
    page.get_by_role("button", name=name).first.click()


def link_to(page, name):
    """In the sidebar, where the advanced pages are folded away."""
    expect(page.get_by_role("link", name="Browse")).to_be_visible()
    if not (link := page.get_by_test_id("stSidebarNav").get_by_role("link", name=name)).count():
        page.get_by_test_id("stSidebarNavViewButton").click()
    return link


def visit(page, name):
    link_to(page, name).click()
    expect(page.get_by_role("heading", name=name, exact=True)).to_be_visible()


def choose(page, label, option):
    box = page.get_by_role("combobox", name=label).first
    box.click()
    box.press_sequentially(option[:12])
    page.get_by_role("option", name=option).first.click()


def download(page, name):
    with page.expect_download(timeout=90_000) as started:
        page.get_by_role("link", name=name).first.click()
    return started.value.path().read_bytes()
