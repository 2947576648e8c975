import json
import urllib.error
import urllib.request

import psutil
import pytest
from playwright.sync_api import expect

from pages.navigation import PAGES
from risros import projects
from tests import tiny
from tests.browser.steps import choose, click, download, press, saved, visit
from tests.helpers import INPUTS, details, eventually, exported, jsonl, read, targets_of


def upload(page, path, project):
    page.goto("/load")
    page.locator("input[type=file]").set_input_files(path)
    page.get_by_role("textbox", name="Into the project").fill(project)
    page.keyboard.press("Enter")


def test_the_whole_loop(page, write, server):
    rows = [f"{example.text},{n % 5 + 1}" for n, example in enumerate(tiny.examples(40, seed=9))]
    upload(page, write("review,rating\n" + "\n".join(rows), "a.csv"), "loop")
    click(page, "Import")
    click(page, "Browse the reviews")
    expect(page.locator("article mark.suggested").first).to_be_visible()
    visit(page, "Annotate")
    expect(page.get_by_role("application")).to_be_focused()
    press(page, "Enter " * 9 + "ArrowRight 2 Enter")
    saved(page)
    visit(page, "Train")
    click(page, "Retrain")
    expect(page.get_by_text("Version 1 is active.")).to_be_visible()
    project = projects.named("loop")
    eventually(lambda: {detail.version for detail in details(project)} == {1})
    before = exported(project)

    [worker] = server.process.children()
    server.kill()
    eventually(lambda: not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE)
    server.start()
    page.goto("/train?project=loop")
    expect(page.get_by_text("10 reviewed sentences")).to_be_visible()
    assert exported(project) == before
    click(page, "Use this version")
    eventually(lambda: {detail.version for detail in details(project)} == {0})


def test_a_killed_worker_is_replaced(predicted, server):
    eventually(server.process.children)[0].kill()
    assert targets_of(exported(predicted("The room was great."))[0]) == [("room", "positive")]


def test_start_page(page):
    page.goto("/")
    page.get_by_role("textbox", name="Sentence").fill("The pool was dirty.")
    press(page, "Enter")
    expect(page.locator("article mark.negative")).to_have_text("pool")
    page.get_by_label("New project").fill("fresh")
    click(page, "Create")
    expect(page.get_by_role("heading", name="Load", exact=True)).to_be_visible()
    for name in ("Browse", "Annotate", "Train", "Insights", "Topics", "Export", "Agreement"):
        visit(page, name)
        expect(page.get_by_role("button", name="Load reviews")).to_be_visible()
    page.goto("/")
    click(page, "Rename")
    page.get_by_role("dialog").get_by_label("Name").fill("renamed")
    click(page, "Save")
    expect(page.get_by_test_id("stMain").get_by_text("renamed", exact=True)).to_be_visible()
    click(page, "Delete")
    click(page, "Delete for good")
    eventually(lambda: not projects.find("renamed"))


def test_loading_asks_about_labels_and_dates_and_names_faults(page, write):
    upload(
        page, write(json.dumps({"text": "Nice room", "label": [[5, 9, "YAY"]]}), "a.jsonl"), "asked"
    )
    expect(page.get_by_role("button", name="Import").first).to_be_disabled()
    choose(page, "YAY", "positive")
    click(page, "Import")
    expect(page.get_by_text("Added 1 review and 1 annotated")).to_be_visible()
    upload(page, write("date,text\n03/04/2026,Good bed.\n", "b.csv"), "asked")
    page.get_by_text("Month first", exact=True).click()
    click(page, "Import")
    expect(page.get_by_text("Added 1 review.")).to_be_visible()
    first, second = exported(projects.named("asked"))
    assert (targets_of(first), second["about"]["date"]) == ([("room", "positive")], "2026-03-04")
    page.locator("input[type=file]").set_input_files(write(bytes(range(256)), "c.csv"))
    expect(page.get_by_role("alert").last).to_contain_text("c.csv is a binary file")


