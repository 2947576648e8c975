from playwright.sync_api import expect

from core.lexicon.entries import Listed, State
from core.spans import Polarity
from risros import experiments, lexicons, projects
from tests import tiny
from tests.browser.steps import annotate, click, download, press, saved, visit
from tests.helpers import eventually, exported, jsonl


def view(page, name):
    page.get_by_role("radio", name=name).click()


def test_an_experiment_runs_from_the_form_to_its_table(page, predicted, starter):
    project = predicted(jsonl(tiny.examples(80)), "labels.jsonl")
    page.goto(f"/lab?project={project.name}")
    page.get_by_text("How many labels do I need").click()
    expect(page.get_by_role("textbox", name="Sizes")).to_be_visible()
    systems = page.get_by_role("combobox", name="Systems")
    systems.click()
    press(page, "Backspace")
    systems.fill(str(starter))
    page.get_by_role("option", name="Add").click()
    press(page, "Escape")
    click(page, "Estimate the time")
    expect(page.get_by_text("6 runs. About")).to_be_visible()
    page.get_by_test_id("stBaseButton-primary").get_by_text("Start").click()
    eventually(lambda: experiments.names() and experiments.results(experiments.names()[0]))
    assert b"| Sentences | F1 |" in download(page, "Markdown")


def test_a_translation_shows_both_sides(page, predicted, write):
    project = predicted(jsonl([tiny.example("The room was great.", room="positive")]), "a.jsonl")
    page.goto(f"/lab?project={project.name}&lab=Translate")
    page.get_by_text("A file of translations").click()
    page.locator("input[type=file]").set_input_files(write("The room was lovely.", "b.txt"))
    page.get_by_role("button", name="Translate", exact=True).click()
    eventually(lambda: projects.find(f"{project.name}, translated"), 120)
    click(page, "See both sides")
    expect(page.locator("article")).to_have_text(["The room was great.", "The room was lovely."])
    expect(page.locator("article mark.positive")).to_have_count(2)


def test_a_lexicon_is_imported_grown_by_key_and_underlined(page, predicted, write):
    project = predicted("The room was great. The pool was dirty.")
    page.goto(f"/lexicon?project={project.name}")
    page.locator("input[type=file]").set_input_files(write("great", "positive-words.txt"))
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_text("Added 1 entry.")).to_be_visible()
    words = {"dirty": 2, "was": 1}
    lexicons.edit(
        project, [Listed(w, Polarity.NEGATIVE, "", State.PROPOSED, n) for w, n in words.items()]
    )
    view(page, "Proposals")
    for word, key in (("dirty", "a"), ("was", "x")):
        expect(page.locator("article mark").first).to_have_text(word)
        press(page, key)
    expect(page.locator("article")).to_have_count(0)
    assert lexicons.entries(project) == {"dirty": "negative", "great": "positive"}
    visit(page, "Browse")
    expect(page.locator("article u")).to_have_text(["great", "dirty"])


def test_one_key_corrects_a_sentences_label(page, predicted):
    project = predicted("We came on monday.\nThe room was great.")
    editor = annotate(page, project)
    pressed = editor.locator(".whole [aria-pressed=true]")
    expect(pressed).to_contain_text("neutral")
    press(page, "7 z 5")
    expect(pressed).to_contain_text("negative")
    press(page, "Enter 2")
    expect(pressed).to_contain_text("negative")  # It follows the target.
    press(page, "Enter")
    saved(page)
    lines = exported(projects.named(project.name))
    assert [(s["polarity"], s["confidence"]) for r in lines for s in r["sentences"]] == [
        ("negative", 1)
    ] * 2
