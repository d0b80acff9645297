"""Every lecture as a deck, at 1280 x 720."""

import pytest
from playwright.sync_api import expect

from tests.browser.deck import FAULTS, page_through, slide_faults, start_deck, stop_deck
from tests.browser.lab import LECTURES


@pytest.fixture
def present(lab):
    def start(lecture):
        lab.open(lecture)
        lab.run_all()
        start_deck(lab)

    yield start
    stop_deck(lab)
    lab.close_kernels()


@pytest.mark.parametrize("lecture", LECTURES)
def test_every_slide_fits_and_its_widgets_are_live(lab, present, lecture):
    present(lecture)
    expect(lab.page.locator(".jp-Deck .lesson-widget").first).to_be_attached()
    faults = {number: slide_faults(lab) for number in page_through(lab, lecture)}
    assert {number: found for number, found in faults.items() if found} == {}


def test_overflow_is_noticed(lab, present):
    present("00_start")
    title = lab.page.locator(".jp-deck-mod-onscreen h1")
    title.evaluate("e => e.style.height = '720px'")
    assert "too tall" in lab.page.evaluate(FAULTS)[0]
    title.evaluate("e => e.style = 'width: 1280px'")
    assert "too wide" in lab.page.evaluate(FAULTS)[0]


def test_arrows_turn_pages_and_walk_a_stepper_on_the_way(lab, present):
    present("04_neighbor_joining")
    active = lab.page.locator(".jp-Deck .jp-Cell.jp-mod-active")
    stepper, step = active.locator(".lesson-stepper"), active.locator(".widget-readout")

    def turn(key):
        before = active.get_attribute("data-jpf-cell-id")
        lab.page.wait_for_timeout(150)  # long enough for a hidden cell to lose the focus
        lab.page.keyboard.press(key)
        expect(active).not_to_have_attribute("data-jpf-cell-id", before)

    for key in "Space", "ArrowDown", "ArrowUp", "ArrowLeft":
        turn(key)
    expect(active.locator("h1")).to_be_visible()
    while not stepper.count():
        turn("ArrowRight")
    last = round(float(stepper.get_by_role("slider").get_attribute("aria-valuemax")))
    for index in range(1, last + 1):
        lab.page.keyboard.press("ArrowRight")
        expect(step).to_have_text(str(index))
    turn("ArrowRight")
    turn("PageUp")
    expect(step).to_have_text(str(last))