def test_markup_shows_as_typed(page, predicted):
    project = predicted((INPUTS / "markup.csv").read_bytes(), "a.csv")
    projects.rename(project, name := "**a** :smile: <b>b</b> $1 $2 [c](d) www.e.com")
    page.goto("/")
    title = page.get_by_test_id("stMain").locator("strong").first
    expect(title).to_contain_text("**a**")
    assert title.inner_text().replace("\u2060", "") == name and not title.locator("*").count()
    click(page, "Open")
    page.goto("/browse")
    expect(page.locator(".review")).to_have_count(4)
    texts = [review.text for review in read(INPUTS / "markup.csv")[0]]
    assert page.locator(".review").all_text_contents() == texts
    assert not page.locator("article img, article b").count()


def test_filter_relabel_and_export(page, predicted):
    project = predicted("The room was great.\nThe bed was great.\nThe bed was awful.")
    page.goto(f"/browse?project={project.name}")
    page.get_by_label("Search", exact=True).fill("bed")
    press(page, "Enter")
    expect(page.locator("article")).to_have_count(2)
    click(page, "Relabel all matching")
    page.get_by_role("dialog").get_by_text("neutral", exact=True).click()
    page.get_by_role("dialog").get_by_role("button", name="Relabel").click()
    expect(page.locator("article mark.neutral")).to_have_count(2)
    click(page, "Undo the relabelling")
    expect(page.locator("article mark.neutral")).to_have_count(0)
    visit(page, "Export")
    choose(page, "Format", "Risros JSON Lines")
    click(page, "Prepare 2 reviews")
    expect(page.get_by_role("link", name="Download")).to_have_count(2)
    lines = map(json.loads, download(page, "Download").splitlines())
    assert list(map(targets_of, lines)) == [[("bed", "positive")], [("bed", "negative")]]


def test_a_bar_opens_its_sentences_and_a_correction_moves_it(page, predicted):
    labels = [tiny.example(f"The room was awful {n}.", room="negative") for n in range(3)]
    project = predicted(jsonl(labels), "a.jsonl")
    page.goto(f"/insights?project={project.name}")
    eventually(lambda: (job := projects.current_jobs(project).get("group")) and not job.open)
    page.reload()
    page.locator('path[aria-label*="criticised: 3"]').first.click()
    expect(page.get_by_role("heading", name="Evidence: room, criticised")).to_be_visible()
    page.locator(".sentence").first.click()
    press(page, "1 Enter")
    expect(page.locator('path[aria-label*="criticised: 2"]').first).to_be_visible()


def test_every_page_and_view_opens_on_the_sample(page):
    page.goto("/")
    click(page, "Open the sample project")
    expect(page.locator("article").first).to_contain_text("★")
    project = projects.every()[-1]
    eventually(lambda: not projects.current_jobs(project)["predict"].open)
    for title in (title for _, title, _ in PAGES.values() if title != "Start"):
        visit(page, title)
        expect(page.get_by_test_id("stStatusWidget")).to_have_count(0)
        assert not page.get_by_test_id("stException").count()
    visit(page, "Insights")
    # The page reruns when the topics have been grouped, which would race with the clicks below.
    eventually(lambda: not projects.current_jobs(project)["group"].open)
    page.reload()
    for view, words in {
        "Sentences": "Each sentence as a whole",
        "Trends": "What changed",
        "Compare": "Grey cells",
        "What costs": "not show cause",
    }.items():
        page.get_by_role("radio", name=view).click()
        expect(page.get_by_text(words).first).to_be_visible()
    page.reload()
    expect(page.get_by_text("not show cause")).to_be_visible()
    click(page, "Report")
    click(page, "HTML page")
    assert b"What costs stars" in download(page, "Download")


def test_it_is_private(page, server):
    hosts = set()
    page.on("request", lambda request: hosts.add(request.url.split("/")[2]))
    page.goto("/")
    expect(page.get_by_text("Try a sentence")).to_be_visible()
    assert hosts == {f"127.0.0.1:{server.port}"}
    listening = [c.laddr.ip for c in server.process.net_connections() if c.status == "LISTEN"]
    assert listening == ["127.0.0.1"]
    for path, host, status in (
        ("", "other.example", 400),
        ("api/openapi.json", "other.example", 400),
        ("api/projects", "localhost", 401),
    ):
        with pytest.raises(urllib.error.HTTPError, match=str(status)):
            urllib.request.urlopen(
                urllib.request.Request(f"{server.url}/{path}", headers={"Host": host})
            )
