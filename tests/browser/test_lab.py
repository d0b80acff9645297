import re
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import pytest
from playwright.sync_api import expect

FIVE = "import lesson_lib as ll\nD = ll.distances([[0], [4], [9], [15], [16]], 'euclidean')"


def button(widget, name):
    return widget.get_by_role("button", name=name, exact=True)


def at_step(stepper, index):
    expect(stepper.locator(".widget-readout")).to_have_text(str(index))


def test_lessons_opens_the_start_page_on_localhost_behind_a_token(lab):
    lab.visit()
    assert lab.page.url.endswith("lectures/00_start.ipynb")
    expect(lab.page.locator(".jp-RenderedImage img")).to_have_count(2)  # stills, before any run
    assert lab.server["hostname"] == "localhost" and len(lab.server["token"]) >= 32
    with pytest.raises(HTTPError, match="403"):
        build_opener(ProxyHandler({})).open(lab.server["url"] + "api/contents")


def test_a_newcomer_steps_through_the_start_page(lab):
    lab.open("00_start")
    lab.run_all()
    expect(lab.page.locator(".lesson-stepper")).to_have_count(2)
    for stepper in lab.page.locator(".lesson-stepper").all():
        picture, formula = stepper.locator("img"), stepper.locator(".lesson-formula")
        button(stepper, "Next step").scroll_into_view_if_needed()
        first, toolbar = (
            picture.get_attribute("src"),
            stepper.locator(".lesson-controls").bounding_box(),
        )
        for index in 1, 2, 3:
            source, text = picture.get_attribute("src"), formula.text_content()
            button(stepper, "Next step").click()
            expect(picture).not_to_have_attribute("src", source)
            expect(formula).not_to_have_text(text)
            at_step(stepper, index)
            assert stepper.locator(".lesson-controls").bounding_box() == toolbar
            assert stepper.bounding_box()["height"] < 595  # the notebook's height at 1280 x 720
        button(stepper, "Previous step").click()
        at_step(stepper, 2)
        button(stepper, "First").click()
        expect(picture).to_have_attribute("src", first)
    quiz = lab.page.locator(".lesson-quiz")
    button(quiz, "Connect to the internet").click()
    expect(quiz).to_contain_text("Not quite. Nothing in the course uses the network")
    for clutter in "Jupyter news", "Nbgrader":
        expect(lab.page.get_by_text(clutter)).to_have_count(0)
    assert lab.hosts <= {"localhost", None}


def test_keys_predict_play_and_fast_clicks(lab):
    lab.open_cells(
        "keys", FIVE, "ll.stepper(ll.agglomerate.steps(D))", "ll.stepper(ll.divide.steps(D))"
    )
    lab.run_all()
    stepper, other = (
        lab.page.locator(".lesson-stepper").first,
        lab.page.locator(".lesson-stepper").last,
    )
    stepper.locator("img").click()
    for key, index in ("ArrowRight", 1), ("ArrowRight", 2), ("ArrowLeft", 1):
        lab.page.keyboard.press(key)
        at_step(stepper, index)
    lab.page.locator(".jp-CodeCell .cm-content").nth(1).click()
    lab.page.keyboard.press("ArrowLeft")  # in the editor, this must only move the cursor

    button(stepper, "Next step").evaluate("b => { for (let i = 0; i < 5; i++) b.click(); }")
    expect(stepper.locator(".lesson-sentence")).to_contain_text("t = t3 replaces")
    at_step(stepper, 6)
    button(stepper, "Play").click()
    at_step(stepper, 9)
    at_step(other, 0)

    for name in "First", "Predict", "Next step", "3 and 4":
        button(stepper, name).click()
    expect(stepper.locator(".lesson-right")).to_be_visible()
    lab.page.keyboard.press("ArrowRight")
    expect(stepper.locator(".lesson-prompt")).to_contain_text("How far will it be")


def test_a_slider_redraws_its_picture_and_formula(lab):
    lab.open_cells("slider", "import lesson_lib as ll\nll.explore(ll.views.ThreeBranches())")
    lab.run_all()
    explorer = lab.page.locator(".lesson-explorer")
    before = explorer.locator("img").get_attribute("src")
    explorer.locator(".noUi-handle").nth(2).press("ArrowRight")
    expect(explorer.locator(".lesson-formula")).to_have_text(re.compile("=6$"))
    assert explorer.locator("img").get_attribute("src") != before


def test_an_error_in_a_callback_shows_in_the_notebook(lab):
    broken = "s = ll.stepper(ll.divide.steps(D))\ns.view.draw = lambda index: 1 / 0\ns"
    lab.open_cells("broken", FIVE, broken)
    lab.run_all()
    button(lab.page, "Last").click()
    expect(lab.page.locator(".lesson-error")).to_have_text("ZeroDivisionError: division by zero")
