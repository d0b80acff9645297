"""The site's player against the live widgets, on a small course with awkward names in it."""

import io
import random
from base64 import b64decode

import ipywidgets
import pytest
from PIL import Image
from playwright.sync_api import expect

from lesson_lib.course.site.publish import publish
from lesson_lib.widgets.quiz import verdict
from tests.browser.site import PHONE, reading
from tests.course.small_course import write_lesson
from tests.helpers import parts, press, shown

AWKWARD = ["</script><b>x", "a<b & $c$", '"><img src=x>', "$x^{$", "δ'"]
SETUP = f"""\
import numpy as np, pandas as pd, lesson_lib as ll
names, noise = {AWKWARD}, np.random.default_rng(0).normal(size=(32, 8))
D = ll.distances(pd.DataFrame(noise[:5], index=names))"""
STEPPERS = [
    "ll.stepper(ll.agglomerate.steps(D, 'average'))",
    "ll.stepper(ll.kmeans.steps(noise[:9, :2], 3, noise[:3, :2]), start=2, predict=True)",
    "ll.stepper(ll.agglomerate.steps(ll.distances(noise)))",
]
QUIZ = "ll.ask(ll.Question(names[0], names[1], names[2], {names[2]: names[0], names[3]: '<i>'}))"
OTHERS = ["ll.explore(ll.views.Cut(ll.agglomerate(D)))", "ll.desk().file", "print(*names)\nD"]
TITLE = r"Genes \<b> & `</title>`"

