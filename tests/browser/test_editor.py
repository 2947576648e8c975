import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from risros import annotating
from tests.browser.steps import annotate, click, press, saved, word
from tests.helpers import answer, details, exported, targets_of


def result(page, project):
    saved(page)
    return [targets_of(line) if line["reviewed"] else None for line in exported(project)]


def test_by_keyboard_alone(page, predicted):
    project = predicted(
        "The room was great.\nThe bed was great.\nThe wifi was awful.\nWe came by train."
    )
    annotate(page, project)
    press(page, "Enter  2 Enter  s b  x z y z  q r r e w Enter")
    press(page, "ArrowLeft ArrowLeft Shift+ArrowLeft 3 Enter")
    assert result(page, project) == [
        [("room", "positive")],
        [("bed", "negative")],
        [("wifi was", "negative")],
        [("by train", "neutral")],
    ]


def test_skipping_on_a_second_look_keeps_the_labels(page, predicted):
    project = predicted("The room was great.")
    answer(project, details(project)[0], room="negative")
    annotate(page, project, "&queue=Browse+filter")
    press(page, "s")
    expect(page.get_by_text("No more sentences match")).to_be_visible()
    assert result(page, project) == [[("room", "negative")]]


def test_by_mouse_alone(page, predicted):
    project = predicted("The room was great.\nWe came by train.\nThe bed was awful.")
    annotate(page, project)
    word(page, "The").drag_to(word(page, "was"))  # Across the suggestion.
    click(page, "Negative")
    click(page, "Shrink the end")
    click(page, "Accept")
    word(page, "by").click()
    word(page, "train").click()  # Next to the first, and still a target of its own.
    click(page, "Positive")
    click(page, "Accept")
    word(page, "bed").click()
    click(page, "Remove")
    click(page, "Accept")
    assert result(page, project) == [
        [("The room", "negative")],
        [("by", "negative"), ("train", "positive")],
        [],
    ]


def test_offsets_hold_in_every_script(page, predicted):
    rows = ["Hi 😍.\r\n👨‍👩‍👧 cafe\u0301 👍🏽 ok", "كان الطعام لذيذا", "房间很干净", "Superzimmer"]
    project = predicted("text\n" + "\n".join(f'"{row}"' for row in rows), "a.csv", blind=True)
    editor = annotate(page, project)
    expect(editor.locator("mark")).to_have_count(0)
    press(page, "Enter")
    word(page, "cafe\u0301").drag_to(word(page, "👍🏽"))
    press(page, "Enter  ArrowLeft ArrowLeft 1 Enter")  # In Arabic, left is forward.
    word(page, "房").drag_to(word(page, "间"))
    press(page, "Enter")
    page.keyboard.down("Alt")
    word(page, "Superzimmer").click(position={"x": 3, "y": 12})
    page.keyboard.up("Alt")
    press(page, "Shift+R Shift+R Enter")
    terms = [[term for term, _ in targets] for targets in result(page, project)]
    assert terms == [["cafe\u0301 👍🏽"], ["الطعام"], ["房间"], ["Sup"]]


def test_merge_split_and_flag(page, predicted):
    project = predicted("The room was great. The bed was awful.")
    editor = annotate(page, project)
    press(page, "3 m")
    expect(editor.locator(".line")).to_contain_text("great. The bed")
    press(page, "c")
    word(page, "great").click()
    expect(editor.locator(".line")).not_to_contain_text("great")
    press(page, "f")
    page.keyboard.type("Cut wrongly?")
    press(page, "Enter Enter")
    saved(page)
    first, second = details(project)
    assert (first.note, first.end, second.start) == ("Cut wrongly?", 12, 13)
    assert targets_of(exported(project)[0])[0] == ("room", "neutral")


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_it_passes_axe(page, predicted, theme):
    page.emulate_media(color_scheme=theme)
    project = predicted("We came. The room was great.")
    annotate(page, project)
    press(page, "Enter ?")
    expect(page.get_by_role("dialog", name="Keys")).to_contain_text("Next target")
    within = '[data-testid="stMain"] .stBidiComponent'
    assert Axe().run(page, within).response["violations"] == []
    page.goto(f"/browse?project={project.name}")
    page.locator(".sentence").last.click()
    assert Axe().run(page, within).response["violations"] == []


def test_correcting_in_browse_with_history(page, predicted):
    project = predicted("We came. The room was great.")
    page.goto(f"/browse?project={project.name}")
    for keys in ("2 Enter", "3 Enter", "h"):
        page.locator(".sentence").last.click()
        press(page, keys)
        saved(page)
    page.get_by_role("button", name="Restore").last.click()
    expect(page.locator(".sentence mark.negative")).to_have_text("room")
    assert len(annotating.history(project, details(project)[1].id)[1]) == 3


def test_overlap_hides_the_others_answer_and_adjudication_settles_it(page, predicted):
    project = predicted("The room was great.", overlap=1.0)
    answer(project, details(project)[0], "ann", great="negative")
    editor = annotate(page, project, "&as=bob")
    expect(editor.locator("mark")).to_have_text(["room"])
    press(page, "Enter")
    saved(page)
    page.goto(f"/agreement?project={project.name}&as=eve")
    click(page, "Use the labels of ann")
    press(page, "Enter")
    assert result(page, project) == [[("great", "negative")]]
    expect(page.get_by_text("Every disagreement has been decided.")).to_be_visible()