STATE = """(stepper, live) => {
  const parsed = document.createElement("div");
  parsed.innerHTML = live;
  const alt = parsed.querySelector("img").alt;
  parsed.querySelector("img").remove();
  const below = stepper.querySelector(".lesson-below").cloneNode(true);
  const choices = [...below.querySelectorAll("button")].map((button) => button.textContent);
  below.querySelector(".lesson-choices")?.remove();
  for (const box of below.querySelectorAll("[tabindex]")) box.removeAttribute("tabindex");
  const canvas = stepper.querySelector("canvas");
  return {
    ours: [canvas.ariaLabel, below.innerHTML], live: [alt, parsed.innerHTML], choices,
    index: stepper.querySelector("[type=range]").valueAsNumber, png: canvas.toDataURL(),
  };
}"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    course, site = tmp_path_factory.mktemp("course"), tmp_path_factory.mktemp("a site é")
    write_lesson(course, "00_start", f"# {TITLE}\n\n## Part", SETUP, *STEPPERS, QUIZ, *OTHERS)
    write_lesson(course, "01_one", "# One\n\nAbout aardvarks, and $x^2$.")
    publish(course, site)
    return site


@pytest.fixture
def reader(browser, site):
    with reading(browser, site) as reader:
        reader.open("index.html")
        yield reader


def live(source):
    exec(SETUP, namespace := {})
    return eval(source, namespace)


def click(widget, name):
    widget.get_by_role("button", name=name, exact=True).dispatch_event("click")


def pixels(png):
    return Image.open(io.BytesIO(png)).convert("RGBA").tobytes()


def assert_same(played, stepper):
    state = played.evaluate(STATE, shown(stepper))
    assert state["index"] == stepper.index and state["ours"] == state["live"]
    assert state["choices"] == [button.description for button in stepper.choices.children]
    assert pixels(b64decode(state["png"].split(",")[1])) == pixels(stepper.frame(stepper.index).png)


@pytest.mark.parametrize("number", range(len(STEPPERS)))
def test_every_step_is_the_live_one_to_the_pixel(reader, number):
    played, stepper = reader.steppers()[number], live(STEPPERS[number])
    assert_same(played, stepper)
    for name in ["Python", "Last", *["Previous step"] * stepper.last, "Last", "First"]:
        press(stepper, name), click(played, name)
        assert_same(played, stepper)


@pytest.mark.parametrize("number", [0, 1])
def test_any_run_of_clicks_does_what_it_does_live(reader, number):
    played, stepper = reader.steppers()[number], live(STEPPERS[number])
    names = [
        button.description
        for button in parts(stepper, (ipywidgets.Button, ipywidgets.ToggleButton))
    ]
    assert played.get_by_role("button").all_inner_texts() == names
    names = [name for name in names if name != "Play"] + ["Next step"] * 6 + ["Previous step"]
    chance, answered = random.Random(1), 0
    for _ in range(70):
        if stepper.question and chance.random() < 0.6:
            name, answered = chance.choice(stepper.question.choices), answered + 1
        else:
            name = chance.choice(names)
        press(stepper, name), click(played, name)
        assert_same(played, stepper)
    assert answered


def test_play_runs_to_the_end_and_stops_for_a_question(reader):
    reader.page.clock.install()
    played = reader.steppers()[0]
    slider = played.get_by_role("slider")
    click(played, "Play")
    expect(played.get_by_role("button", name="Pause")).to_be_visible()
    reader.page.clock.run_for(60_000)
    expect(slider).to_have_value(slider.get_attribute("max"))
    click(played, "Predict"), click(played, "Play")
    reader.page.clock.run_for(60_000)
    expect(slider).to_have_value("0")
    expect(played.locator(".lesson-prompt")).to_be_visible()
    expect(played.get_by_role("button", name="Play")).to_be_visible()
    slider.fill("4")
    expect(played.locator(".widget-readout")).to_have_text("4")


def test_a_quiz_answers_and_names_stay_text(reader):
    question, quiz = live(QUIZ).question, reader.page.locator(".lesson-quiz")
    for choice in question.choices:
        click(quiz, choice)
        feedback = quiz.get_by_role("status").locator("p")
        assert feedback.inner_text() == question.feedback(choice)
        assert feedback.get_attribute("class") in verdict(question, choice)
    assert reader.page.locator("tbody th").all_inner_texts() == AWKWARD
    assert reader.page.title() == reader.page.locator(".sidebar-brand").inner_text()
    assert not reader.page.locator("b, i, img[src=x]").count()


def test_controls_that_need_a_kernel_show_their_picture_and_say_so(reader):
    for kind in "explorer", "desk":
        widget = reader.page.locator(f".lesson-{kind}")
        assert widget.locator("img").evaluate("picture => picture.naturalWidth") > 1000
        expect(widget).to_contain_text("need a Python kernel")
    explorer = live(OTHERS[0])
    sentence = explorer.screen.frame(explorer.state()).sentence
    expect(reader.page.locator(".lesson-explorer")).to_contain_text(sentence)


def test_with_scripts_off_the_still_shows(browser, site):
    stepper = live(STEPPERS[1])
    frame = stepper.frame(stepper.index)
    with reading(browser, site, java_script_enabled=False) as reader:
        reader.open("index.html", wait=False)
        still = reader.steppers()[1]
        expect(still.locator("img")).to_be_visible()
        assert (site / still.locator("img").get_attribute("src")).read_bytes() == frame.png
        assert frame.sentence in still.inner_text() and "needs JavaScript" in still.inner_text()
        reader.faults = [fault for fault in reader.faults if ".js" not in fault]  # not loaded


def test_the_keyboard_alone_steps_answers_and_searches(browser, site):
    with reading(browser, site, PHONE) as reader:
        reader.open("index.html")
        page, keys, played = reader.page, reader.page.keyboard, reader.steppers()[0]

        def tab_to(target, key="Tab"):
            for _ in range(120):
                keys.press(key)
                if target.evaluate("target => target === document.activeElement"):
                    return
            pytest.fail(f"The keyboard does not reach {target}")

        tab_to(played.get_by_role("button", name="Next step"))
        for key, index in ("Enter", 1), ("ArrowRight", 2), ("ArrowLeft", 1), ("ArrowLeft", 0):
            keys.press(key)
            expect(played.get_by_role("slider")).to_have_value(str(index))
        tab_to(played.get_by_role("button", name="Predict"))
        keys.press("Space"), keys.press("ArrowRight")
        tab_to(played.locator(".lesson-choices button").first)
        keys.press("Enter")
        expect(played.locator(".lesson-right, .lesson-wrong")).to_be_visible()
        expect(played.get_by_role("button", name="Next step")).to_be_focused()
        tab_to(page.locator(".lesson-quiz button").first)
        keys.press("Enter")
        expect(page.locator(".lesson-quiz").get_by_role("status")).not_to_be_empty()
        tab_to(page.locator("#__navigation"), "Shift+Tab")
        keys.press("Space")
        tab_to(page.locator(".sidebar-search"))
        keys.type("aardvark\n")
        tab_to(page.locator("#search-results").get_by_role("link", name="One"))
        keys.press("Enter")
        expect(page.locator("article math")).to_be_visible()


def test_on_a_phone_the_controls_fit_a_finger_and_never_move(browser, site):
    def boxes():
        return played.locator(".lesson-controls :is(button, input)").evaluate_all(
            "controls => controls.map((control) => control.getBoundingClientRect().toJSON())"
        )

    with reading(browser, site, PHONE, has_touch=True, is_mobile=True) as reader:
        reader.open("index.html")
        played = reader.steppers()[2]
        played.locator(".lesson-controls").evaluate(
            "controls => controls.scrollIntoView({behavior: 'instant', block: 'center'})"
        )
        first = boxes()
        assert min(min(box["width"], box["height"]) for box in first) >= 44
        for name in "Next step", "Python", "Last", "First", "Predict", "Next step", "Play":
            played.get_by_role("button", name=name).tap()
            assert boxes() == first and not reader.sideways_scroll()
        assert played.locator("canvas").bounding_box()["width"] > 600
        played.get_by_role("checkbox").check()
        assert played.locator("canvas").bounding_box()["width"] < PHONE["width"]


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_axe_finds_no_serious_fault_in_any_state_of_a_widget(browser, site, theme):
    with reading(browser, site, PHONE, color_scheme=theme) as reader:
        reader.open("index.html")
        answered, asking, _ = reader.steppers()
        for name in "Python", "Predict", "Next step":
            click(answered, name)
        answered.locator(".lesson-choices button").first.click()
        while not asking.locator(".lesson-prompt").count():
            click(asking, "Next step")
        reader.page.locator(".lesson-quiz button").first.click()
        assert not reader.serious_faults()
